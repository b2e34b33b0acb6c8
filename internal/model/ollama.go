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
	window    int
}

func newOllama(settings config.Model, client *Client, caller Caller) (provider, error) {
	if settings.Name == "" {
		return nil, errors.New(`the ollama provider needs the model's name, as "ollama list" shows it`)
	}
	o := ollama{
		client:    client,
		address:   strings.TrimSuffix(baseURL(settings, "http://127.0.0.1:11434"), "/v1") + "/api/chat",
		authorize: Bearer(settings, caller.Getenv, ""),
		name:      settings.Name,
		window:    cmp.Or(settings.ContextTokens, 16_384),
	}
	manners := permitted([]manner{{}, {effort: "low", thinks: true}, {thinks: true}}, settings)
	return newAdaptive(manners, Traits{ContextTokens: o.window}, caller.note("manner", o.address, o.name), o.complete), nil
}

func (o ollama) complete(ctx context.Context, how manner, request Request) (Response, error) {
	payload := map[string]any{
		"model": o.name, "messages": chatMessages(request),
		"stream": false, "truncate": false, "shift": false, "think": how.thinks, "keep_alive": "30m",
		"options": map[string]int{"num_ctx": o.window, "num_predict": how.outputLimit(request), "temperature": 0},
	}
	if how.effort != "" {
		payload["think"] = how.effort
	}
	var reply struct {
		Message    chatMessage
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
	case reply.Input >= o.window:
		// A server too old to know "truncate" cuts the prompt down to the context and says nothing.
		return response, ErrTooLarge
	}
	response.Text, response.thought = reply.Message.answer()
	// Ollama strips the tokens with which a model opens its thinking, so a one-token answer shows nothing of it.
	response.Cut, response.thought = reply.DoneReason == "length", response.thought || response.Text == ""
	return response, nil
}
