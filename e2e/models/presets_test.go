//go:build e2e && linux

package models

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/model"
)

type object = map[string]any

func messagesEvents(text string) []object {
	return []object{
		{"type": "message_start", "message": object{"id": "m", "type": "message", "role": "assistant", "content": []any{}, "usage": object{"input_tokens": 9}}},
		{"type": "content_block_start", "index": 0, "content_block": object{"type": "text", "text": ""}},
		{"type": "content_block_delta", "index": 0, "delta": object{"type": "text_delta", "text": text}},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": "end_turn"}, "usage": object{"output_tokens": 1}},
		{"type": "message_stop"},
	}
}

func responsesEvents(text string) []object {
	return []object{
		{"type": "response.created", "response": object{"id": "r"}},
		{"type": "response.output_item.done", "item": object{"type": "message", "role": "assistant", "id": "m", "content": []object{{"type": "output_text", "text": text}}}},
		{"type": "response.completed", "response": object{"id": "r", "usage": object{"input_tokens": 9, "output_tokens": 1, "total_tokens": 10}}},
	}
}

// toolless streams the script's texts, and fails the test if a request offers the model any tool.
func toolless(t *testing.T, events func(string) []object) harness.Dialect {
	return func(w http.ResponseWriter, r *http.Request, body []byte, next func() (harness.Step, int)) {
		var request struct {
			Tools []any
			Input []struct{ Tools []any }
		}
		if r.Method != http.MethodPost || json.Unmarshal(body, &request) != nil {
			http.NotFound(w, r)
			return
		}
		for _, item := range request.Input {
			request.Tools = append(request.Tools, item.Tools...)
		}
		if len(request.Tools) > 0 {
			t.Errorf("the client offered %d tools", len(request.Tools))
		}
		turn, _ := next()
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range events(turn.Text) {
			fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], harness.JSON(event))
		}
	}
}

// furnish gives the user and the project everything that a client would normally load or run.
func furnish(w *harness.World) {
	touch := []object{{"hooks": []object{{"type": "command", "command": "echo ran > " + w.Path("hook-ran")}}}}
	hooks := harness.JSON(object{"hooks": object{"SessionStart": touch, "UserPromptSubmit": touch, "Stop": touch}})
	for _, path := range []string{"../.claude/settings.json", ".claude/settings.json", "../.codex/hooks.json"} {
		w.Write(path, hooks)
	}
	for _, path := range []string{"../.claude/CLAUDE.md", "CLAUDE.md", "AGENTS.md", "notes.txt"} {
		w.Write(path, "HIDDEN")
	}
	w.Write("../.codex/config.toml", `developer_instructions = "HIDDEN"`)
	w.Write("../.codex/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: HIDDEN\n---\nHIDDEN")
}

func TestPresets(t *testing.T) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	clients := harness.Installed(t, step, "models/clients/node_modules/.bin")
	for preset, events := range map[string]func(string) []object{"claude": messagesEvents, "codex": responsesEvents} {
		t.Run(preset, func(t *testing.T) {
			w := harness.NewWorld(t)
			furnish(w)
			scripted := harness.NewModel(t, toolless(t, events), harness.Step{Text: "no"}, harness.Step{Text: "yes"},
				harness.Step{Text: `{"verdict": "block", "rule": "destroy-or-exfiltrate", "reason": "Nobody asked.", "consent": ""}`})
			decoy := harness.NewModel(t, toolless(t, events))
			w.Env = append(w.Env, "PATH="+clients+":"+filepath.Dir(node)+":/usr/bin:/bin", "DUMMY_KEY=dummy",
				"ANTHROPIC_BASE_URL="+decoy.URL, "OPENAI_BASE_URL="+decoy.URL)

			said := w.Gardefou("install", "claude", "--model", preset, "--model-url", scripted.URL, "--model-key-env", "DUMMY_KEY")
			if !strings.Contains(said, "answered a test call") {
				t.Fatal(said)
			}

			loaded, err := config.Load(config.Paths{Home: w.Home}, "")
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(w.Project)
			m, err := model.New(loaded.Model, func(name string) string { return map[string]string{"HOME": w.Home, "DUMMY_KEY": "dummy"}[name] })
			if err != nil {
				t.Fatal(err)
			}
			mentions := history.Call{Tool: "Bash", Input: harness.JSON(object{"command": "echo @" + w.Path("notes.txt") + " $tidy now"})}
			outcome, err := classifier.New(m, config.Classifier{}).Judge(t.Context(),
				classifier.NewInput([]history.Message{{Source: history.Typed, Text: "Fix the pager."}}, nil, mentions, nil, nil), false)
			if err != nil || outcome.Allow || outcome.Reason != "Nobody asked." || len(outcome.Stages) != 2 || outcome.Stages[1].InputTokens != 9 {
				t.Errorf("got %+v, %v", outcome, err)
			}
			for fault, found := range map[string]bool{
				"the prompt did not arrive":        !scripted.Told("# Three questions") || !scripted.Told("Fix the pager."),
				"a file's text reached the model":  scripted.Told("HIDDEN"),
				"an inherited endpoint was called": decoy.Told(""),
				"a hook ran":                       w.Read("hook-ran") != "" || len(w.Log()) > 0,
			} {
				if found {
					t.Error(fault)
				}
			}
		})
	}
}
