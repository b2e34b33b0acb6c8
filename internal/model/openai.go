package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/gardefou/gardefou/internal/config"
)

const (
	openAIBase = "https://api.openai.com/v1"
	// framingTokens is the least limit for a reasoning model, whose unseen formatting counts even with effort off.
	framingTokens = 16
)

// chatAPI speaks OpenAI's chat completions, to OpenAI or to any compatible server.
type chatAPI struct {
	client    *Client
	address   string
	authorize Authorize
	name      string
	hosted    bool // one of OpenAI's own reasoning models, or its own server: they reject other servers' fields
	marks     bool // the model caches at marked blocks
	effort    string
	traits    Traits
}

func newOpenAI(settings config.Model, client *Client, getenv func(string) string) (provider, error) {
	base := baseURL(settings, openAIBase)
	if parsed, err := url.Parse(base); err == nil && parsed.Path == "" {
		base += "/v1"
	}
	own, usualKey, window := base == openAIBase, "", 32_768
	if own {
		// OpenAI's key goes to another server only if api_key_env names it.
		usualKey, window = "OPENAI_API_KEY", 128_000
		if settings.Name == "" {
			return nil, errors.New("the openai provider needs the model's name, or the base_url of a local server")
		}
	}
	reasons, always := openAIReasoning(path.Base(settings.Name))
	api := &chatAPI{
		client: client, address: base + "/chat/completions", authorize: Bearer(settings, getenv, usualKey),
		name: cmp.Or(settings.Name, "default"), hosted: own || reasons, marks: own && takesCacheMarks(settings.Name),
	}
	always = thinks(settings, always || alwaysThinksLocally(settings.Name))
	api.traits = Traits{ContextTokens: cmp.Or(settings.ContextTokens, window), Thinks: always, Terse: always}
	switch {
	case always:
		api.effort = "low"
	case reasons || settings.Thinking == thinkingOff:
		api.effort = "none"
	}
	return api, nil
}

// openAIReasoning tells whether a name is that of an OpenAI reasoning model, and of one that cannot stop.
func openAIReasoning(name string) (reasons, always bool) {
	oSeries := len(name) > 1 && name[0] == 'o' && '1' <= name[1] && name[1] <= '9'
	always = oSeries || name == "gpt-5" || strings.HasPrefix(name, "gpt-5-")
	version, numbered := strings.CutPrefix(name, "gpt-")
	reasons = always || numbered && version != "" && '5' <= version[0] && version[0] <= '9'
	return reasons, always
}

// takesCacheMarks is true from GPT-5.6 on. Unless told, those cache only whole prompts, and no two of ours are alike.
func takesCacheMarks(name string) bool {
	var major, minor int
	_, _ = fmt.Sscanf(name, "gpt-%d.%d", &major, &minor) // what is missing stays zero
	return major > 5 || major == 5 && minor >= 6
}

// alwaysThinksLocally knows the open models that have no switch for thinking.
func alwaysThinksLocally(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "gpt-oss") || strings.Contains(name, "deepseek-r1") || strings.Contains(name, "thinking")
}

func (c *chatAPI) Traits() Traits { return c.traits }

func chatMessages(request Request) []map[string]string {
	return []map[string]string{{"role": "system", "content": request.System}, {"role": "user", "content": request.turn()}}
}

func markedMessages(request Request) []map[string]any {
	var parts []map[string]any
	for _, block := range request.Blocks {
		part := map[string]any{"type": "text", "text": block.Text}
		if block.Cache {
			part["prompt_cache_breakpoint"] = map[string]string{"mode": "explicit"}
		}
		parts = append(parts, part)
	}
	return []map[string]any{{"role": "system", "content": request.System}, {"role": "user", "content": parts}}
}

func (c *chatAPI) payload(request Request) map[string]any {
	payload := map[string]any{"model": c.name, "messages": chatMessages(request)}
	if c.marks {
		payload["messages"] = markedMessages(request)
	}
	limit := c.traits.outputLimit(request)
	if c.effort != "" {
		payload["reasoning_effort"] = c.effort
	}
	if c.hosted {
		if c.effort != "" {
			limit = max(limit, framingTokens)
		}
		payload["max_completion_tokens"] = limit
	} else {
		payload["max_tokens"] = limit
		payload["temperature"] = 0
	}
	return payload
}

func (c *chatAPI) Complete(ctx context.Context, request Request) (Response, error) {
	var reply struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
		Usage struct {
			Input   int `json:"prompt_tokens"`
			Output  int `json:"completion_tokens"`
			Details struct {
				Cached int `json:"cached_tokens"`
			} `json:"prompt_tokens_details"`
		}
		Timings struct { // llama.cpp's own counters
			Cached int `json:"cache_n"`
		}
	}
	if err := c.client.Post(ctx, c.address, c.authorize, c.payload(request), &reply); err != nil {
		return Response{Model: c.name}, err
	}
	response := Response{
		Model: c.name, InputTokens: reply.Usage.Input, OutputTokens: reply.Usage.Output,
		CacheRead: cmp.Or(reply.Timings.Cached, reply.Usage.Details.Cached),
	}
	if len(reply.Choices) == 0 {
		return response, errors.New("the reply holds no answer")
	}
	choice := reply.Choices[0]
	switch {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		return response, ErrRefused
	case choice.FinishReason == "" || choice.FinishReason == "error" || choice.FinishReason == "tool_calls":
		return response, fmt.Errorf("the reply is not a finished answer (finish reason %q)", choice.FinishReason)
	}
	response.Text, response.Cut = afterThinking(choice.Message.Content), choice.FinishReason == "length"
	return response, nil
}

// afterThinking drops the thinking that some servers leave at the start of the answer.
func afterThinking(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		return text
	}
	_, answer, _ := strings.Cut(text, "</think>")
	return answer
}
