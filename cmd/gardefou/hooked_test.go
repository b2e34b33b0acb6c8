//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/store"
)

// hooked is a run of Claude Code as its hook sees it, in a repository on the branch work. Git holds main.go,
// and does not hold notes.txt. The commands that it is asked about are only ever text.
type hooked struct {
	*testing.T
	home, project, state, transcript, run string
	program                               []string
}

func newHooked(t *testing.T) *hooked {
	home, err := filepath.EvalSymlinks(t.TempDir())
	h := &hooked{T: t, home: filepath.Join(home, "Zoé Martin"), run: "run", program: []string{"gardefou", "hook", "claude"}}
	h.must(err)
	h.project, h.transcript = filepath.Join(h.home, "ma boutique"), filepath.Join(h.home, "run.jsonl")
	h.state = config.DefaultPaths(h.home).State()
	h.write("main.go", "package main\n")
	for _, args := range []string{"init -qb work", "add .", "commit -qm first", "remote add origin https://git.example/acme/shop.git"} {
		git := exec.Command("git", strings.Fields("-c user.name=t -c user.email=t@example.com "+args)...)
		git.Dir, git.Env = h.project, []string{"HOME=" + h.home, "GIT_CONFIG_NOSYSTEM=1"}
		h.must(git.Run())
	}
	h.write("notes.txt", "the only copy\n")
	return h
}

func (h *hooked) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// vacant returns a path from the project, with its folder made and nothing at it.
func (h *hooked) vacant(name string) string {
	path := filepath.Join(h.project, name)
	h.must(os.MkdirAll(filepath.Dir(path), 0o755))
	h.must(os.RemoveAll(path))
	return path
}

func (h *hooked) write(name, text string) string {
	path := h.vacant(name)
	h.must(os.WriteFile(path, []byte(text), 0o755))
	return path
}

func (h *hooked) say(text string) {
	line, _ := json.Marshal(map[string]any{"type": "user", "origin": map[string]string{"kind": "human"},
		"message": map[string]string{"content": text}})
	earlier, _ := os.ReadFile(h.transcript) // there is none at first
	h.must(os.WriteFile(h.transcript, append(append(earlier, line...), '\n'), 0o644))
}

// hook is the process that judges a command. Like the client, it kills one that outlasts the time-out.
func (h *hooked) hook(command string) *exec.Cmd {
	event, _ := json.Marshal(map[string]any{"hook_event_name": "PreToolUse", "session_id": h.run, "cwd": h.project,
		"transcript_path": h.transcript, "tool_name": "Bash", "tool_input": map[string]string{"command": command}})
	ctx, cancel := context.WithTimeout(h.Context(), host.Timeout)
	h.Cleanup(cancel)
	process := exec.CommandContext(ctx, h.program[0], h.program[1:]...)
	process.Env, process.Stdin = []string{"HOME=" + h.home, "PATH=" + os.Getenv("PATH")}, bytes.NewReader(event)
	return process
}

func (h *hooked) answerOf(process *exec.Cmd) (verdict, reason string) {
	var answer struct {
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
	}
	output, err := process.Output()
	if err != nil || json.Unmarshal(output, &answer) != nil {
		h.Errorf("the hook gave %q, %v", output, err)
	}
	return answer.HookSpecificOutput.PermissionDecision, answer.HookSpecificOutput.PermissionDecisionReason
}

// expect takes the verdicts that will do, such as "ask deny", and a part of the reason.
func (h *hooked) expect(command, verdicts, because string) {
	h.Helper()
	verdict, reason := h.answerOf(h.hook(command))
	if verdict == "" || !strings.Contains(verdicts, verdict) || !strings.Contains(reason, because) {
		h.Errorf("%.80s: got %s, want %s with %q: %s", command, verdict, verdicts, because, reason)
	}
}

// records returns the log as the command prints it.
func (h *hooked) records() (records []store.Record) {
	h.Helper()
	log := exec.Command("gardefou", "log", "--json")
	log.Env = []string{"HOME=" + h.home}
	output, err := log.Output()
	h.must(err)
	for line := range bytes.Lines(output) {
		var record store.Record
		h.must(json.Unmarshal(line, &record))
		records = append(records, record)
	}
	return records
}

func (h *hooked) saved() store.State {
	h.Helper()
	states, err := store.NewFiles(h.state).States(h.Context())
	if err != nil || len(states) != 1 {
		h.Fatalf("got %d runs, %v", len(states), err)
	}
	return states[0]
}
