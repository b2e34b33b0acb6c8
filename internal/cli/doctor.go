package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/rules"
	"github.com/gardefou/gardefou/internal/wiring"
)

// The results of a check. Only a failure changes the exit status.
const (
	checkPassed = "ok"
	checkNoted  = "note"
	checkFailed = "fail"
)

// diagnosis is the result of one check.
type diagnosis struct {
	Subject string `json:"subject"`
	Status  string `json:"status"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"`
}

// doctor collects diagnoses for the project in folder.
type doctor struct {
	*app
	folder   string
	launches []string // lines of shell that start an agent
	asJSON   bool
	shadow   bool

	checks   []diagnosis
	failures int
}

func (a *app) doctorCommand() *cobra.Command {
	d := &doctor{app: a}
	command := &cobra.Command{
		Use:   "doctor [AGENT]...",
		Short: "Check that the gate is on, and really denies",
		Long: `Check the configuration, the model, and the hook of the named agents, or of all
that are present. Run it in a project: one file there can switch hooks off.

Each hook is sent a canary, a made-up call that it must deny. Nothing is
executed but the hook. The exit status is 1 if any check fails.

Flags and variables can switch hooks off too. Aliases in the start-up files of
bash and zsh are checked; give any other way of starting an agent to --launch.`,
		Example:   "  gardefou doctor\n  gardefou doctor --launch 'CODEX_HOME=~/ci codex exec'",
		ValidArgs: hostNames[installable](),
		RunE: func(command *cobra.Command, names []string) error {
			agents, err := installablesNamed(names)
			if err != nil {
				return err
			}
			launched, err := d.launchedAgents()
			if err != nil {
				return err
			}
			for _, agent := range launched {
				if !slices.Contains(agents, agent) {
					agents = append(agents, agent)
				}
			}
			if d.folder, err = a.project(); err != nil {
				return err
			}
			d.examine(command.Context(), agents)
			return d.conclude()
		},
	}
	command.Flags().StringArrayVar(&d.launches, "launch", nil, "check a `command` that starts an agent; it is not run")
	command.Flags().BoolVar(&d.asJSON, "json", false, "print JSON")
	return command
}

func (d *doctor) examine(ctx context.Context, agents []installable) {
	loaded := d.checkConfiguration()
	d.checkState(loaded.Log)
	if len(agents) == 0 {
		agents = slices.DeleteFunc(hostsOf[installable](), func(h installable) bool { return !h.Present(d.env()) })
	}
	d.checkModels(ctx, loaded.Config, agents)
	if len(agents) == 0 {
		d.fail("agents", "found no agent on this machine", "run gardefou install with one of "+strings.Join(hostNames[installable](), ", "))
	}
	for _, agent := range agents {
		d.checkAgent(ctx, agent)
		d.checkAgentRules(agent)
	}
}

func (d *doctor) checkConfiguration() config.Loaded {
	const subject = "config"
	options := d.configured(d.folder)
	loaded, _ := wiring.Load(context.Background(), options, d.paths(), d.folder) // for the list of files; its error is in options.Fault
	set, rulesErr := rules.Compile(d.home, options.Rules...)
	switch err := errors.Join(options.Fault, rulesErr); {
	case err != nil:
		d.failEach(subject, err)
	case len(loaded.Files) == 0:
		d.pass(subject, "the defaults are in force; changes go in "+d.paths().User())
	default:
		d.pass(subject, "valid: "+strings.Join(loaded.Files, ", "))
	}
	d.failMistakes(subject, set)
	for _, ignored := range append(loaded.Ignored, loaded.Notices...) {
		d.note(subject, ignored, "")
	}
	if d.shadow = loaded.Mode == config.Shadow; d.shadow {
		d.note(subject, "shadow mode: verdicts are logged, and none is enforced", "")
	}
	return loaded
}

// checkAgentRules reports the agent's own permission rules, if the gate cannot read them or sets some aside.
func (d *doctor) checkAgentRules(agent host.Host) {
	name := agent.Profile().Name
	lists, readErr := d.agentRules(agent, d.folder)
	set, err := rules.Compile(d.home, lists...)
	d.failEach(name, errors.Join(readErr, err))
	d.failMistakes(name, set)
	if aside := slices.DeleteFunc(set.Review(), func(s rules.Standing) bool { return s.Kept }); len(aside) > 0 {
		d.note(name, "the gate sets aside "+term.Count(len(aside), "allow rule"), "gardefou rules says why")
	}
}

func (d *doctor) failMistakes(subject string, set *rules.Set) {
	for _, mistake := range set.Mistakes() {
		d.fail(subject, mistake.String(), mistake.Advice())
	}
}

func (d *doctor) checkState(log config.Log) {
	const subject = "state"
	folder := d.paths().State()
	if err := tryWriting(folder); err != nil {
		d.fail(subject, fmt.Sprintf("no decision can be recorded, so none will allow: %v", err), "make "+folder+" a folder that you can write to")
	} else {
		d.pass(subject, fmt.Sprintf("runs and decisions are kept for %s in %s", term.Count(int(log.Keep().Hours()/24), "day"), folder))
	}
	if d.paused() {
		d.note(subject, "paused: you are asked before everything but reading", "run gardefou resume when the sensitive work is done")
	}
}

func tryWriting(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, "doctor")
	if err != nil {
		return err
	}
	_, err = file.WriteString("room")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func (d *doctor) pass(subject, detail string) { d.report(diagnosis{subject, checkPassed, detail, ""}) }

func (d *doctor) note(subject, detail, fix string) {
	d.report(diagnosis{subject, checkNoted, detail, fix})
}

func (d *doctor) fail(subject, detail, fix string) {
	d.report(diagnosis{subject, checkFailed, detail, fix})
}

// failEach reports every line of an error from reading settings, which may be nil.
func (d *doctor) failEach(subject string, err error) {
	if err == nil {
		return
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		d.fail(subject, line, "correct the file; until then the gate asks about every call")
	}
}

// report prints at once, since a later check may wait for a model. It drops a finding that was already made.
func (d *doctor) report(check diagnosis) {
	check.Detail = redact.Mask(check.Detail) // CI keeps this output
	if slices.ContainsFunc(d.checks, func(c diagnosis) bool { return c.Subject == check.Subject && c.Detail == check.Detail }) {
		return
	}
	d.checks = append(d.checks, check)
	style := term.Green
	switch check.Status {
	case checkNoted:
		style = term.Yellow
	case checkFailed:
		style = term.Red
		d.failures++
	}
	if d.asJSON {
		return
	}
	const column = len("note opencode  ")
	d.out.Item(column, style.Of(fmt.Sprintf("%-4s %s", check.Status, check.Subject)), check.Detail)
	if check.Fix != "" {
		d.out.Item(column, term.Bold.Of("     fix"), check.Fix)
	}
}

func (d *doctor) conclude() (err error) {
	switch {
	case d.asJSON:
		err = d.out.JSON(map[string]any{"ok": d.failures == 0, "project": d.folder, "checks": d.checks})
	case d.failures > 0:
		d.out.Printf("\n%s in %s\n", term.Red.Of(term.Count(d.failures, "problem")), d.folder)
	default:
		d.out.Printf("\n%s in %s\n", term.Green.Of("The gate is on"), d.folder)
	}
	if err == nil && d.failures > 0 {
		return exitStatus(1)
	}
	return err
}
