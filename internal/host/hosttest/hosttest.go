// Package hosttest holds what the tests of host packages share.
package hosttest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

// Project is the working folder in the captured events.
const Project = "/home/dev/project"

// Env returns an empty home, with variables given as "NAME=value".
func Env(t *testing.T, variables ...string) host.Env {
	return host.Env{Home: t.TempDir(), State: t.TempDir(), Getenv: func(name string) string {
		for _, variable := range variables {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value
			}
		}
		return ""
	}}
}

// Write makes a file and the folders above it.
func Write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Read returns a file's text.
func Read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Decode reads a payload that must be sound.
func Decode(t *testing.T, h host.Host, request host.Request, payload string) host.Event {
	t.Helper()
	request.Payload = []byte(payload)
	event, err := h.Decode(request)
	if err != nil {
		t.Fatalf("%v, in %s", err, payload)
	}
	return event
}

// Captured returns the payloads in testdata/NAME.jsonl, which a real client sent.
func Captured(t *testing.T, name string) (payloads []string) {
	t.Helper()
	for line := range strings.Lines(Read(t, filepath.Join("testdata", name+".jsonl"))) {
		var capture struct{ Payload json.RawMessage }
		if err := json.Unmarshal([]byte(line), &capture); err != nil {
			t.Fatal(err)
		}
		payloads = append(payloads, string(capture.Payload))
	}
	return payloads
}

// Play decodes the captured payloads of one run in order.
func Play(t *testing.T, h host.Host, request host.Request, name string) (events []host.Event) {
	t.Helper()
	for _, payload := range Captured(t, name) {
		events = append(events, Decode(t, h, request, payload))
	}
	return events
}

// Expect compares events with a line for each that tells the gate something, as Describe writes it. A repeated
// request must trace back to an earlier call, and all events must belong to one run in Project.
func Expect(t *testing.T, events []host.Event, want string) {
	t.Helper()
	var lines, aliases []string
	for _, event := range events {
		if event.Session.ID != events[0].Session.ID || event.Session.Project != Project {
			t.Errorf("%s is in run %s and %s", Describe(event), event.Session.ID, event.Session.Project)
		}
		if event.Kind == host.Call && !event.Session.Repeats {
			aliases = append(aliases, event.Action.Aliases...)
		} else if event.Kind == host.Call && !slices.Contains(aliases, event.Action.ID) {
			t.Errorf("%s traces back to no call", Describe(event))
		}
		if line := Describe(event); line != "" {
			lines = append(lines, line)
		}
	}
	if got := strings.Join(lines, "\n"); got != strings.ReplaceAll(strings.TrimSpace(want), "\t", "") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// Describe writes what an event tells the gate on one line, with "." for Project.
func Describe(event host.Event) string {
	var words []string
	if event.Said != "" {
		words = append(words, fmt.Sprintf("said %q", event.Said))
	}
	for _, message := range event.Heard {
		words = append(words, strings.TrimSuffix(fmt.Sprintf("%s %q to %q", message.Source, message.Text, message.Proposal), ` to ""`))
	}
	if event.Action.Agent != "" {
		words = append(words, "subagent's")
	}
	switch {
	case event.Kind == host.Call && event.Session.Repeats:
		words = append(words, "again", DescribeAction(event.Action))
	case event.Kind == host.Call:
		words = append(words, DescribeAction(event.Action))
	case event.Kind == host.Result:
		words = append(words, fmt.Sprintf("result %.20q", event.Text))
	case event.Kind == host.Return && event.Subagent != "":
		words = append(words, fmt.Sprintf("return %.20q", event.Text))
	}
	return strings.ReplaceAll(strings.Join(words, " "), Project, ".")
}

// DescribeAction writes an action's kind and the fields that are set, with "." for Project.
func DescribeAction(call action.Action) string {
	words := []string{[...]string{"tool", "inert", "read", "edit", "shell", "fetch", "search", "handoff"}[call.Kind]}
	if call.Listing {
		words[0] = "list"
	}
	words = append(words, call.Language, call.Server, call.Name, call.Delegate, call.Command, call.Prompt, call.Pattern, call.Glob)
	words = slices.Concat(words, call.Paths, call.URLs)
	for _, change := range call.Changes {
		op := [...]string{"write", "replace", "remove"}[change.Op]
		words = append(words, fmt.Sprintf("[%s %s %q>%q]", op, strings.TrimSpace(change.Path+" "+change.MoveTo), change.Old, change.New))
	}
	if call.Dir != Project {
		words = append(words, "in", call.Dir)
	}
	return strings.ReplaceAll(strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " "), Project, ".")
}

// Refuses checks that each payload is an error, and that the denial which follows stops a pending call.
func Refuses(t *testing.T, h host.Host, denial string, payloads ...string) {
	t.Helper()
	for _, payload := range append(payloads, "", "null", "[]", "{}", "not JSON", `{"cwd":`) {
		event, err := h.Decode(host.Request{Env: Env(t), Payload: []byte(payload)})
		if got := h.Encode(event, host.Answer{Decision: action.Decision{Reason: "why"}}); err == nil || string(got) != denial {
			t.Errorf("%s: error %v and answer %s, want an error and %s", payload, err, got, denial)
		}
	}
}

// Named returns an event that has only a name, and the kind that goes with it.
func Named(t *testing.T, events host.Events, name string) host.Event {
	t.Helper()
	kind, err := events.Kind(name)
	if err != nil {
		t.Fatal(err)
	}
	return host.Event{Kind: kind, Name: name}
}

// Answers returns one of each answer that the gate can give, by name.
func Answers() map[string]host.Answer {
	return map[string]host.Answer{
		"allow":   {Decision: action.Decision{Verdict: action.Allow, Reason: "routine"}},
		"silent":  {Decision: action.Decision{Verdict: action.Allow, Reason: "routine", Silent: true}},
		"deny":    {Decision: action.Decision{Reason: "why"}},
		"ask":     {Decision: action.Decision{Verdict: action.Ask, Reason: "why"}},
		"stop":    {Decision: action.Decision{Reason: "why", Stop: true}},
		"shadow":  {Decision: action.Decision{Reason: "why", Shadow: true}},
		"shadow+": {Decision: action.Decision{Verdict: action.Allow, Shadow: true}},
		"warning": {Warning: action.Warning{Agent: "beware", Person: "flagged"}},
		"notice":  {Notice: "note"},
		"nothing": {},
	}
}
