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

// Agent is the provider that reviews each run through the client of the agent that it belongs to.
const Agent = "agent"

// Caller is the process that wants a model, and the work that it wants one for.
type Caller struct {
	// Getenv supplies keys, and as HOME the user's real home folder.
	Getenv func(string) string
	// Environ lists the inherited variables, to tell whether an agent uses the user's own endpoint. Nil means none.
	Environ func() []string
	// State is the gate's state folder. Without one, what is learned of a model lasts as long as the Model.
	State string
	// Root is put before the paths of an administrator's settings. Only tests set it.
	Root string

	Agent string // whose calls are reviewed, by its profile's name
	// Run and Project are set by a hook alone: they say that Agent started this process.
	Run, Project string
}

// New returns the configured model, or nil if there is none for the caller's agent. It does no I/O: a missing
// key or an absent server shows at the first request. No inherited variable ever chooses an endpoint, a proxy
// or a certificate authority.
func New(settings config.Model, caller Caller) (Model, error) {
	if settings.Provider == "" || settings.Provider == Agent && !HasClient(caller.Agent) {
		return nil, nil
	}
	chosen, err := newProvider(settings, caller)
	if err != nil {
		return nil, fmt.Errorf("[model]: %w", err)
	}
	return timed{chosen, time.Duration(cmp.Or(settings.TimeoutSeconds, defaultTimeout(settings))) * time.Second}, nil
}

type provider interface {
	Model
	Traits() Traits
}

func newProvider(settings config.Model, caller Caller) (provider, error) {
	if err := checkSettings(settings); err != nil {
		return nil, err
	}
	settings.CAFile = expandHome(settings.CAFile, caller.Getenv("HOME"))
	client, err := NewClient(settings)
	if err != nil {
		return nil, err
	}
	return providerOn(client, settings, caller)
}

func providerOn(client *Client, settings config.Model, caller Caller) (provider, error) {
	switch settings.Provider {
	case Agent:
		return newAgent(settings, caller)
	case "anthropic":
		return newAnthropic(settings, client, caller), nil
	case "bedrock":
		return newBedrock(settings, client, caller)
	case "vertex":
		return newVertex(settings, client, caller)
	case "command":
		return newCommand(settings, caller)
	case "openai":
		return newOpenAI(settings, client, caller)
	case "ollama":
		return newOllama(settings, client, caller)
	}
	return nil, fmt.Errorf("unknown provider %q: use agent, anthropic, bedrock, vertex, openai, ollama or command", settings.Provider)
}

func checkSettings(settings config.Model) error {
	if settings.ContextTokens < 0 || settings.TimeoutSeconds < 0 {
		return errors.New("context_tokens and timeout_seconds cannot be negative")
	}
	if t := settings.Thinking; t != "" && t != thinkingOff && t != thinkingAlways {
		return fmt.Errorf("unknown thinking %q: use %q or %q, or leave it out", t, thinkingOff, thinkingAlways)
	}
	for _, pair := range settings.Env {
		if !strings.Contains(pair, "=") {
			return errors.New("each entry of env is written NAME=value")
		}
	}
	if settings.BaseURL == "" {
		return nil
	}
	return CheckURL("base_url", settings.BaseURL)
}

// The values of config.Model.Thinking.
const (
	thinkingOff    = "off"
	thinkingAlways = "always"
)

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
