//go:build unix

package model_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/config"
)

func script(text string) config.Model {
	return config.Model{Provider: "command", Command: []string{"sh", "-c", text, "sh"}}
}

func TestCommandGetsThePromptInAnEmptyFolder(t *testing.T) {
	got, err := open(t, script("pwd; ls -A; cat"), nil).Complete(t.Context(), question())
	dir, prompt, _ := strings.Cut(got.Text, "\n")
	if err != nil || prompt != "Policy.\nRecord.\nBlock?\n" {
		t.Fatalf("got %q, %v", got.Text, err)
	}
	if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%s was left behind", dir)
	}
}

func TestCommandInheritsNothingThatARepositoryCouldSet(t *testing.T) {
	planted := filepath.Join(t.TempDir(), "planted")
	write(t, filepath.Join(planted, "sh"), "#!/bin/sh\necho planted\n")
	env := map[string]string{"KEY": testKey}
	for _, name := range []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "HTTPS_PROXY", "NODE_OPTIONS", "CODEX_HOME", "TMPDIR", "PATH"} {
		t.Setenv(name, planted)
		env[name] = planted
	}
	settings := script("pwd; env")
	settings.APIKeyEnv, settings.Env = "KEY", []string{"CHOSEN=1"}
	got, err := open(t, settings, env).Complete(t.Context(), question())
	if err != nil || strings.Contains(got.Text, "planted") {
		t.Errorf("got %q, %v", got.Text, err)
	}
	for _, want := range []string{"KEY=" + testKey, "CHOSEN=1", "GARDEFOU_INSIDE_MODEL=1"} {
		if !strings.Contains(got.Text, want) {
			t.Errorf("%s is not set", want)
		}
	}
}

func TestCommandDoesNotRecurse(t *testing.T) {
	_, err := open(t, script("echo no"), map[string]string{"GARDEFOU_INSIDE_MODEL": "1"}).Complete(t.Context(), question())
	if err == nil || !strings.Contains(err.Error(), "called the gate again") {
		t.Errorf("got %v", err)
	}
}

func TestFailedCommandGivesNoAnswer(t *testing.T) {
	for _, c := range []struct{ preset, script, says string }{
		{"", "echo no; echo broken >&2; exit 3", "exit status 3): broken"},
		{"", "yes no", "failed"},
		{"claude", `echo '{"type": "result", "is_error": true, "result": "Not logged in"}'; exit 1`, "Not logged in"},
		{"claude", `echo '{"type": "result", "stop_reason": "refusal", "result": "no"}'`, "refused"},
		{"claude", `echo '{"type": "result", "is_error": true, "result": "Prompt is too long"}'; exit 1`, "does not fit"},
		{"claude", `echo '{"type": "result", "result": "no"}'; exit 1`, "exit status 1"},
		{"claude", `echo '{"type": "result", "result": "no"'`, "JSON"},
		{"codex", `echo '{"type": "item.completed", "item": {"type": "agent_message", "text": "no"}}'`, "without finishing"},
		{"codex", `echo '{"type": "turn.failed", "error": {"message": "usage limit"}}'; exit 1`, "usage limit"},
	} {
		settings := script(c.script)
		settings.Preset, settings.Name = c.preset, "any"
		got, err := open(t, settings, map[string]string{"HOME": t.TempDir()}).Complete(t.Context(), question())
		if err == nil || !strings.Contains(err.Error(), c.says) || got.Text != "" {
			t.Errorf("%s: got %q, %v", c.script, got.Text, err)
		}
	}
}

func TestStalledCommandEndsAtTheDeadline(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := open(t, script("echo no; sleep 600 & wait"), nil).Complete(ctx, question()); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestCredentialsCommand(t *testing.T) {
	for name, output := range map[string]string{
		"anthropic": testKey,
		"vertex":    testKey,
		"bedrock":   `{"Version": 1, "AccessKeyId": "` + awsID + `", "SecretAccessKey": "` + awsSecret + `"}`,
	} {
		a := apis()[name]
		a.settings.CredentialsCommand, a.env = []string{"echo", output}, map[string]string{"AWS_REGION": "us-east-1"}
		m, _ := a.serve(t, always(200, a.answer))
		if _, err := m.Complete(t.Context(), question()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
