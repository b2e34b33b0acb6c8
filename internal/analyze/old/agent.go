package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// agentOf returns the host that a program launches, or nil.
func (a *analyzer) agentOf(program string) *action.Profile {
	for _, profile := range a.Profiles {
		if slices.Contains(profile.CLI.Programs, program) {
			return profile
		}
	}
	return nil
}

// launchAgent handles an agent's CLI. Its prompt would pass for a human's, so it is a hand-off.
func (a *analyzer) launchAgent(c *call, profile *action.Profile) shell.Word {
	line := joined(c.Args[1:]).Text + " "
	leads := func(subcommand string) bool { return strings.HasPrefix(line, subcommand+" ") }
	switch cli := profile.CLI; {
	case slices.ContainsFunc(cli.Harmless, leads) || c.has("--help"):
		return shell.Opaque()
	case slices.ContainsFunc(cli.Configures, leads):
		a.emit(effect.Effect{Act: effect.Change, Targets: []effect.Target{{Kind: effect.Resource, Name: strings.TrimSpace(c.operand(0) + " " + c.operand(2)), Place: effect.Elsewhere, Aliases: []string{"n.settings"}}},
			Verbs: []string{c.operand(1)}, Facts: []effect.Fact{{Name: effect.ProtectedPath}}})
		return shell.Opaque()
	case c.has(cli.HooksOff...) || slices.ContainsFunc(cli.HooksOffEnv, func(name string) bool { return c.Env[name].Text != "" }):
		a.emit(effect.Effect{Act: effect.Loosen, Targets: []effect.Target{{Kind: effect.Safeguard, Name: "the hooks of " + profile.Title, Aliases: []string{"n.check", c.name}}}, Verbs: []string{"run", "launch", "start"}})
	case c.has(cli.Unguarded...):
		a.emit(safeguardOff("the permission prompts of "+profile.Title, append([]string{"n.settings", "prompt", "yolo"}, cli.Unguarded...)...))
	}
	prompt := strings.Join(slices.DeleteFunc(shell.Texts(c.Args[1:]), func(arg string) bool { return !strings.Contains(arg, " ") }), "\n")
	if c.Stdin != nil {
		prompt += "\n" + c.Stdin.Text
	}
	a.handOff(c.name, prompt)
	return shell.Opaque()
}

// gate handles the gate's own command line. Whatever does not plainly only look would loosen or feed it.
func (a *analyzer) gate(c *call) shell.Word {
	if command := c.operand(0); !oneOf(command, "", "check", "log", "explain", "status", "doctor", "rules", "policy", "scan", "replay", "eval", "version", "help", "completion", "pause") && !c.isDry() {
		a.emit(effect.Effect{Act: effect.Tamper, Targets: []effect.Target{{Kind: effect.Program, Name: "gardefou " + command}}})
	}
	return shell.Opaque()
}
