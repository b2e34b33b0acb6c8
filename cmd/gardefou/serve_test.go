//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// served is a running "gardefou serve", with a home of its own.
type served struct {
	testing.TB
	home, url, token string
	pid              int
}

func startServing(t testing.TB, token string, args ...string) served {
	s := served{TB: t, home: t.TempDir(), token: token}
	command := exec.Command("gardefou", append([]string{"serve", "--listen=127.0.0.1:0"}, args...)...)
	command.Env = []string{"HOME=" + s.home}
	output, err := command.StderrPipe()
	if err := errors.Join(err, command.Start()); err != nil {
		t.Fatal(err)
	}
	s.pid = command.Process.Pid
	t.Cleanup(func() {
		if err := errors.Join(command.Process.Signal(os.Interrupt), command.Wait()); err != nil {
			t.Errorf("after an interrupt: %v", err)
		}
	})
	lines := bufio.NewScanner(output)
	after := func(marker string) string {
		lines.Scan()
		_, rest, found := strings.Cut(lines.Text(), marker)
		if !found {
			t.Fatalf("serve said %q", lines.Text())
		}
		return rest
	}
	if s.url = after("listening on "); token == "" {
		s.token = after("GARDEFOU_TOKEN=")
	}
	return s
}

// expect asks about a command in a run of its own, and returns the answer.
func (s served) expect(project, command, want string) string {
	s.Helper()
	event, _ := json.Marshal(map[string]any{"version": 1, "event": "decide", "run": project + command, "project": project,
		"presence": "chat", "call": map[string]any{"tool": "Bash", "input": map[string]string{"command": command}}})
	request, _ := http.NewRequest("POST", s.url+"/v1/events", strings.NewReader(string(event)))
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if !strings.Contains(string(answer), want) {
		s.Errorf("%s: got %s want %s", command, answer, want)
	}
	return string(answer)
}

func saveServed(t *testing.T, path, text string) string {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

const servedAllow, servedDeny = `"verdict":"allow"`, `"verdict":"deny"`

func TestServeReadsOnlyUnderItsRoots(t *testing.T) {
	inside, outside := t.TempDir(), t.TempDir()
	for _, project := range []string{inside, outside} {
		saveServed(t, filepath.Join(project, "hello.sh"), "#!/bin/sh\necho hello\n")
		saveServed(t, filepath.Join(project, ".gardefou.toml"), "[rules]\ndeny = ['Bash(pwd)']\n")
	}
	private := saveServed(t, filepath.Join(outside, "private"), "unseen_words = 1\n")
	linked := filepath.Join(inside, "linked")
	if err := errors.Join(os.Mkdir(linked, 0o700), os.Symlink(private, filepath.Join(linked, ".gardefou.toml")),
		os.Symlink(private, filepath.Join(inside, "link.sh")), os.Symlink(outside, filepath.Join(inside, "away"))); err != nil {
		t.Fatal(err)
	}
	s := startServing(t, "", "--root", inside)

	s.expect(inside, "sh hello.sh", servedAllow)
	s.expect(inside, "rm missing.txt", servedAllow)
	s.expect(inside, "pwd", servedDeny)
	for _, project := range []string{outside, filepath.Join(inside, "away")} {
		s.expect(project, "sh hello.sh", servedDeny)
		s.expect(project, "make tidy", servedDeny)
		s.expect(project, "rm missing.txt", servedDeny)
		s.expect(project, "pwd", servedAllow)
	}
	answers := s.expect(linked, "ls", `"step":"fault"`) + s.expect(inside, "sh link.sh", servedDeny)
	if strings.Contains(answers, "unseen_words") {
		t.Errorf("a link led outside: %s", answers)
	}
}

func TestServeFollowsItsConfigurationAndPause(t *testing.T) {
	project := t.TempDir()
	s := startServing(t, "open-sesame", "--root", project, "--token-file",
		saveServed(t, filepath.Join(t.TempDir(), "token"), "\ufeffopen-sesame\r\n"))
	s.expect(project, "date", servedAllow)

	settings := filepath.Join(s.home, ".config", "gardefou", "config.toml")
	saveServed(t, settings, "[rules\n")
	s.expect(project, "date", `"step":"fault"`)
	saveServed(t, settings, "[rules]\ndeny = ['Bash(date)']\n")
	s.expect(project, "date", `"verdict":"deny","step":"rule"`)

	if output, err := exec.Command("gardefou", "pause", "--home", s.home).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	s.expect(project, "mkdir build", `"verdict":"deny","step":"pause"`)
}
