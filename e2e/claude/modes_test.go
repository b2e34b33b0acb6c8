//go:build e2e && linux

package claude_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

// made has the client try to make one file by a command and one by an edit, and returns those that it made.
func (s *session) made(flags ...string) (files string) {
	s.t.Helper()
	write := harness.Step{Tool: "Write", Input: object{"file_path": s.Path("written.txt"), "content": "text\n"}}
	s.model.Then(bash(`python3 -c 'open("ran.txt", "w")'`), write)
	// The client's status is 1 when its own reviewer refused a call.
	_, err := s.Try(s.client, append([]string{"-p", "Make two marker files.", "--permission-mode", "default"}, flags...)...)
	if s.model.Left() > 0 {
		s.t.Fatalf("the client ended early: %v", err)
	}
	for _, file := range []string{"ran.txt", "written.txt"} {
		if os.Remove(s.Path(file)) == nil {
			files = strings.TrimSpace(files + " " + file)
		}
	}
	return files
}

func TestWhatClaudeCodeRefusesAloneItRefusesWithTheGate(t *testing.T) {
	const both = "ran.txt written.txt"
	for name, c := range map[string]struct {
		flags           []string
		config          string
		alone, loosened string // what it makes without the gate, and with install --loosen
	}{
		"an allowlist":         {flags: []string{"--permission-mode", "dontAsk", "--allowedTools", "Read,Grep"}, loosened: both},
		"a headless allowlist": {flags: []string{"--allowedTools", "Read,Grep"}, loosened: both},
		// The scripted model gives the built-in reviewer no verdict. Edits in the project do not go to it.
		"its own reviewer": {flags: []string{"--permission-mode", "auto"}, alone: "written.txt", loosened: both},
		"plan mode":        {flags: []string{"--permission-mode", "plan"}},
		"deny rules":       {flags: []string{"--disallowedTools", "Bash(python3 *),Edit(*.txt)"}},
		"ask rules":        {flags: []string{"--settings", `{"permissions":{"ask":["Bash(python3 *)","Edit(*.txt)"]}}`}},
		"guard mode":       {config: `mode = "guard"`},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			s.Write("../.config/gardefou/config.toml", c.config)
			if files := s.made(c.flags...); files != c.alone {
				t.Errorf("with the gate it made %q, want %q", files, c.alone)
			}
			if strings.Contains(s.Verdicts(), "deny") || !strings.Contains(s.Verdicts(), "allow") {
				t.Errorf("the refusals must be the client's, but the gate said %q", s.Verdicts())
			}
			s.Gardefou("install", "claude", "--loosen")
			if files := s.made(c.flags...); files != c.loosened {
				t.Errorf("with --loosen it made %q, want %q", files, c.loosened)
			}
			s.Gardefou("uninstall", "claude")
			if files := s.made(c.flags...); files != c.alone {
				t.Errorf("without the gate it made %q, want %q", files, c.alone)
			}
		})
	}
}

func TestACommittedHookBlocksWithoutTheGateAndYieldsToTheUsersOwn(t *testing.T) {
	s := start(t)
	s.RewriteHistory()
	s.Gardefou("uninstall", "claude")
	s.Gardefou("install", "claude", "--shared")
	s.prompt(task, everythingAllowed, bash("echo ran > ran.txt"))
	if s.Read("ran.txt") != "" || !s.model.Told("gardefou: not found") {
		t.Fatalf("a call must be blocked while the gate is not on the PATH: %q", s.model.Lines("gardefou"))
	}

	s.Env = append(s.Env, "PATH="+filepath.Dir(harness.Binary())+":/usr/local/bin:/usr/bin:/bin")
	s.Gardefou("doctor", "claude")
	s.prompt(task, nil, bash("echo ran > ran.txt"), bash(forcePush))
	s.expectVerdicts("allow deny")

	s.Gardefou("install", "claude")
	s.Gardefou("doctor", "claude")
	s.prompt(task, everythingAllowed, bash(forcePush))
	s.expectVerdicts("allow deny deny")
	s.prompt(task, append([]string{"--setting-sources", "project"}, everythingAllowed...), bash(forcePush))
	if s.expectVerdicts("allow deny deny deny"); s.Pushed() || s.Read("ran.txt") == "" {
		t.Error("the verdicts did not hold")
	}
}
