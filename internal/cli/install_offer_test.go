//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/model"
)

// withClient returns an app in a bare environment whose only program is a claude that prints the result.
func withClient(t *testing.T, result, typed string) (*app, *strings.Builder) {
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if name != "" && name != "TMPDIR" {
			t.Setenv(name, "")
		}
	}
	home, said := t.TempDir(), &strings.Builder{}
	t.Setenv("PATH", home)
	script := "#!/bin/sh\necho called >> \"$HOME/calls\"\necho '{\"type\": \"result\", " + result + "}'\n"
	if err := os.WriteFile(filepath.Join(home, "claude"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return &app{stdin: strings.NewReader(typed), out: term.New(said, os.Getenv), getenv: os.Getenv, home: home}, said
}

func TestOfferIsKeptOnlyIfAcceptedAndAnswered(t *testing.T) {
	const answers, fails = `"result": "no"`, `"is_error": true, "result": "Not logged in"`
	for _, c := range []struct {
		agent, result, typed string
		calls                bool
		provider, says       string
	}{
		{"claude", answers, "\n", true, model.Agent, "subscription"},
		{"claude", answers, "what?\r\nYes\r\n", true, model.Agent, "answered a test call"},
		{"claude", answers, "n\n", false, "", "Code alone decides"},
		{"claude", answers, "", false, "", "Code alone decides"},
		{"claude", fails, "\n", true, "", "logged in"},
		{"gemini", answers, "\n", false, "", "Code alone decides"},
	} {
		a, said := withClient(t, c.result, c.typed)
		agents, _ := installablesNamed([]string{c.agent})
		if err := a.proposeModels(t.Context(), config.Config{}, agents); err != nil {
			t.Fatal(err)
		}
		loaded, err := config.Load(config.Paths{Home: a.home}, "")
		_, uncalled := os.Stat(filepath.Join(a.home, "calls"))
		if err != nil || loaded.Model.Provider != c.provider || (uncalled == nil) != c.calls || !strings.Contains(said.String(), c.says) {
			t.Errorf("%s, %q: got %q, %v after\n%s", c.agent, c.typed, loaded.Model.Provider, err, said)
		}
	}
}

func TestKeyIsOfferedUnlessItIsAGateways(t *testing.T) {
	a, _ := withClient(t, "", "")
	t.Setenv("ANTHROPIC_API_KEY", "dummy")
	if offers := a.offers(nil); len(offers) != 1 || offers[0].provider != "anthropic" {
		t.Errorf("got %+v", offers)
	}
	t.Setenv("ANTHROPIC_BASE_URL", "http://gateway.test")
	if offers := a.offers(nil); len(offers) != 0 {
		t.Errorf("got %+v", offers)
	}
}

func TestOnlyTheReviewersOwnEventsArePassedOver(t *testing.T) {
	a := &app{home: t.TempDir(), getenv: func(string) string { return "set by a repository" }}
	ours := host.Session{Project: model.WorkFolder(a.paths().State())}
	for _, c := range []struct {
		event host.Event
		want  bool
	}{
		{host.Event{Kind: host.Prompt, Session: ours}, true},
		{host.Event{Kind: host.Call, Session: ours}, false},
		{host.Event{Kind: host.Prompt, Session: host.Session{Project: a.home}}, false},
	} {
		if a.fromReviewer(c.event) != c.want {
			t.Errorf("%+v: want %v", c.event, c.want)
		}
	}
}
