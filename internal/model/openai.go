package model

import (
	"cmp"
	"context"
	"encoding/json"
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
	marks     bool // the model caches at marked blocks
	manner
}

func newOpenAI(settings config.Model, client *Client, caller Caller) (provider, error) {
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
	chat := chatAPI{
		client: client, address: base + "/chat/completions", authorize: Bearer(settings, caller.Getenv, usualKey),
		name: cmp.Or(settings.Name, "default"), marks: own && takesCacheMarks(settings.Name),
	}
	traits := Traits{ContextTokens: cmp.Or(settings.ContextTokens, window)}
	return newAdaptive(chatManners(settings, own), traits, caller.note("manner", chat.address, chat.name),
		func(ctx context.Context, how manner, request Request) (Response, error) {
			api := chat
			api.manner = how
			return api.complete(ctx, request)
		}), nil
}

// chatManners starts with OpenAI's own fields on its server and for its reasoning models, and elsewhere with those
// that every compatible server reads. The name only saves a request that would be rejected.
func chatManners(settings config.Model, own bool) []manner {
	var major int
	_, _ = fmt.Sscanf(path.Base(settings.Name), "gpt-%d", &major) // any other name leaves it zero
	manners := []manner{
		{effort: "none", hosted: true}, {effort: "low", hosted: true, thinks: true}, {hosted: true}, {hosted: true, thinks: true},
	}
	if !own && major < 5 {
		manners = append([]manner{{}, {effort: "none"}, {effort: "low", thinks: true}, {thinks: true}}, manners...)
		if settings.Thinking == thinkingOff {
			manners[0], manners[1] = manners[1], manners[0]
		}
	}
	return permitted(manners, settings)
}

// takesCacheMarks is true from GPT-5.6 on. Unless told, those cache only whole prompts, and no two of ours are alike.
func takesCacheMarks(name string) bool {
	var major, minor int
	_, _ = fmt.Sscanf(name, "gpt-%d.%d", &major, &minor) // what is missing stays zero
	return major > 5 || major == 5 && minor >= 6
}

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

func (c chatAPI) payload(request Request) map[string]any {
	payload := map[string]any{"model": c.name, "messages": chatMessages(request)}
	if c.marks {
		payload["messages"] = markedMessages(request)
	}
	limit := c.outputLimit(request)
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

func (c chatAPI) complete(ctx context.Context, request Request) (Response, error) {
	var reply struct {
		Choices []struct {
			Message      chatMessage
			FinishReason string `json:"finish_reason"`
		}
		Usage struct {
			Input   int `json:"prompt_tokens"`
			Output  int `json:"completion_tokens"`
			Details struct {
				Cached int `json:"cached_tokens"`
			} `json:"prompt_tokens_details"`
			Unseen struct {
				Reasoning int `json:"reasoning_tokens"`
			} `json:"completion_tokens_details"`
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
	response.Text, response.thought = choice.Message.answer()
	response.Cut, response.thought = choice.FinishReason == "length", response.thought || reply.Usage.Unseen.Reasoning > 0
	return response, nil
}

// chatMessage is a reply, with each of the places in which servers put the model's reasoning.
type chatMessage struct {
	Content          chatContent
	Refusal          string
	Reasoning        any
	ReasoningContent string `json:"reasoning_content"`
	Thinking         string
}

func (m chatMessage) answer() (text string, thought bool) {
	text = afterThinking(m.Content.text)
	beside := m.ReasoningContent+m.Thinking != "" || m.Reasoning != nil && m.Reasoning != ""
	return text, beside || m.Content.thought || text != m.Content.text
}

// chatContent is a string, or a list of parts.
type chatContent struct {
	text    string
	thought bool
}

func (c *chatContent) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []textBlock
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		switch part.Type {
		case "text", "output_text":
			c.text += part.Text
		case "thinking", "reasoning":
			c.thought = true
		}
	}
	return err
}

// afterThinking drops the thinking that some servers leave at the start of the answer.
func afterThinking(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		return text
	}
	_, answer, _ := strings.Cut(text, "</think>")
	return answer
}
