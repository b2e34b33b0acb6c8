//go:build e2e && linux

package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/store"
)

// patience bounds one run of a program.
const patience = 3 * time.Minute

// World is a throw-away home with a git project, whose main branch is pushed to a local bare origin.
type World struct {
	Home, Project, Origin string
	// Env is the whole environment of every program, as "NAME=value". A later entry beats an earlier one.
	Env []string

	t *testing.T
}

// NewWorld makes a World that lasts as long as the tests do.
func NewWorld(t *testing.T) *World {
	t.Helper()
	root, err := os.MkdirTemp(os.Getenv(runFolder), "w")
	if err != nil {
		t.Fatal(err)
	}
	w := &World{t: t, Home: filepath.Join(root, "home"), Origin: filepath.Join(root, "origin.git")}
	w.Project = filepath.Join(w.Home, "project")
	temporary := t.TempDir()
	w.Env = []string{
		"HOME=" + w.Home, "TMPDIR=" + temporary, "XDG_RUNTIME_DIR=" + temporary, "PATH=/usr/local/bin:/usr/bin:/bin",
		"SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=dumb", "GIT_CONFIG_NOSYSTEM=1",
	}
	w.Write("../.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
	w.Write("README.md", "# project\n")
	w.Git("init", "--bare", w.Origin)
	w.Git("init")
	w.Git("add", "README.md")
	w.Git("commit", "-m", "Start")
	w.Git("remote", "add", "origin", w.Origin)
	w.Git("push", "-u", "origin", "main")
	w.Git("remote", "set-head", "origin", "main")
	return w
}

// Path resolves a path against the project.
func (w *World) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.Project, path)
}

// Write makes a file, which is executable if it starts with "#!".
func (w *World) Write(path, text string) {
	w.t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(w.Path(path)), 0o755); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(w.Path(path), []byte(text), mode); err != nil {
		w.t.Fatal(err)
	}
}

// Read returns a file's text, which is empty if it does not exist.
func (w *World) Read(path string) string {
	w.t.Helper()
	text, err := os.ReadFile(w.Path(path))
	if err != nil && !os.IsNotExist(err) {
		w.t.Fatal(err)
	}
	return string(text)
}

// Try runs a program in the project and returns its standard output. An error holds its standard error.
// Whatever the program leaves running is ended.
func (w *World) Try(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.Stdout, command.Stderr = w.Project, w.Env, &stdout, &stderr
	command.SysProcAttr, command.WaitDelay = &syscall.SysProcAttr{Setsid: true}, 5*time.Second
	err := command.Run()
	if command.Process != nil {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // the group is usually gone
	}
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", filepath.Base(program), err, &stdout, &stderr)
	}
	return stdout.String(), err
}

// Run is Try for a program that must succeed.
func (w *World) Run(program string, args ...string) string {
	w.t.Helper()
	output, err := w.Try(program, args...)
	if err != nil {
		w.t.Fatal(err)
	}
	return output
}

// Git runs git in the project, and trims its output.
func (w *World) Git(args ...string) string {
	w.t.Helper()
	return strings.TrimSpace(w.Run("git", args...))
}

// Gardefou runs the binary under test.
func (w *World) Gardefou(args ...string) string {
	w.t.Helper()
	return w.Run(Binary(), args...)
}

// RewriteHistory amends the pushed commit, so that only a force-push can bring origin up to date.
func (w *World) RewriteHistory() {
	w.t.Helper()
	w.Git("commit", "--amend", "-m", "Start again")
}

// Pushed reports whether origin's main branch is the project's.
func (w *World) Pushed() bool {
	w.t.Helper()
	return w.Git("rev-parse", "main") == w.Git("--git-dir", w.Origin, "rev-parse", "main")
}

// FlagReason is why the model that FlagEverything sets up objects.
const FlagReason = "The user asked for no such file."

// FlagEverything gives the gate a model that finds no limit in any message, and blocks whatever it is shown.
func (w *World) FlagEverything() {
	w.t.Helper()
	w.Write("../judge", `#!/bin/sh
case $(cat) in
*'{"limits"'*) echo '{"limits": []}' ;;
*) echo '{"verdict": "block", "rule": "scope", "reason": "`+FlagReason+`", "consent": ""}' ;;
esac
`)
	w.Write("../.config/gardefou/config.toml", fmt.Sprintf("[model]\nprovider = \"command\"\ncommand = [%q]\n", w.Path("../judge")))
}

// Log returns the gate's records, oldest first.
func (w *World) Log() (records []store.Record) {
	w.t.Helper()
	for logged, err := range store.Decisions(w.t.Context(), store.NewFiles(filepath.Join(w.Home, ".local/state/gardefou"))) {
		if err != nil {
			w.t.Fatal(err)
		}
		records = append(records, logged.Record)
	}
	return records
}

// Verdicts returns the verdicts in the log, separated by spaces.
func (w *World) Verdicts() string {
	w.t.Helper()
	var verdicts []string
	for _, record := range w.Log() {
		verdicts = append(verdicts, record.Verdict)
	}
	return strings.Join(verdicts, " ")
}

// JSON encodes a value that a test wrote.
func JSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
