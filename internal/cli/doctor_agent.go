package cli

import (
	"cmp"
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
	reinstall := host.Reinstall(name)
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
	own := agent.Health(d.env(), d.home)
	if !slices.Equal(health.Argv(), own.Argv()) && (health.Extended || !d.wouldInstall(health.Command)) {
		line := cmp.Or(health.Line, host.ShellLine(health.Command))
		d.fail(name, "this project registers a hook that gardefou would not, so it was not run: "+line, reinstall+" --project, or --shared")
		return
	}
	if _, err := exec.LookPath(health.Command[0]); err != nil {
		d.fail(name, "the registered program "+health.Command[0]+" cannot be run", "put gardefou there, or "+reinstall)
		return
	}
	if at := slices.Index(health.Command[:len(health.Command)-1], "--home"); at >= 0 && !sameFile(health.Command[at+1], d.home) {
		d.fail(name, "the hook takes its configuration and log from another home folder, "+health.Command[at+1], reinstall)
	}

	d.sendCanary(ctx, name, health, len(health.Problems) == 0 && d.failures == before)
}

// sendCanary tries the hook with a call that it must deny. sound says that nothing else is wrong with it.
func (d *doctor) sendCanary(ctx context.Context, name string, health host.Health, sound bool) {
	reinstall, began := host.Reinstall(name), time.Now()
	output, err := runCanary(ctx, health, d.folder)
	took := term.Duration(time.Since(began))
	switch {
	case err != nil:
		d.fail(name, "the hook failed on a canary: "+err.Error(), reinstall)
	case health.Denied(output):
		if sound {
			d.pass(name, "the hook is registered and on, and denied a canary in "+took)
		}
	case d.shadow:
		d.fail(name, "the hook let a canary through, as it does in shadow mode",
			`to enforce verdicts, remove mode = "shadow" from the configuration`)
	default:
		answer := redact.Clip(strings.TrimSpace(string(output)), 200)
		d.fail(name, fmt.Sprintf("the hook did not deny a canary: it answered %q", answer), reinstall)
	}
}

// wouldInstall reports whether a hook's command is one that install gives a project, with at most the name of an
// event after it.
func (d *doctor) wouldInstall(command []string) bool {
	const words = 3 // the binary, "hook" and the agent
	shared := host.Rank(command) == host.SharedRank
	binary, arguments, err := d.hookCommandFor(planFlags{shared: shared})
	if err != nil || len(command) < words+len(arguments) || !slices.Equal(command[words:][:len(arguments)], arguments) {
		return false
	}
	rest := command[words+len(arguments):]
	if len(rest) > 0 && rest[0] == host.LoosenFlag && !shared {
		rest = rest[1:]
	}
	return (command[0] == binary || !shared && sameFile(command[0], binary)) &&
		(len(rest) == 0 || len(rest) == 1 && !strings.HasPrefix(rest[0], "-"))
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// runCanary runs the registered command as the agent would, through its shell, and returns its answer.
func runCanary(ctx context.Context, health host.Health, project string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, host.Timeout)
	defer cancel()
	argv := health.Argv()
	hook := exec.CommandContext(ctx, argv[0], argv[1:]...)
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
