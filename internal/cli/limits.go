package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/trust"
)

func (a *app) limitsCommand() *cobra.Command {
	var flags selectionFlags
	var asJSON bool
	command := &cobra.Command{
		Use:   "limits",
		Short: "List what you and your instructions files have ruled out",
		Long: `List the limits in force in this project: those of its instructions files, for
every agent, and those of its latest run.

A literal limit denies; a possible one asks, or goes to the model. To dismiss one
that was misread from a file, run 'gardefou trust ID'.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, limits, err := a.limitsInForce(command.Context(), flags)
			switch {
			case err != nil:
				return err
			case asJSON:
				return a.out.JSON(consent.Summarize(limits))
			case len(limits) == 0:
				a.out.Printf("No limit is in force.\n")
			}
			for _, limit := range consent.Summarize(limits) {
				a.out.Printf("%s %s, %s\n", term.Dim.Of(limit.ID), term.Bold.Of(limit.Source), limit.Kind)
				a.out.Field("Words", limit.Quote)
				a.out.Field("On", strings.Join(limit.On, "; "))
			}
			return nil
		},
	}
	command.Flags().StringVar(&flags.run, "run", "", "list those of the run whose `id` starts like this")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return a.withDatabase(command)
}

func (a *app) limitsInForce(ctx context.Context, flags selectionFlags) (project string, limits []consent.Limit, err error) {
	if project, err = a.project(); err != nil {
		return "", nil, err
	}
	run, err := a.latestRun(ctx, flags)
	if err != nil {
		return "", nil, err
	}
	if flags.run != "" {
		project = run.Project
	}
	limits, err = a.limitsOf(ctx, project, run, flags.run == "")
	return project, limits, err
}

// limitsOf returns the limits of a run, if it is in the project, and with files those that any agent would load there.
func (a *app) limitsOf(ctx context.Context, project string, run store.State, files bool) (limits []consent.Limit, err error) {
	g := gate.New(rehearse(a.configured(project), false))
	here, err := a.selection(selectionFlags{project: project})
	if err == nil && run.Run != "" && here.hasProject(run.Project) {
		limits, err = g.LimitsIn(ctx, run)
	}
	for _, h := range hosts() {
		if err == nil && files {
			var found []consent.Limit
			found, err = g.Limits(ctx, host.Session{Host: h.Profile(), ID: "limits", Project: project})
			limits = append(limits, found...)
		}
	}
	return limits, err
}

func (a *app) dismissLimit(ctx context.Context, id string, asJSON bool) error {
	project, limits, err := a.limitsInForce(ctx, selectionFlags{})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(limits, func(l consent.Limit) bool { return l.ID() == id })
	if at < 0 {
		return fmt.Errorf("no limit in force has the id %q: see 'gardefou limits'", id)
	}
	entry, err := gate.New(a.configured(project)).Dismiss(ctx, project, limits[at])
	if err != nil {
		return err
	}
	return a.printTrust([]trust.Entry{entry}, asJSON, func(e trust.Entry) string { return "From now on, routine in " + e.Project })
}
