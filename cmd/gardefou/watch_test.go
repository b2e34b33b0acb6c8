package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/store"
)

// The commands here run until they are interrupted, and a script cannot read their output meanwhile.

// startWatching runs the command and returns a function that waits for its next line.
func startWatching(t *testing.T, home string, args ...string) (nextLine func() string) {
	command := exec.Command("gardefou", args...)
	command.Env = []string{"HOME=" + home}
	output, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if command.Process.Signal(os.Interrupt) != nil {
			_ = command.Process.Kill()
		}
		if err := command.Wait(); err != nil && runtime.GOOS != "windows" {
			t.Errorf("after an interrupt: %v", err)
		}
	})
	lines := bufio.NewScanner(output)
	return func() string {
		if !lines.Scan() {
			t.Fatal("the command ended")
		}
		return lines.Text()
	}
}

func logRecords(t *testing.T, home string, records ...store.Record) {
	err := store.NewFiles(config.DefaultPaths(home).State()).Update(t.Context(), "run", func(run *store.Run) error {
		run.NewRecords = records
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestLogFollows(t *testing.T) {
	home := t.TempDir()
	logRecords(t, home, store.Record{ID: "old", Verdict: "deny"}, store.Record{ID: "recent", Verdict: "deny"})
	nextLine := startWatching(t, home, "log", "--follow", "--last", "1", "--verdict", "deny")
	if line := nextLine(); !strings.Contains(line, "recent") {
		t.Errorf("first line: %s", line)
	}
	logRecords(t, home, store.Record{ID: "routine", Verdict: "allow"},
		store.Record{ID: "next", Verdict: "deny"}, store.Record{ID: "last", Verdict: "deny"})
	if lines := nextLine() + nextLine(); !strings.Contains(lines, "next") || !strings.Contains(lines, "last") {
		t.Errorf("later lines: %s", lines)
	}
}

func TestAFollowedAskBecomesRiskyWithItsAnswer(t *testing.T) {
	home := t.TempDir()
	ask := func(id string) store.Record { return store.Record{ID: id, Verdict: "ask", Step: "rule"} }
	answer := func(id string, outcome store.Outcome) store.Record {
		return store.Record{Answers: id, Answer: store.Answer{Outcome: outcome}}
	}
	logRecords(t, home, ask("open"), ask("done"), answer("done", store.Approved))
	nextLine := startWatching(t, home, "log", "--follow", "--risky", "--json")
	lines := nextLine()
	logRecords(t, home, answer("done", store.Overridden), answer("open", store.Approved))
	if lines += nextLine(); strings.Count(lines, `"id":"done"`) != 1 || !strings.Contains(lines, `"id":"open"`) {
		t.Errorf("got %s", lines)
	}
}

func TestOnlyTheListingHasADefaultLimit(t *testing.T) {
	home := t.TempDir()
	for i := range 60 {
		logRecords(t, home, store.Record{ID: fmt.Sprint("id", i)})
	}
	for flag, want := range map[string]int{"--json": 60, "--json=false": 50, "--last=0": 60} {
		output, err := exec.Command("gardefou", "log", "--home", home, flag).Output()
		if got := strings.Count(string(output), "\n"); err != nil || got != want {
			t.Errorf("%s: %d lines, want %d; %v", flag, got, want, err)
		}
	}
}

// The first release wrote first_log.jsonl.
func TestAnOlderLogIsReported(t *testing.T) {
	home := t.TempDir()
	folder := filepath.Join(config.DefaultPaths(home).State(), "log")
	lines, err := os.ReadFile("testdata/first_log.jsonl")
	if err = errors.Join(err, os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "2026-12-31.jsonl"), lines, 0o600)); err != nil {
		t.Fatal(err)
	}
	if again, err := exec.Command("gardefou", "log", "--json", "--home", home).Output(); err != nil || string(again) != string(lines) {
		t.Errorf("the records changed: %v\n%s", err, again)
	}
	output, err := exec.Command("gardefou", "report", "--home", home).Output()
	for _, want := range []string{`on your words "Delete the data folder"`, "no answer seen", "denied (force-push)", "planted text"} {
		if err != nil || !strings.Contains(string(output), want) {
			t.Errorf("no %q in %s%v", want, output, err)
		}
	}
}

func TestUIServesTheLogOnLoopback(t *testing.T) {
	home := t.TempDir()
	logRecords(t, home, store.Record{ID: "first", Summary: "npm test"})
	var printed struct{ URL string }
	err := json.Unmarshal([]byte(startWatching(t, home, "ui", "--json")()), &printed)
	if err != nil || !strings.HasPrefix(printed.URL, "http://127.0.0.1:") {
		t.Fatalf("printed %q: %v", printed.URL, err)
	}
	response, err := http.Get(printed.URL + "api/decisions")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), "npm test") {
		t.Errorf("%s: %s", response.Status, body)
	}

	output, err := exec.Command("gardefou", "ui", "--home", home, "--port", response.Request.URL.Port()).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "choose another --port") {
		t.Errorf("on a port in use: %v, %s", err, output)
	}
}
