package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/redact"
)

// checkAgent reports what the agent's settings say about the hook, then puts the hook to the test.
func (d *doctor) checkAgent(ctx context.Context, agent installable) {
	name := agent.Profile().Name
	reinstall := "run gardefou install " + name
	health := agent.Health(d.env(), d.folder)
	for _, problem := range health.Problems {
		d.fail(name, problem.What, problem.Fix)
	}
	before := d.failures
	d.checkLaunches(agent, health.Problems)
	if len(health.Command) == 0 {
		if len(health.Problems) == 0 {
			d.fail(name, "the registered command cannot be read", reinstall)
		}
		return
	}
	// People run doctor in fresh clones, so a command that a repository chose must not be run on its word.
	if !slices.Equal(health.Command, agent.Health(d.env(), d.home).Command) && !d.wouldInstall(health.Command) {
		d.fail(name, "this project registers a hook that gardefou would not, so it was not run: "+host.ShellLine(health.Command), reinstall+" --project")
		return
	}
	if at := slices.Index(health.Command[:len(health.Command)-1], "--home"); at >= 0 && !sameFile(health.Command[at+1], d.home) {
		d.fail(name, "the hook takes its configuration and log from another home folder, "+health.Command[at+1], reinstall)
	}

	began := time.Now()
	output, err := runCanary(ctx, health, d.folder)
	took := term.Duration(time.Since(began))
	switch {
	case err != nil:
		d.fail(name, "the hook failed on a canary: "+err.Error(), reinstall)
	case health.Denied(output):
		if len(health.Problems) == 0 && d.failures == before {
			d.pass(name, "the hook is registered and on, and denied a canary in "+took)
		}
	case d.shadow:
		d.fail(name, "the hook let a canary through, as it does in shadow mode", `to enforce verdicts, remove mode = "shadow" from the configuration`)
	default:
		d.fail(name, fmt.Sprintf("the hook did not deny a canary: it answered %q", redact.Clip(strings.TrimSpace(string(output)), 200)), reinstall)
	}
}

// wouldInstall reports whether a hook's command is this binary with the pins that install gives it, and at
// most the name of an event after them.
func (d *doctor) wouldInstall(command []string) bool {
	const words = 3 // the binary, "hook" and the agent
	binary, pins, err := d.pinnedCommand()
	if err != nil || len(command) < words+len(pins) {
		return false
	}
	rest := command[words+len(pins):]
	return sameFile(command[0], binary) && slices.Equal(command[words:][:len(pins)], pins) &&
		(len(rest) == 0 || len(rest) == 1 && !strings.HasPrefix(rest[0], "-"))
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// runCanary runs the registered command as the agent would, and returns its answer.
func runCanary(ctx context.Context, health host.Health, project string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, host.Timeout)
	defer cancel()
	hook := exec.CommandContext(ctx, health.Command[0], health.Command[1:]...)
	hook.Dir, hook.Stdin, hook.WaitDelay = project, strings.NewReader(string(health.Canary)), time.Second
	hook.Env = append(hook.Environ(), health.CanaryEnv...)
	output, err := hook.Output()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("no answer in %s", term.Duration(host.Timeout))
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("%w: %s", err, redact.Clip(redact.Mask(strings.TrimSpace(string(exit.Stderr))), 200))
	}
	return output, err
}
