package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/undo"
)

func (a *app) reportCommand() *cobra.Command {
	var flags selectionFlags
	var asJSON, asMarkdown, all bool
	command := &cobra.Command{
		Use:   "report",
		Short: "Sum up a run or a period on one screen",
		Long: `Show the risky calls that were let through and on whose word, what is still
blocked, what was flagged, what can be put back, and what the model cost.

It covers the latest run in this project, or anywhere if this project has none.
With --since it covers every run in that period.`,
		Example: "  gardefou report\n  gardefou report --since 12h\n  gardefou report --markdown >> \"$GITHUB_STEP_SUMMARY\"",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if asJSON && asMarkdown {
				return misuse("choose one of --json and --markdown")
			}
			summary, err := a.report(command.Context(), flags)
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.out.JSON(summary)
			case asMarkdown:
				a.out.Markdown(summary, all)
			default:
				a.out.Report(summary, all)
			}
			return nil
		},
	}
	flags.addTo(command)
	command.Flags().BoolVar(&all, "all", false, "list everything, however long that is")
	command.Flags().BoolVar(&asMarkdown, "markdown", false, "print Markdown, for a pull request or a CI summary")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return a.withDatabase(command)
}

func (a *app) report(ctx context.Context, flags selectionFlags) (none report.Report, err error) {
	chosen, err := a.selection(flags)
	if err != nil {
		return none, err
	}
	covers := chosen.hasRecord
	if flags.run == "" && flags.since == "" {
		latest, err := a.latestDecision(ctx, chosen)
		if err != nil {
			return none, err
		}
		covers = func(r store.Record) bool { return latest.ID != "" && r.Host == latest.Host && r.Run == latest.Run }
	}
	states, err := a.store().States(ctx)
	if err != nil {
		return none, err
	}
	summary, err := report.Build(store.LatestDecisions(ctx, a.store()), covers, states)
	switch {
	case err != nil:
		return none, err
	case len(summary.Runs) == 0 && flags.run != "":
		return none, fmt.Errorf("found no decision of a run %q: 'gardefou explain ID' names a decision's run", flags.run)
	}
	summary.AddLosses(report.Losses(ctx, a.store(), a.lossesOf(ctx, summary.Runs, chosen.from)))
	return summary, nil
}

// latestDecision returns the latest chosen decision, from this project unless another was chosen or this one has none.
func (a *app) latestDecision(ctx context.Context, chosen selection) (latest store.Record, _ error) {
	here, err := a.selection(selectionFlags{project: "."})
	if err != nil {
		return latest, err
	}
	for logged, err := range store.LatestDecisions(ctx, a.store()) {
		switch {
		case err != nil && !errors.Is(err, store.ErrDamaged):
			return latest, err
		case err != nil || !chosen.hasRecord(logged.Record):
		case chosen.project != "" || here.hasProject(logged.Project):
			return logged.Record, nil
		case latest.ID == "":
			latest = logged.Record
		}
	}
	return latest, nil
}

// lossesOf returns what can be put back from the saves that some runs have made since a moment, newest first. Saves that
// cannot be read are complained of, and do not cost the rest of the report.
func (a *app) lossesOf(ctx context.Context, runs []*report.Run, since time.Time) (losses []undo.Loss) {
	keys := map[string][]string{} // by project
	for _, run := range runs {
		keys[run.Project] = append(keys[run.Project], gate.Key(run.Host, run.Run))
	}
	for project, runs := range keys {
		found, err := a.copies(project).ListOf(ctx, func(s undo.Save) bool { return slices.Contains(runs, s.Run) && !s.Time.Before(since) })
		if losses = append(losses, found...); err != nil {
			a.complain(fmt.Errorf("not all that was saved for undo can be read: %w", err))
		}
	}
	slices.SortFunc(losses, func(x, y undo.Loss) int { return y.Save.Time.Compare(x.Save.Time) })
	return losses
}
