package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gardefou/gardefou/internal/config"
)

// command pipes the prompt to a program. It cannot limit the answer's length, so stage 1 relies on the
// model to answer in one word.
type command struct {
	settings config.Model
	getenv   func(string) string
	traits   Traits
	complete func(command, context.Context, Request) (Response, error)
}

func newCommand(settings config.Model, getenv func(string) string) (provider, error) {
	c := command{settings: settings, getenv: getenv}
	switch settings.Preset {
	case "claude":
		c.settings.Name = cmp.Or(settings.Name, DefaultName)
		_, c.traits = claudeTraits(settings, c.settings.Name)
		c.complete = command.askClaude
	case "codex":
		c.settings.Name = cmp.Or(settings.Name, defaultCodexName)
		c.traits = Traits{ContextTokens: cmp.Or(settings.ContextTokens, largeContext), Thinks: thinks(settings, true), Terse: true}
		c.complete = command.askCodex
	case "":
		if len(settings.Command) == 0 {
			return nil, errors.New(`the command provider needs a command, or preset = "claude" or "codex"`)
		}
		always := thinks(settings, false)
		c.settings.Name = cmp.Or(settings.Name, filepath.Base(settings.Command[0]))
		c.traits = Traits{ContextTokens: cmp.Or(settings.ContextTokens, 32_768), Thinks: always, Terse: always}
		c.complete = command.askProgram
	default:
		return nil, fmt.Errorf(`unknown preset %q: use "claude" or "codex"`, settings.Preset)
	}
	if len(settings.Command) == 0 {
		c.settings.Command = []string{settings.Preset}
	}
	return c, nil
}

func (c command) Traits() Traits { return c.traits }

func (c command) Complete(ctx context.Context, request Request) (Response, error) {
	if c.getenv(nested) != "" {
		return Response{}, errors.New("the model's program called the gate again (" + nested + " is set): run it with its hooks and tools off")
	}
	response, err := c.complete(c, ctx, request)
	response.Model = c.settings.Name
	return response, err
}

func (c command) askProgram(ctx context.Context, request Request) (Response, error) {
	output, err := program{
		command: c.settings.Command,
		env:     childEnv(c.settings, c.getenv, c.key(c.settings.APIKeyEnv)...),
		stdin:   request.System + "\n" + request.turn() + "\n",
	}.run(ctx)
	if err != nil {
		return Response{}, err
	}
	return Response{Text: afterThinking(output)}, nil
}

// key passes on the key that api_key_env names, if it names one, under the name that the program reads.
func (c command) key(name string) []string {
	if c.settings.APIKeyEnv == "" {
		return nil
	}
	return []string{name + "=" + c.getenv(c.settings.APIKeyEnv)}
}
