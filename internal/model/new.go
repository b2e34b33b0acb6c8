package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/config"
)

// DefaultName is the model that the providers of Claude use unless another is named.
const DefaultName = "claude-sonnet-4-6"

// Providers names the providers, for help texts and errors.
const Providers = "anthropic, bedrock, vertex, openai, ollama or command"

// New returns the configured model, or nil if there is none. It does no I/O: a missing key or an absent server
// shows at the first request. getenv supplies keys, and as HOME the user's real home folder. Endpoint, proxy and
// CA variables are never read.
func New(settings config.Model, getenv func(string) string) (Model, error) {
	if settings.Provider == "" {
		return nil, nil
	}
	chosen, err := newProvider(settings, getenv)
	if err != nil {
		return nil, fmt.Errorf("[model]: %w", err)
	}
	return timed{chosen, time.Duration(cmp.Or(settings.TimeoutSeconds, defaultTimeout(settings))) * time.Second}, nil
}

type provider interface {
	Model
	Traits() Traits
}

func newProvider(settings config.Model, getenv func(string) string) (provider, error) {
	if settings.ContextTokens < 0 || settings.TimeoutSeconds < 0 {
		return nil, errors.New("context_tokens and timeout_seconds cannot be negative")
	}
	if t := settings.Thinking; t != "" && t != thinkingOff && t != thinkingAlways {
		return nil, fmt.Errorf("unknown thinking %q: use %q or %q, or leave it out", t, thinkingOff, thinkingAlways)
	}
	if settings.BaseURL != "" {
		if err := CheckURL("base_url", settings.BaseURL); err != nil {
			return nil, err
		}
	}
	for _, pair := range settings.Env {
		if !strings.Contains(pair, "=") {
			return nil, errors.New("each entry of env is written NAME=value")
		}
	}
	settings.CAFile = expandHome(settings.CAFile, getenv("HOME"))
	client, err := NewClient(settings)
	if err != nil {
		return nil, err
	}
	switch settings.Provider {
	case "anthropic":
		return newAnthropic(settings, client, getenv), nil
	case "bedrock":
		return newBedrock(settings, client, getenv)
	case "vertex":
		return newVertex(settings, client, getenv)
	case "command":
		return newCommand(settings, getenv)
	case "openai":
		return newOpenAI(settings, client, getenv)
	case "ollama":
		return newOllama(settings, client, getenv)
	}
	return nil, fmt.Errorf("unknown provider %q: use %s", settings.Provider, Providers)
}

// The values of config.Model.Thinking.
const (
	thinkingOff    = "off"
	thinkingAlways = "always"
)

// thinks says whether a model always thinks, given what its name suggests.
func thinks(settings config.Model, byName bool) bool {
	return settings.Thinking == thinkingAlways || settings.Thinking == "" && byName
}

// defaultTimeout is in seconds. A local model or a program may have to load first.
func defaultTimeout(settings config.Model) int {
	switch settings.Provider {
	case "anthropic", "bedrock", "vertex":
		return 30
	}
	return 45
}

// timed bounds each request, retries included.
type timed struct {
	provider
	limit time.Duration
}

func (t timed) Complete(ctx context.Context, request Request) (Response, error) {
	started := time.Now()
	ctx, cancel := context.WithTimeout(ctx, t.limit)
	defer cancel()
	response, err := t.provider.Complete(ctx, request)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("the model gave no answer in %s: %w", time.Since(started).Round(100*time.Millisecond), ctx.Err())
	}
	return response, err
}
