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
	"github.com/gardefou/gardefou/internal/trust"
	"github.com/gardefou/gardefou/internal/wiring"
)

type trustFlags struct{ list, undo, project, yes, asJSON bool }

func (f *trustFlags) check(command *cobra.Command, args []string) error {
	switch {
	case f.yes && !f.project:
		return misuse("--yes goes with --project")
	case f.list && (f.undo || f.project || len(args) > 0):
		return misuse("--list takes no id, no --undo and no --project")
	case f.project && (f.undo || len(args) > 0):
		return misuse("--project takes no id and no --undo: to withdraw a policy, find its id with --list")
	case f.list || f.project:
		return nil
	}
	return oneDecision(command, args)
}

func (a *app) trustCommand() *cobra.Command {
	var flags trustFlags
	command := &cobra.Command{
		Use:   "trust [--undo] ID | --project | --list",
		Short: "Stop asking about one thing, or accept a project's policy",
		Long: `Make what a decision was concerned about routine in its project, for this run
and later ones. 'gardefou explain ID' shows what that is. If a limit from an
instructions file stopped it, or ID is from 'gardefou limits', dismiss that limit.

With --project, show this repository's .gardefou.toml and accept what it
loosens, until the file changes.

Trust holds in every worktree of a repository. An agent cannot run this.`,
		Example: "  gardefou log --verdict ask\n  gardefou trust 3f9a\n  gardefou trust --project\n" +
			"  gardefou trust --list\n  gardefou trust --undo 3f9a",
		Args: flags.check,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case flags.project:
				return a.trustProject(command.Context(), flags)
			case flags.list:
				return a.listTrust(command.Context(), flags.asJSON)
			case flags.undo:
				return a.undoTrust(command.Context(), args[0], flags.asJSON)
			}
			return a.giveTrust(command.Context(), args[0], flags.asJSON)
		},
	}
	command.Flags().BoolVar(&flags.project, "project", false, "show this repository's policy, and accept it")
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "accept the policy without being asked")
	command.Flags().BoolVar(&flags.list, "list", false, "list what you have trusted, in every project")
	command.Flags().BoolVar(&flags.undo, "undo", false, "withdraw the trust that was given with this id")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	return a.withDatabase(command)
}

func (a *app) trustList(ctx context.Context) trust.List {
	return wiring.TrustList(ctx, a.baseOptions(), "")
}

func (a *app) giveTrust(ctx context.Context, id string, asJSON bool) error {
	if strings.HasPrefix(id, "L") {
		return a.dismissLimit(ctx, id, asJSON)
	}
	record, err := findRecord(ctx, a.store(), id)
	if err != nil {
		return err
	}
	entry, err := gate.New(a.configured(record.Project)).Trust(ctx, record)
	if err != nil {
		return err
	}
	return a.printTrust([]trust.Entry{entry}, asJSON, func(e trust.Entry) string { return "From now on, routine in " + e.Project })
}

func (a *app) listTrust(ctx context.Context, asJSON bool) error {
	entries, err := a.trusted(ctx)
	if err != nil {
		return err
	}
	if len(entries) == 0 && !asJSON {
		a.out.Printf("Nothing is trusted.\n")
	}
	return a.printTrust(entries, asJSON, func(e trust.Entry) string {
		return fmt.Sprintf("%s, since %s in %s", e.ID, e.Since.Local().Format(time.DateOnly), e.Project)
	})
}

// undoTrust looks the id up in the list, which outlasts the log.
func (a *app) undoTrust(ctx context.Context, id string, asJSON bool) error {
	entries, err := a.trusted(ctx)
	if err != nil {
		return err
	}
	switch entries = slices.DeleteFunc(entries, func(e trust.Entry) bool { return !strings.HasPrefix(e.ID, id) }); {
	case len(entries) == 0:
		return fmt.Errorf("nothing is trusted under the id %q: see 'gardefou trust --list'", id)
	case len(entries) > 1:
		return fmt.Errorf("%d entries have an id that starts with %q: give more of it", len(entries), id)
	}
	removed, err := a.trustList(ctx).Withdraw(ctx, entries[0])
	if err != nil {
		return err
	}
	return a.printTrust(removed, asJSON, func(e trust.Entry) string { return "No longer routine in " + e.Project })
}

func (a *app) trusted(ctx context.Context) ([]trust.Entry, error) {
	entries, err := a.trustList(ctx).Entries(ctx)
	if err != nil {
		return nil, fmt.Errorf("the trust list cannot be read, so nothing is trusted: %w", err)
	}
	return entries, nil
}

func (a *app) printTrust(entries []trust.Entry, asJSON bool, heading func(trust.Entry) string) error {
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
