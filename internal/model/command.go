package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/constant"
)

const errNested = constant.Error("the model's program called the gate again (" + Nested + " is set): run it with its hooks and tools off")

// command pipes the prompt to a program. It cannot limit the answer's length, so stage 1 relies on the
// model to answer in one word.
type command struct {
	settings config.Model
	getenv   lookup
}

func newCommand(settings config.Model, caller Caller) (provider, error) {
	switch {
	case HasClient(settings.Preset):
		return ownClient{name: settings.Preset, settings: settings, caller: caller}, nil
	case settings.Preset != "":
		return nil, fmt.Errorf(`unknown preset %q: use "claude" or "codex"`, settings.Preset)
	case len(settings.Command) == 0:
		return nil, errors.New(`the command provider needs a command, or preset = "claude" or "codex"`)
	}
	return command{settings, caller.Getenv}, nil
}

func (c command) Traits() Traits {
	always := c.settings.Thinking == thinkingAlways
	return Traits{ContextTokens: cmp.Or(c.settings.ContextTokens, 32_768), Thinks: always, Terse: always}
}

func (c command) Complete(ctx context.Context, request Request) (Response, error) {
	response := Response{Model: cmp.Or(c.settings.Name, filepath.Base(c.settings.Command[0]))}
	if c.getenv(Nested) != "" {
		return response, errNested
	}
	var key []string
	if name := c.settings.APIKeyEnv; name != "" {
		key = []string{name + "=" + c.getenv(name)}
	}
	output, err := program{
		command: c.settings.Command,
		env:     childEnv(c.settings, c.getenv, key...),
		stdin:   request.System + "\n" + request.turn() + "\n",
	}.run(ctx)
	if err == nil {
		response.Text = afterThinking(output)
	}
	return response, err
}
