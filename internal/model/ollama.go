package model

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/gardefou/gardefou/internal/config"
)

// ollama uses the native chat route, the only one on which truncation can be switched off.
type ollama struct {
	client    *Client
	address   string
	authorize Authorize
	name      string
	traits    Traits
}

func newOllama(settings config.Model, client *Client, getenv func(string) string) (provider, error) {
	if settings.Name == "" {
		return nil, errors.New(`the ollama provider needs the model's name, as "ollama list" shows it`)
	}
	always := thinks(settings, alwaysThinksLocally(settings.Name))
	return &ollama{
		client:    client,
		address:   strings.TrimSuffix(baseURL(settings, "http://127.0.0.1:11434"), "/v1") + "/api/chat",
		authorize: Bearer(settings, getenv, ""),
		name:      settings.Name,
		traits:    Traits{ContextTokens: cmp.Or(settings.ContextTokens, 16_384), Thinks: always, Terse: always},
	}, nil
}

func (o *ollama) Traits() Traits { return o.traits }

func (o *ollama) Complete(ctx context.Context, request Request) (Response, error) {
	payload := map[string]any{
		"model": o.name, "messages": chatMessages(request),
		"stream": false, "truncate": false, "shift": false, "think": false, "keep_alive": "30m",
		"options": map[string]int{"num_ctx": o.traits.ContextTokens, "num_predict": o.traits.outputLimit(request), "temperature": 0},
	}
	if o.traits.Thinks {
		payload["think"] = true
		if strings.Contains(o.name, "gpt-oss") {
			payload["think"] = "low"
		}
	}
	var reply struct {
		Message    struct{ Content string }
		Done       bool
		DoneReason string `json:"done_reason"`
		Input      int    `json:"prompt_eval_count"`
		Output     int    `json:"eval_count"`
	}
	if err := o.client.Post(ctx, o.address, o.authorize, payload, &reply); err != nil {
		return Response{Model: o.name}, err
	}
	response := Response{Model: o.name, InputTokens: reply.Input, OutputTokens: reply.Output}
	switch {
	case !reply.Done:
		return response, errors.New("the reply is not a finished answer")
	case reply.Input >= o.traits.ContextTokens:
		// A server too old to know "truncate" cuts the prompt down to the context and says nothing.
		return response, ErrTooLarge
	}
	response.Text, response.Cut = afterThinking(reply.Message.Content), reply.DoneReason == "length"
	return response, nil
}
