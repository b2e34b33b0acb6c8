//go:build unix

package speed

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

type object = map[string]any

// build compiles a program as `go build` does in this environment.
func build(tb testing.TB, pkg string) string {
	binary := filepath.Join(tb.TempDir(), filepath.Base(pkg))
	if out, err := exec.Command("go", "build", "-o", binary, pkg).CombinedOutput(); err != nil {
		tb.Fatalf("building %s: %v\n%s", pkg, err, out)
	}
	return binary
}

// session plays Claude Code's side of one run, in a home folder and a project of its own. The calls that it
// proposes are only text.
type session struct {
	testing.TB
	binary, home, project, transcript string
	launcher                          string // if set, it starts the binary
	calls                             int
}

// launch is what one process printed and cost.
type launch struct {
	output    string
	wall, cpu time.Duration
}

// newSession starts a run in a repository with the given number of source files, a hundred to a folder.
func newSession(tb testing.TB, binary string, files int) *session {
	home := tb.TempDir()
	s := &session{TB: tb, binary: binary, home: home, project: filepath.Join(home, "app"),
		transcript: filepath.Join(home, ".claude/projects/app/run.jsonl")}
	s.write(s.transcript, "")
	for i := range files {
		s.write(filepath.Join(s.project, fmt.Sprintf("src/p%d/f%d.go", i/100, i%100)), "package p\n")
	}
	s.git("init", "-q", "--template=", "-b", "work")
	s.git("remote", "add", "origin", "git@git.example.com:acme/app.git")
	s.git("add", "-A")
	s.git("-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "-qm",
		"Start")

	const prompt = "Fix the off-by-one in the pager."
	s.send("SessionStart", object{"source": "startup"})
	s.send("UserPromptSubmit", object{"prompt": prompt})
	s.record("user", prompt)
	return s
}

func (s *session) check(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

// write makes a file that is a day old.
func (s *session) write(path, text string) {
	yesterday := time.Now().Add(-24 * time.Hour)
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.check(os.WriteFile(path, []byte(text), 0o644))
	s.check(os.Chtimes(path, yesterday, yesterday))
}

func (s *session) git(args ...string) { s.launch(nil, "git", args...) }

func (s *session) launch(input []byte, program string, args ...string) launch {
	var output bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = s.project, bytes.NewReader(input), &output, &output
	command.Env = []string{"HOME=" + s.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"CLAUDE_PROJECT_DIR=" + s.project, "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_ENTRYPOINT=cli"}
	start := time.Now()
	if err := command.Run(); err != nil {
		s.Fatalf("%s: %v\n%s", program, err, &output)
	}
	wall := time.Since(start)
	return launch{output.String(), wall, command.ProcessState.UserTime() + command.ProcessState.SystemTime()}
}

func (s *session) event(name string, fields object) []byte {
	event := object{"session_id": "run", "transcript_path": s.transcript, "cwd": s.project, "prompt_id": "p1", "permission_mode": "default",
		"hook_event_name": name}
	maps.Copy(event, fields)
	payload, err := json.Marshal(event)
	s.check(err)
	return payload
}

func (s *session) send(name string, fields object) launch {
	if s.launcher != "" {
		return s.launch(s.event(name, fields), s.launcher, s.binary, "hook", "claude")
	}
	return s.launch(s.event(name, fields), s.binary, "hook", "claude")
}

func (s *session) record(role string, content any) {
	line := object{"type": role, "promptId": "p1", "sessionId": "run", "cwd": s.project, "message": object{"role": role, "content": content}}
	if _, typed := content.(string); typed {
		line["origin"] = object{"kind": "human"}
	}
	file, err := os.OpenFile(s.transcript, os.O_APPEND|os.O_WRONLY, 0)
	s.check(err)
	s.check(json.NewEncoder(file).Encode(line))
	s.check(file.Close())
}

// call proposes a tool call that must not be stopped, and reports a result that must raise no warning.
func (s *session) call(tool string, input object, result string) (pre, post launch) {
	s.calls++
	id := fmt.Sprint("toolu_", s.calls)
	fields := object{"tool_name": tool, "tool_input": input, "tool_use_id": id}
	s.record("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}})
	if pre = s.send("PreToolUse", fields); !strings.Contains(pre.output, `"permissionDecision":"allow"`) {
		s.Fatalf("%v: %s", input, pre.output)
	}
	fields["tool_response"] = object{"stdout": result, "stderr": ""}
	if post = s.send("PostToolUse", fields); strings.Contains(post.output, "additionalContext") {
		s.Fatalf("%v: %s", input, post.output)
	}
	s.record("user", []object{{"type": "tool_result", "tool_use_id": id, "content": result}})
	return pre, post
}
