package host_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

// captures returns the text of the files that match a pattern.
func captures(f *testing.F, pattern string) (texts []string) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	if len(texts) == 0 {
		f.Fatalf("nothing matches %s", pattern)
	}
	return texts
}

// FuzzEveryHostsInput gives each host the text as an event, and as a past run. None may crash, lose a denial, or
// take a tool's result for a person's words.
func FuzzEveryHostsInput(f *testing.F) {
	for _, pattern := range []string{"claude/testdata/payloads/*.json", "claude/testdata/headless.jsonl",
		"codex/testdata/home/sessions/*/*.jsonl"} {
		for _, text := range captures(f, pattern) {
			f.Add(text)
		}
	}
	for line := range strings.Lines(strings.Join(captures(f, "*/testdata/baseline.jsonl"), "")) {
		var capture struct{ Payload json.RawMessage }
		if err := json.Unmarshal([]byte(line), &capture); err != nil {
			f.Fatal(err)
		}
		f.Add(string(capture.Payload))
	}
	env := host.Env{Home: f.TempDir(), State: f.TempDir(), Getenv: func(string) string { return "" }}
	hosts, past := dialects(f.TempDir()), filepath.Join(env.Home, "past.jsonl")
	f.Fuzz(func(t *testing.T, text string) {
		hosttest.Write(t, past, text)
		for name, d := range hosts {
			event, err := d.host.Decode(host.Request{Env: env, Payload: []byte(text)})
			if err == nil && event.Kind == host.Result && len(event.Heard) > 0 && event.Action.Kind != action.Inert { // a question dialog is inert
				t.Errorf("%s heard %+v in a result", name, event.Heard)
			}
			answer := string(d.host.Encode(event, host.Answer{Decision: action.Decision{Reason: "the reason"}, Err: err}))
			if event.Kind == host.Call && (!json.Valid([]byte(answer)) || !strings.Contains(answer, "the reason")) {
				t.Errorf("%s denies with %q", name, answer)
			}
			if replayer, ok := d.host.(host.Replayer); ok {
				for event, err := range replayer.Replay(t.Context(), env, past) {
					if err == nil && event.Session.ID == "" {
						t.Errorf("%s replays an event of no run: %+v", name, event)
					}
				}
			}
		}
	})
}
