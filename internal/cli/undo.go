package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/undo"
	"github.com/gardefou/gardefou/internal/workspace"
)

type undoFlags struct {
	decision            string
	dryRun, all, asJSON bool
}

func (a *app) undoCommand() *cobra.Command {
	var flags undoFlags
	command := &cobra.Command{
		Use:   "undo [PATH...]",
		Short: "List or put back what an agent removed or overwrote",
		Long: `With no arguments, list what is missing or changed in this project since it was
saved. With paths, put back the newest saved copy of each that differs from what
is there. What that overwrites is saved first, so an undo can be undone.`,
		Example: `  gardefou undo
  gardefou undo --dry-run notes src/pager.py
  gardefou undo --decision 3fa9c1`,
		RunE: func(command *cobra.Command, paths []string) error {
			if slices.Contains(paths, "") || command.Flags().Changed("decision") && flags.decision == "" {
				return misuse("a path or an id is empty: 'gardefou undo' lists what can be put back")
			}
			return a.undo(command.Context(), paths, flags)
		},
	}
	command.Flags().StringVar(&flags.decision, "decision", "", "put back what was saved before the call with this `id`")
	command.Flags().BoolVarP(&flags.dryRun, "dry-run", "n", false, "show the changes as a diff, and make none")
	command.Flags().BoolVar(&flags.all, "all", false, "list every save and every path")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	return command
}

// copies returns the saves as seen from a project.
func (a *app) copies(project string) *undo.Store {
	options := a.configured(project)
	return &undo.Store{State: a.paths().State(), Limits: options.Config.Undo, KeepAll: options.Fault != nil,
		Disk: workspace.Options{Project: project, Home: a.home, Git: a.git}}
}

func (a *app) undo(ctx context.Context, paths []string, flags undoFlags) error {
	project, err := a.project()
	if err != nil {
		return err
	}
	copies := a.copies(project)
	if len(paths) == 0 && flags.decision == "" {
		return a.listLosses(ctx, copies, flags)
	}
	losses, unfound := a.findLosses(ctx, copies, paths, flags.decision)
	switch {
	case len(losses) == 0:
		return unfound
	case flags.dryRun:
		return errors.Join(a.previewLosses(ctx, copies, losses, flags.asJSON), unfound)
	}
	outcome, err := copies.Restore(ctx, losses)
	return errors.Join(a.printRestored(outcome, flags.asJSON), err, unfound)
}

// findLosses returns what can be put back of what was asked for, and an error for the rest.
func (a *app) findLosses(ctx context.Context, copies *undo.Store, paths []string, id string) (losses []undo.Loss, failures error) {
	find := func(path string) ([]undo.Loss, error) { return copies.Under(ctx, path) }
	if id != "" {
		save, since, err := a.findSave(ctx, copies, id)
		if err != nil {
			return nil, err
		}
		find = func(path string) ([]undo.Loss, error) { return copies.From(ctx, save, path, since) }
	}
	if len(paths) == 0 {
		if losses, failures = find(""); len(losses) == 0 && failures == nil {
			failures = fmt.Errorf("nothing that was saved for %q differs from what is there", id)
		}
	}
	for _, path := range paths {
		found, err := findAt(ctx, path, find)
		losses, failures = append(losses, found...), errors.Join(failures, err)
	}
	return losses, failures
}

// findAt tries a path as it is written, then with the links above it followed, then with all of them followed. Saves
// hold real paths, but a link may be the very thing that has taken a folder's place.
func findAt(ctx context.Context, path string, find func(string) ([]undo.Loss, error)) ([]undo.Loss, error) {
	current, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	disk := workspace.New(ctx, workspace.Options{})
	written := filepath.Clean(workspace.Join(disk.Real(current), path))
	inRealFolder := filepath.Join(disk.Real(filepath.Dir(written)), filepath.Base(written))
	for _, spelling := range slices.Compact([]string{written, inRealFolder, disk.Real(written)}) {
		if !filepath.IsAbs(spelling) { // a loop of links
			continue
		}
		if found, err := find(spelling); len(found) > 0 || err != nil {
			return found, err
		}
	}
	return nil, fmt.Errorf("no saved copy of %q differs from what is there: 'gardefou undo' lists what can be put back, "+
		"and 'git restore' brings back what git holds", path)
}

// findSave returns the save that an id, or the start of one, names. A call that was not known to destroy has no save of
// its own. It gets its turn's, for what has changed since the call.
func (a *app) findSave(ctx context.Context, copies *undo.Store, id string) (save undo.Save, since time.Time, err error) {
	saves, err := copies.Saves()
	if err != nil {
		return save, since, err
	}
	switch named := slices.DeleteFunc(slices.Clone(saves), func(s undo.Save) bool { return !strings.HasPrefix(s.ID, id) }); {
	case len(named) == 1:
		return named[0], since, nil
	case len(named) > 1:
		return save, since, fmt.Errorf("%d saves have an id that starts with %q: give more of it", len(named), id)
	}
	record, err := findRecord(ctx, a.store(), id)
	if err != nil {
		return save, since, err
	}
	for _, save := range saves {
		if save.Reason == undo.ForTurn && save.Run == gate.Key(record.Host, record.Run) && !save.Time.After(record.Ended()) {
			return save, record.Time.Add(-undo.FileClockLag), nil
		}
	}
	return save, since, fmt.Errorf("no save is kept for decision %s: 'gardefou undo' lists what can be put back", record.ID)
}
