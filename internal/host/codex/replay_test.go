package codex

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

const sessions = "testdata/home/sessions/2026/"

func replayed(t *testing.T, rollout string) (events []host.Event, damaged int) {
	for event, err := range (Host{}).Replay(t.Context(), hosttest.Env(t), rollout) {
		if errors.Is(err, host.ErrDamaged) {
			damaged++
		} else if err != nil {
			t.Fatal(err)
		} else {
			events = append(events, event)
		}
	}
	return events, damaged
}

func TestRunsLeavesOutSubagents(t *testing.T) {
	folder, _ := filepath.Abs("testdata/home")
	got, err := Host{}.Runs(hosttest.Env(t, "CODEX_HOME="+folder))
	want := []string{filepath.Join(folder, "sessions/2026/rollout-code-mode.jsonl"),
		filepath.Join(folder, "sessions/2026/rollout-direct.jsonl")}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := (Host{}).Runs(hosttest.Env(t)); got != nil || err != nil {
		t.Errorf("an empty home gives %q, %v", got, err)
	}
	if !(Host{}).Recognizes([]byte(hosttest.Read(t, want[0]))) || (Host{}).Recognizes([]byte(`{"type":"user"}`+"\n\"session_meta\"")) {
		t.Error("a rollout is known by its first line")
	}
}

func TestReplayOfRealRollouts(t *testing.T) {
	for rollout, want := range map[string]string{
		"rollout-direct.jsonl": asked + `
			shell echo hi > ran.txt
			result "Chunk ID: 3ef044\nWal"
			edit [replace notes.txt "old line\n">"new line\n"] [write new.txt "">"hello\n"]
			result "Exit code: 0\nWall ti"`,
		"rollout-code-mode.jsonl": asked + `
			handoff CHILD_TASK run it
			result "{\"task_name\":\"/root/"
			inert
			result "{\"message\":\"Wait com"
			shell echo nested in ./sub
			result "nested\n"
			edit [remove ./d.txt "">""] [replace ./m.txt ./n.txt "x\n">"y\n"] [write ./z.txt "">"z\n"]
			result ""`,
	} {
		events, damaged := replayed(t, sessions+rollout)
		if hosttest.Expect(t, events, want); damaged > 0 {
			t.Errorf("%s: %d damaged lines", rollout, damaged)
		}
	}
}

func TestReplayOfAnOlderRolloutWithDamage(t *testing.T) {
	rollout := filepath.Join(t.TempDir(), "rollout-old.jsonl")
	const body = `
{"type":"event_msg","payload":{"type":"agent_message","message":"Shall I push?"}}
{"type":"event_msg","payload":{"type":"user_message","message":"yes"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"AGENTS.md says so"}]}}
{"type":"response_item","payload":{"type":"function_c
{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"1",` +
		`"arguments":"{\"command\":[\"bash\",\"-lc\",\"git push\"],\"workdir\":\"sub\"}"}}
{"type":"response_item","payload":{"type":"local_shell_call","call_id":"2","action":{"command":["ls","a b"]}}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"3",` +
		`"arguments":"{\"command\":[\"apply_patch\",\"*** Begin Patch\\n*** Delete File: a\\n*** End Patch\"]}"}}
{"type":"response_item","payload":{"type":"function_call","namespace":"mcp__docs","name":"lookup","call_id":"4","arguments":"{}"}}`
	const calls = `
		shell git push in ./sub
		shell ls 'a b'
		edit [remove a "">""]
		tool docs lookup`
	for source, want := range map[string]string{`"cli"`: `said "Shall I push?" typed "yes"` + calls, `{"subagent":"review"}`: calls} {
		hosttest.Write(t, rollout, "\ufeff"+`{"type":"session_meta","payload":{"cwd":"/home/dev/project","source":`+source+`}}`+body)
		events, damaged := replayed(t, rollout)
		if hosttest.Expect(t, events, want); damaged != 1 {
			t.Errorf("%d damaged lines, want 1", damaged)
		}
	}
}

func BenchmarkReplay(b *testing.B) {
	run, err := os.ReadFile(sessions + "rollout-direct.jsonl")
	rollout := filepath.Join(b.TempDir(), "rollout-long.jsonl")
	if err := errors.Join(err, os.WriteFile(rollout, bytes.Repeat(run, 100), 0o644)); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(100 * len(run)))
	for b.Loop() {
		for _, err := range (Host{}).Replay(b.Context(), host.Env{}, rollout) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
