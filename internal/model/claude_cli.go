package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// askClaude runs "claude -p" with no tools, hooks or memory files, and of the user's settings only their way to a model.
func (c ownClient) askClaude(ctx context.Context, request Request) (Response, error) {
	own, user, err := c.claudeSetup()
	if err != nil {
		return Response{}, err
	}
	access, _ := json.Marshal(own.claudeAccess) // strings cannot fail
	files, err := tempFolder(map[string]string{"system.txt": request.System, "settings.json": string(access)})
	if err != nil {
		return Response{}, err
	}
	defer os.RemoveAll(files)

	// With the client's own cache marks off, ours stay within the API's four, and end before the question.
	fixed := []string{
		"DISABLE_PROMPT_CACHING=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_ENABLE_TELEMETRY=0",
		"CLAUDE_CODE_MAX_RETRIES=2", "CLAUDE_CODE_EFFORT_LEVEL=low",
	}
	if c.settings.Thinking != thinkingAlways {
		fixed = append(fixed, "MAX_THINKING_TOKENS=0")
	}
	output, err := c.run(ctx, []string{
		"-p", "--safe-mode", "--tools=", "--setting-sources=", "--strict-mcp-config", "--disable-slash-commands",
		"--no-session-persistence", "--permission-mode=dontAsk", "--input-format=stream-json", "--output-format=stream-json", "--verbose",
		"--model=" + cmp.Or(c.settings.Name, claudeName(own, layered(user, parseVariables(c.settings.Env)))),
		"--system-prompt-file=" + filepath.Join(files, "system.txt"), "--settings=" + filepath.Join(files, "settings.json"),
	}, user, claudeTurn(request), fixed...)
	return readClaude(output, err)
}

// claudeName leaves it to the client to say which Sonnet it serves. A gateway may have none, so there the user's
// own model is the safer choice.
func claudeName(own claudeSettings, env variables) string {
	if plain(env["ANTHROPIC_BASE_URL"]) != "" && env["ANTHROPIC_DEFAULT_SONNET_MODEL"] == "" {
		return cmp.Or(env["ANTHROPIC_MODEL"], own.Model, "sonnet")
	}
	return "sonnet"
}

func claudeTurn(request Request) string {
	blocks := textBlocks(request.Blocks)
	for i := range blocks {
		// The client attaches any file that a prompt names as @path, even with its tools off.
		blocks[i].Text = strings.ReplaceAll(blocks[i].Text, "@", `\u0040`)
	}
	line, _ := json.Marshal(map[string]any{"type": "user", "message": map[string]any{"role": "user", "content": blocks}}) // nor can these
	return string(line) + "\n"
}

// readClaude finds the answer in the client's events. failure is how the client ended.
func readClaude(output string, failure error) (Response, error) {
	var served string
	for line := range strings.Lines(output) {
		var event struct {
			Type, Model, Result string
			IsError             bool   `json:"is_error"`
			StopReason          string `json:"stop_reason"`
			Usage               messagesUsage
		}
		if json.Unmarshal([]byte(line), &event) != nil {
			continue
		}
		if served = cmp.Or(event.Model, served); event.Type != "result" {
			continue
		}
		response := event.Usage.response()
		response.Model = excerpt(served)
		switch {
		case event.StopReason == "refusal":
			return response, ErrRefused
		case event.IsError:
			return response, clientFailure(claude, event.Result)
		case failure == nil:
			response.Text, response.Cut = event.Result, event.StopReason == "max_tokens"
		}
		return response, failure
	}
	return Response{}, cmp.Or(failure, errors.New("claude did not print its result as JSON"))
}

func clientFailure(name, message string) error {
	if saysTooLarge(message) {
		return ErrTooLarge
	}
	return fmt.Errorf("%s failed: %s", name, excerpt(message))
}
