package cli

import (
	"errors"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/redact"
)

// planFlags are the flags that install and uninstall share.
type planFlags struct{ project, shared, managed, dryRun, asJSON bool }

func (f *planFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&f.project, "project", false, "change this project's settings, not yours")
	command.Flags().BoolVar(&f.shared, "shared", false, "change the settings that this project commits")
	command.Flags().BoolVar(&f.managed, "managed", false, "change this machine's managed settings")
	command.MarkFlagsMutuallyExclusive("project", "shared", "managed")
	command.Flags().BoolVarP(&f.dryRun, "dry-run", "n", false, "show the changes without making them")
	command.Flags().BoolVar(&f.asJSON, "json", false, "print a JSON object for each agent")
}

// personal reports whether the settings to change are the user's own, for all their projects.
func (f planFlags) personal() bool { return !f.project && !f.shared && !f.managed }

type planner func(installable, host.Setup) (host.Plan, error)

// planWords name the outcomes of a plan.
type planWords struct {
	done, planned, unchanged string
	none                     string // if set, unchanged hosts are not listed, and this is said if all are
}

// planOutcome is what became of one host's plan.
type planOutcome struct {
	Host   string   `json:"host"`
	Status string   `json:"status"`
	Files  []string `json:"files,omitempty"`
	Diff   string   `json:"diff,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	Error  string   `json:"error,omitempty"`
}

// carryOut makes and applies a plan for each host. One host's failure does not hold up the others.
func (a *app) carryOut(chosen []installable, flags planFlags, words planWords, makePlan planner) (err error) {
	setup := host.Setup{Env: a.env(), Shared: flags.shared, Managed: flags.managed}
	if flags.project || flags.shared {
		if setup.Project, err = a.project(); err != nil {
			return err
		}
	}
	passedOver := 0
	for _, h := range chosen {
		outcome := planOutcome{Host: h.Profile().Name, Status: words.unchanged}
		plan, failure := makePlan(h, setup)
		if errors.Is(failure, host.ErrNotManaged) && len(chosen) > 1 {
			outcome.Status, outcome.Notes, failure = "skipped", []string{failure.Error()}, nil
		} else if failure == nil {
			for i := range plan.Changes {
				plan.Changes[i].Public = flags.shared || flags.managed
			}
			failure = outcome.apply(plan, flags.dryRun, words)
		}
		if failure != nil {
			outcome.Status, outcome.Error, err = "failed", failure.Error(), exitStatus(1)
		}
		switch {
		case flags.asJSON:
			if err := a.out.JSON(outcome); err != nil {
				return err
			}
		case words.none != "" && outcome.Status == words.unchanged && len(outcome.Notes) == 0:
			passedOver++
		default:
			a.printOutcome(h.Profile().Title, outcome)
		}
		if failure != nil {
			a.complain(failure)
		}
	}
	if passedOver > 0 && passedOver == len(chosen) {
		a.out.Paragraph(0, words.none)
	}
	return err
}

func (o *planOutcome) apply(plan host.Plan, dryRun bool, words planWords) error {
	for _, change := range plan.Changes {
		if !change.Alters() {
			continue
		}
		if o.Status = words.done; dryRun {
			o.Status = words.planned
			o.Diff += redact.Mask(string(diff.Diff(change.Path, change.Before, change.Path, change.After)))
		} else if err := change.Apply(); err != nil {
			return err
		}
		o.Files = append(o.Files, change.Path)
	}
	o.Notes = plan.Notes
	return nil
}

func (a *app) printOutcome(title string, outcome planOutcome) {
	a.out.Printf("%s: %s\n", term.Bold.Of(title), outcome.Status)
	for _, file := range outcome.Files {
		a.out.Printf("  %s\n", file)
	}
	for line := range strings.Lines(outcome.Diff) {
		if !strings.HasPrefix(line, "diff ") && !strings.HasPrefix(line, "+++ ") {
			a.out.Printf("  %s\n", term.DiffLine(line))
		}
	}
	for _, note := range outcome.Notes {
		a.out.Item(4, term.Plain.Of("  -"), note)
	}
}
