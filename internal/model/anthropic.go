package model

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/config"
)

// messagesAPI speaks Anthropic's Messages API, which Bedrock and Vertex serve too.
type messagesAPI struct {
	client    *Client
	address   string
	authorize Authorize
	name      string
	// cloudVersion is set for the clouds, which take the version in the body and the model in the address.
	cloudVersion string
	manner
}

func newAnthropic(settings config.Model, client *Client, caller Caller) provider {
	api := messagesAPI{client: client, name: cmp.Or(settings.Name, DefaultName)}
	api.address = strings.TrimSuffix(baseURL(settings, "https://api.anthropic.com"), "/v1") + "/v1/messages"
	source := newKeySource(settings, caller.Getenv, "ANTHROPIC_API_KEY")
	api.authorize = func(request *http.Request, _ []byte) error {
		key, err := source(request.Context())
		request.Header.Set("X-Api-Key", key)
		request.Header.Set("Anthropic-Version", "2023-06-01")
		return err
	}
	return api.adapted(settings, caller)
}

func baseURL(settings config.Model, usual string) string {
	return strings.TrimRight(cmp.Or(settings.BaseURL, usual), "/")
}

func (m messagesAPI) adapted(settings config.Model, caller Caller) provider {
	traits := Traits{ContextTokens: cmp.Or(settings.ContextTokens, largeContext), Terse: !oldClaude(m.name)}
	return newAdaptive(claudeManners(settings, m.name), traits, caller.note("manner", m.address, m.name),
		func(ctx context.Context, how manner, request Request) (Response, error) {
			api := m
			api.manner = how
			return api.complete(ctx, request)
		})
}

// claudeManners tries to switch thinking off unless it is known that the model cannot.
func claudeManners(settings config.Model, name string) []manner {
	off := []manner{{thinking: "disabled"}, {thinking: "between_tools"}}
	on := []manner{{effort: "low", thinks: true}, {thinks: true}}
	switch {
	case settings.Thinking == thinkingAlways:
		return on
	case oldClaude(name):
		return off[:1]
	case settings.Thinking == thinkingOff:
		return off
	}
	return append(off, on...)
}

// oldClaude recognises, in any cloud's spelling, the generations that can all switch thinking off and write their
// reasoning out. No new model joins them.
func oldClaude(name string) bool {
	return slices.ContainsFunc([]string{"claude-3-", "claude-haiku-4", "claude-sonnet-4", "claude-opus-4"},
		func(generation string) bool { return strings.Contains(name, generation) })
}

type textBlock struct {
	Type         string `json:"type"`
	Text         string `json:"text"`
	CacheControl typed  `json:"cache_control,omitzero"`
}

type typed struct {
	Type string `json:"type"`
}

func textBlocks(blocks []Block) []textBlock {
	texts := make([]textBlock, len(blocks))
	for i, block := range blocks {
		texts[i] = textBlock{Type: "text", Text: block.Text}
		if block.Cache {
			texts[i].CacheControl.Type = "ephemeral"
		}
	}
	return texts
}

// payload leaves sampling settings out, since recent models reject them. Thinking and effort are the same
// for every request, since a change to either loses the cache.
func (m messagesAPI) payload(request Request) map[string]any {
	payload := map[string]any{
		"max_tokens": m.outputLimit(request),
		"system":     textBlocks([]Block{{request.System, true}}),
		"messages":   []map[string]any{{"role": "user", "content": textBlocks(request.Blocks)}},
	}
	if m.cloudVersion == "" {
		payload["model"] = m.name
	} else {
		payload["anthropic_version"] = m.cloudVersion
	}
	if m.effort != "" {
		payload["output_config"] = map[string]string{"effort": m.effort}
	}
	if m.thinking != "" {
		payload["thinking"] = typed{m.thinking}
	}
	return payload
}

func (m messagesAPI) complete(ctx context.Context, request Request) (Response, error) {
	var reply struct {
		Content    []textBlock
		StopReason string `json:"stop_reason"`
		Usage      messagesUsage
	}
	err := m.client.Post(ctx, m.address, m.authorize, m.payload(request), &reply)
	response := reply.Usage.response()
	response.Model = m.name
	if err != nil {
		return response, err
	}
	switch reply.StopReason {
	case "end_turn", "stop_sequence":
	case "max_tokens":
		response.Cut = true
	case "refusal":
		return response, ErrRefused
	case "model_context_window_exceeded":
		return response, ErrTooLarge
	default:
		return response, fmt.Errorf("the reply is not a finished answer (stop reason \"%s\")", excerpt(reply.StopReason))
	}
	for _, block := range reply.Content {
		switch block.Type {
		case "text":
			response.Text += block.Text
		case "thinking", "redacted_thinking":
			response.thought = true
		}
	}
	return response, nil
}

type messagesUsage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
}

func (u messagesUsage) response() Response {
	return Response{
		InputTokens: u.Input + u.CacheRead + u.CacheWrite, OutputTokens: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite,
	}
}
