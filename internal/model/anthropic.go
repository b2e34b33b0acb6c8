package model

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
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
	thinking     string // the thinking.type that turns it off; empty if none is needed or none works
	traits       Traits
}

func newAnthropic(settings config.Model, client *Client, getenv func(string) string) provider {
	api := newMessagesAPI(settings, client, cmp.Or(settings.Name, DefaultName))
	api.address = strings.TrimSuffix(baseURL(settings, "https://api.anthropic.com"), "/v1") + "/v1/messages"
	source := newKeySource(settings, getenv, "ANTHROPIC_API_KEY")
	api.authorize = func(request *http.Request, _ []byte) error {
		key, err := source(request.Context())
		request.Header.Set("X-Api-Key", key)
		request.Header.Set("Anthropic-Version", "2023-06-01")
		return err
	}
	return api
}

func baseURL(settings config.Model, usual string) string {
	return strings.TrimRight(cmp.Or(settings.BaseURL, usual), "/")
}

func newMessagesAPI(settings config.Model, client *Client, name string) *messagesAPI {
	api := &messagesAPI{client: client, name: name}
	api.thinking, api.traits = claudeTraits(settings, name)
	return api
}

// claudeTraits tells from a model's id, in any cloud's spelling, how its thinking is turned off.
func claudeTraits(settings config.Model, name string) (thinking string, traits Traits) {
	is := func(part string) bool { return strings.Contains(name, part) }
	traits.ContextTokens = cmp.Or(settings.ContextTokens, largeContext)
	traits.Thinks = thinks(settings, is("opus-5-5") || is("fable"))
	traits.Terse = traits.Thinks || is("-5-5")
	switch {
	case traits.Thinks:
	case is("sonnet-5-5"):
		thinking = "between_tools"
	default:
		thinking = "disabled"
	}
	return thinking, traits
}

func (m *messagesAPI) Traits() Traits { return m.traits }

type textBlock struct {
	Type         string `json:"type"`
	Text         string `json:"text"`
	CacheControl typed  `json:"cache_control,omitzero"`
}

type typed struct {
	Type string `json:"type"`
}

func newTextBlock(block Block) textBlock {
	text := textBlock{Type: "text", Text: block.Text}
	if block.Cache {
		text.CacheControl.Type = "ephemeral"
	}
	return text
}

// payload leaves sampling settings out, since recent models reject them. Thinking and effort are the same
// for every request, since a change to either loses the cache.
func (m *messagesAPI) payload(request Request) map[string]any {
	content := make([]textBlock, len(request.Blocks))
	for i, block := range request.Blocks {
		content[i] = newTextBlock(block)
	}
	payload := map[string]any{
		"max_tokens": m.traits.outputLimit(request),
		"system":     []textBlock{newTextBlock(Block{request.System, true})},
		"messages":   []map[string]any{{"role": "user", "content": content}},
	}
	if m.cloudVersion == "" {
		payload["model"] = m.name
	} else {
		payload["anthropic_version"] = m.cloudVersion
	}
	if m.traits.Thinks {
		payload["output_config"] = map[string]string{"effort": "low"}
	} else {
		payload["thinking"] = typed{m.thinking}
	}
	return payload
}

func (m *messagesAPI) Complete(ctx context.Context, request Request) (Response, error) {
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
		if block.Type == "text" {
			response.Text += block.Text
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
	return Response{InputTokens: u.Input + u.CacheRead + u.CacheWrite, OutputTokens: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
}
