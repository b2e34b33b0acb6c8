package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// askClaude runs "claude -p" on the user's own sign-in, with no tools, hooks, settings or memory files.
func (c command) askClaude(ctx context.Context, request Request) (Response, error) {
	env := append(c.key("ANTHROPIC_API_KEY"), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=2")
	if !c.traits.Thinks {
		env = append(env, "MAX_THINKING_TOKENS=0")
	}
	if token := c.getenv("CLAUDE_CODE_OAUTH_TOKEN"); token != "" {
		env = append(env, "CLAUDE_CODE_OAUTH_TOKEN="+token)
	}
	if c.settings.BaseURL != "" {
		env = append(env, "ANTHROPIC_BASE_URL="+c.settings.BaseURL)
	}
	output, err := program{
		command: slices.Concat(c.settings.Command, []string{
			"-p", "--safe-mode", "--tools=", "--setting-sources=", "--strict-mcp-config", "--disable-slash-commands",
			"--no-session-persistence", "--permission-mode=dontAsk", "--output-format=json",
			"--model=" + c.settings.Name, "--system-prompt-file=../system.txt",
		}),
		env: childEnv(c.settings, c.getenv, env...),
		// The client attaches any file that a prompt names as @path, even with its tools off.
		stdin: strings.ReplaceAll(request.turn(), "@", `\u0040`),
		files: map[string]string{"system.txt": request.System},
	}.run(ctx)

	var reply struct {
		Result     string
		IsError    bool   `json:"is_error"`
		StopReason string `json:"stop_reason"`
		Usage      messagesUsage
	}
	if json.Unmarshal([]byte(output), &reply) != nil {
		if err == nil {
			err = errors.New("claude did not print its result as JSON")
		}
		return Response{}, err
	}
	response := reply.Usage.response()
	switch {
	case reply.StopReason == "refusal":
		return response, ErrRefused
	case reply.IsError:
		return response, fmt.Errorf("claude failed: %s", excerpt(reply.Result))
	case err != nil:
		return response, err
	}
	response.Text, response.Cut = reply.Result, reply.StopReason == "max_tokens"
	return response, nil
}
