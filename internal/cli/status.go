package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/store"
)

// runStopped is the exit status that tells CI of a stopped run, since the agents themselves exit with 0.
const runStopped exitStatus = 3

// runStatus is the gate's state, and one run's.
type runStatus struct {
	Paused bool   `json:"paused"`
	Shadow bool   `json:"shadow"`
	Fault  string `json:"fault,omitempty"` // in the configuration

	Host    string    `json:"host,omitempty"`
	Run     string    `json:"run,omitempty"`
	Project string    `json:"project,omitempty"`
	Updated time.Time `json:"updated,omitzero"`

	Streak    int  `json:"streak"`
	Total     int  `json:"total"`
	Trips     int  `json:"trips"`
	Waiting   bool `json:"waiting"`
	Stopped   bool `json:"stopped"`
	ModelDown bool `json:"model_down"`
	// NoModel says what the run lacks for want of a model, and how to add one.
	NoModel string `json:"no_model,omitempty"`
}

func (a *app) statusCommand() *cobra.Command {
	var flags selectionFlags
	var asJSON bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Sum up the latest run in one line",
		Long: `Print one line about the latest run in this project, or anywhere if this project
has none. With --since, a run that was stopped comes before later ones.

The exit status is 3 if the breaker stopped that run while nobody was present.`,
		Example: "  claude -p 'fix the build'; gardefou status",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			run, err := a.latestRun(command.Context(), flags)
			if err != nil {
				return err
			}
			status := a.statusOf(run)
			if asJSON {
				err = a.out.JSON(status)
			} else {
				status.print(a.out)
			}
			if !asJSON && status.NoModel != "" {
				a.errs.Printf("gardefou: %s\n", status.NoModel) // the output stays one line, for a status bar
			}
			if err == nil && status.Stopped {
				return runStopped
			}
			return err
		},
	}
	flags.addTo(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return a.withDatabase(command)
}

// latestRun returns the run that status reports, or the zero state if there is none.
func (a *app) latestRun(ctx context.Context, flags selectionFlags) (none store.State, err error) {
	chosen, err := a.selection(flags)
	if err != nil {
		return none, err
	}
	here, err := a.selection(selectionFlags{project: "."})
	if err != nil {
		return none, err
	}
	runs, err := a.store().States(ctx)
	if err != nil {
		return none, err
	}
	runs = slices.DeleteFunc(runs, func(s store.State) bool { return s.Run == "" || !chosen.has(s.Run, s.Project, s.Updated) })
	if flags.run == "" && flags.project == "" {
		runs = preferring(runs, func(s store.State) bool { return here.hasProject(s.Project) })
	}
	if flags.since != "" {
		runs = preferring(runs, func(s store.State) bool { return s.Breaker.Stopped })
	}
	switch {
	case len(runs) > 0:
		return runs[0], nil
	case flags.run != "":
		return none, fmt.Errorf("found no run %q: 'gardefou explain ID' names a decision's run", flags.run)
	}
	return none, nil
}

// preferring keeps only the wanted runs, unless there are none.
func preferring(runs []store.State, wanted func(store.State) bool) []store.State {
	if !slices.ContainsFunc(runs, wanted) {
		return runs
	}
	return slices.DeleteFunc(runs, func(s store.State) bool { return !wanted(s) })
}

func (a *app) statusOf(run store.State) runStatus {
	status := runStatus{
		Paused: a.paused(), Host: run.Host, Run: run.Run, Project: run.Project, Updated: run.Updated,
		Streak: run.Breaker.LongestStreak(), Total: run.Breaker.Total, Trips: run.Breaker.Trips,
		Waiting: run.Breaker.Paused && !run.Breaker.Stopped, Stopped: run.Breaker.Stopped,
		ModelDown: time.Now().Before(run.Outage.Until),
	}
	options := a.gateOptions(run.Project)
	if status.Shadow = options.Config.Mode == config.Shadow; options.Fault != nil {
		status.Fault = options.Fault.Error()
	} else {
		status.NoModel = modelAdvice(options.Config.Model, run.Host)
	}
	return status
}

func (s runStatus) print(out *term.Printer) {
	var alerts []string
	note := func(alert string, holds bool) {
		if holds {
			alerts = append(alerts, alert)
		}
	}
	note("stopped by the breaker", s.Stopped)
	note("waiting for your approval", s.Waiting)
	note("bad configuration", s.Fault != "")
	note("paused", s.Paused)
	note("shadow mode", s.Shadow)
	note("model down", s.ModelDown)
	if len(alerts) > 0 {
		out.Printf("%s; ", term.Yellow.Of(strings.Join(alerts, ", ")))
	}
	if s.Run == "" {
		out.Printf("no run yet\n")
		return
	}
	out.Printf("%s in %s: denials %d/%d in a row, %d/%d in all\n",
		term.Fit(s.Host, 10), term.Fit(filepath.Base(s.Project), 16), s.Streak, gate.MaxStreak, s.Total, gate.MaxTotal)
}
