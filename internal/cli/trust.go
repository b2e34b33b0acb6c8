package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/gate"
)

func (a *app) trustCommand() *cobra.Command {
	var list, undo, asJSON bool
	command := &cobra.Command{
		Use:   "trust [--undo] ID | --list",
		Short: "Stop asking about one program or target in a project",
		Long: `Make what a decision was concerned about routine in its project, for this run
and later ones. 'gardefou explain ID' shows what that is. An agent cannot run
this.`,
		Example: "  gardefou log --verdict ask\n  gardefou trust 3f9a\n  gardefou trust --list\n  gardefou trust --undo 3f9a",
		Args: func(command *cobra.Command, args []string) error {
			switch {
			case !list:
				return oneDecision(command, args)
			case undo || len(args) > 0:
				return misuse("--list takes no id and no --undo")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case list:
				return a.listTrust(command.Context(), asJSON)
			case undo:
				return a.undoTrust(command.Context(), args[0], asJSON)
			}
			return a.giveTrust(command.Context(), args[0], asJSON)
		},
	}
	command.Flags().BoolVar(&list, "list", false, "list what you have trusted, in every project")
	command.Flags().BoolVar(&undo, "undo", false, "withdraw the trust that was given with this id")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (a *app) giveTrust(ctx context.Context, id string, asJSON bool) error {
	record, err := findRecord(ctx, a.store(), id)
	if err != nil {
		return err
	}
	entry := trustEntry{ID: record.ID, Project: record.Project, Since: time.Now()}
	// The gate says what may be trusted. The list keeps it, since the gate's own notes cannot be taken back.
	if entry.Trusted, err = gate.New(rehearse(a.configured(record.Project), false)).Trust(ctx, record); err != nil {
		return err
	}
	for _, concern := range record.Concerns {
		entry.Keys = append(entry.Keys, concern.Effect.Key())
	}
	if err := (trustList{a.store()}).give(ctx, entry); err != nil {
		return err
	}
	return a.printTrust([]trustEntry{entry}, asJSON, func(e trustEntry) string { return "From now on, routine in " + e.Project })
}

func (a *app) listTrust(ctx context.Context, asJSON bool) error {
	entries, err := a.trusted(ctx)
	if err != nil {
		return err
	}
	if len(entries) == 0 && !asJSON {
		a.out.Printf("Nothing is trusted.\n")
	}
	return a.printTrust(entries, asJSON, func(e trustEntry) string {
		return fmt.Sprintf("%s, since %s in %s", e.ID, e.Since.Local().Format(time.DateOnly), e.Project)
	})
}

// undoTrust looks the id up in the list, which outlasts the log.
func (a *app) undoTrust(ctx context.Context, id string, asJSON bool) error {
	entries, err := a.trusted(ctx)
	if err != nil {
		return err
	}
	switch entries = slices.DeleteFunc(entries, func(e trustEntry) bool { return !strings.HasPrefix(e.ID, id) }); {
	case len(entries) == 0:
		return fmt.Errorf("nothing is trusted under the id %q: see 'gardefou trust --list'", id)
	case len(entries) > 1:
		return fmt.Errorf("%d trusted decisions have an id that starts with %q: give more of it", len(entries), id)
	}
	removed, err := trustList{a.store()}.withdraw(ctx, entries[0])
	if err != nil {
		return err
	}
	return a.printTrust(removed, asJSON, func(e trustEntry) string { return "No longer routine in " + e.Project })
}

func (a *app) trusted(ctx context.Context) ([]trustEntry, error) {
	entries, err := trustList{a.store()}.entries(ctx)
	if err != nil {
		return nil, fmt.Errorf("the trust list cannot be read, so nothing is trusted: %w", err)
	}
	return entries, nil
}

func (a *app) printTrust(entries []trustEntry, asJSON bool, heading func(trustEntry) string) error {
	for _, entry := range entries {
		if asJSON {
			if err := a.out.JSON(entry); err != nil {
				return err
			}
			continue
		}
		a.out.Printf("%s:\n", heading(entry))
		for _, what := range entry.Trusted {
			a.out.Item(2, term.Plain.Of("-"), what)
		}
	}
	return nil
}
