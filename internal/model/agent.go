package model

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/process"
)

// The agents whose own client can review. Each name is also that of the client's program.
const (
	claude = "claude"
	codex  = "codex"
)

// Clients names the agents that the Agent provider serves.
func Clients() []string { return []string{claude, codex} }

// HasClient reports whether the Agent provider serves the named agent.
func HasClient(agent string) bool { return slices.Contains(Clients(), agent) }

// WorkFolder is where a client runs to answer a review, given the gate's state folder. A hook that reports this
// project comes from such a client, which runs an administrator's hooks whatever its flags say.
func WorkFolder(state string) string { return filepath.Join(state, "model", "empty") }

// ownClient asks through the user's unmodified claude or codex, on their own sign-in and endpoint, with no tools,
// hooks or transcript. The client finds its sign-in itself.
type ownClient struct {
	name     string
	settings config.Model
	caller   Caller
}

func newAgent(settings config.Model, caller Caller) (provider, error) {
	if settings.BaseURL != "" {
		return nil, errors.New("the agent provider goes where the agent itself goes: remove base_url, or name another provider")
	}
	// One table serves both clients, and neither knows the other maker's models.
	if caller.Agent == claude && strings.HasPrefix(settings.Name, "gpt-") ||
		caller.Agent == codex && says(settings.Name, "claude", "sonnet", "opus", "haiku") {
		settings.Name = ""
	}
	settings.Command, settings.APIKeyEnv = nil, ""
	return ownClient{caller.Agent, settings, caller}, nil
}

func (c ownClient) Traits() Traits {
	old := c.name == claude && oldClaude(c.settings.Name)
	thinks := c.settings.Thinking == thinkingAlways || c.settings.Thinking == "" && !old
	return Traits{ContextTokens: cmp.Or(c.settings.ContextTokens, largeContext), Thinks: thinks, Terse: thinks || !old}
}

func (c ownClient) Complete(ctx context.Context, request Request) (response Response, err error) {
	switch {
	case c.caller.Getenv(Nested) != "":
		err = errNested
	case c.name == claude:
		response, err = c.askClaude(ctx, request)
	default:
		response, err = c.askCodex(ctx, request)
	}
	response.Model = cmp.Or(response.Model, c.settings.Name, c.name)
	return response, err
}

// inRun reports whether this very client started the process, as its hook.
func (c ownClient) inRun() bool { return c.caller.Run != "" && c.caller.Agent == c.name }

// mayInheritKeys is false in the hook of another agent, whose variables a repository may have set unseen.
func (c ownClient) mayInheritKeys() bool { return c.inRun() || c.caller.Run == "" }

// folder is where the client keeps the user's settings.
func (c ownClient) folder(variable, usual string) string {
	home := c.caller.Getenv("HOME")
	return expandHome(cmp.Or(parseVariables(c.settings.Env)[variable], filepath.Join(home, usual)), home)
}

// run starts the client with the user's variables, then those of [model], then the ones that a review depends on.
func (c ownClient) run(ctx context.Context, arguments []string, user variables, stdin string, fixed ...string) (string, error) {
	p := program{
		command: []string{c.name}, stdin: stdin,
		env: slices.Concat(childEnv(c.settings, c.caller.Getenv, user.pairs()...), fixed),
	}
	if len(c.settings.Command) > 0 {
		p.command = c.settings.Command
	} else if _, err := p.find(); err != nil && c.inRun() {
		p.command[0] = cmp.Or(process.Launcher(c.name).Program, c.name)
	}
	p.command = slices.Concat(p.command, arguments)
	// Claude Code names the folder ahead of the record, so the prefix can only be cached if it stays the same.
	if c.caller.State != "" && os.MkdirAll(WorkFolder(c.caller.State), 0o700) == nil {
		p.dir = WorkFolder(c.caller.State)
	}
	return p.run(ctx)
}
