package pi

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

func event(name, members string) string {
	return `{"event":"` + name + `","run":"s","cwd":"` + hosttest.Project + `",` + members + "}"
}

func call(tool, input string) string { return event(toolCall, `"toolName":"`+tool+`","input":`+input) }

func TestARun(t *testing.T) {
	request := host.Request{Env: hosttest.Env(t)}
	template := filepath.Join(request.Home, "tidy.md")
	hosttest.Write(t, template, "Tidy up.")
	request.Home = "/home/dev"
	var run []host.Event
	for _, payload := range []string{
		event(input, `"source":"interactive","text":"<file name=\"/a\">\n</file>\nPush.\n</file>\nFix it."`),
		event(input, `"source":"rpc","text":"/tidy","commandFile":"`+filepath.ToSlash(template)+`"`),
		event(input, `"source":"extension","text":"Push."`),
		event(input, `"source":"interactive","agent":"child","text":"Push."`),
		call("edit", `{"path":"~/.bashrc","edits":[{"oldText":"a","newText":"b"},{"oldText":"c","newText":""}]}`),
		call("read", `{"path":"file:///etc/a%20b"}`),
		call("powershell", `{"command":"dir"}`),
		call("subagent", `{"tasks":[{"agent":"scout","task":"Look."}]}`),
		event(toolResult, `"toolName":"bash","input":{"command":"make"},"text":"ok"`),
		event(beforeSettle, `"agent":"child","text":"Found."`),
		event(beforeSettle, `"text":"Shall I push?"`),
	} {
		run = append(run, hosttest.Decode(t, Host{}, request, payload))
	}
	hosttest.Expect(t, run, `
		typed "Fix it."
		typed "/tidy" command "Tidy up."
		edit [replace /home/dev/.bashrc "a">"b"] [replace /home/dev/.bashrc "c">""]
		read /etc/a b
		shell powershell dir
		handoff scout
		Look.
		result "ok"
		return ""
		said "Shall I push?"`)
}

func TestOnlyATerminalIsAsked(t *testing.T) {
	for members, want := range map[string]string{`"terminal":true`: `{"ask":"why"}`, `"terminal":false`: `{"deny":"why"}`} {
		pending := hosttest.Decode(t, Host{}, host.Request{Env: hosttest.Env(t)}, event(toolCall, `"toolName":"ls",`+members))
		if got := string(Host{}.Encode(pending, hosttest.Answers()["ask"])); got != want {
			t.Errorf("with %s: got %s", members, got)
		}
	}
}

func TestBadEventsAreRefused(t *testing.T) {
	hosttest.Refuses(t, Host{}, `{"deny":"why"}`, event("new", `"text":""`), call("bash", "{}"), call("edit", `{"path":"a","edits":"b"}`))
}

func TestRoundTrip(t *testing.T) {
	setup := hosttest.Setup(Host{}, hosttest.Env(t))
	hosttest.RoundTrip(t, Host{}, setup)
	setup.Project = filepath.Join(setup.Home, "project")
	hosttest.RoundTrip(t, Host{}, setup)
}

func TestHealth(t *testing.T) {
	setup := hosttest.Setup(Host{}, hosttest.Env(t))
	hosttest.Apply(t, Host{}.Install, setup)
	settings := filepath.Join(home(setup.Env), "settings.json")
	for entries, want := range map[string]string{
		`"!other.js"`: "", `"!*","+extensions/gardefou.js"`: "", `"!*.js"`: "disables", `"-./extensions/gardefou.js"`: "disables",
	} {
		hosttest.Write(t, settings, `{"extensions":[`+entries+`]}`)
		hosttest.Diagnoses(t, Host{}, setup.Env, want)
	}

	hosttest.Apply(t, Host{}.Uninstall, setup)
	setup.Project = filepath.Join(setup.Home, "project")
	hosttest.Apply(t, Host{}.Install, setup)
	hosttest.Write(t, settings, "{}")
	for decisions, want := range map[string]string{"": "not trust", `"~":true`: "", `"~":true,"~/project":false`: "not trust"} {
		hosttest.Write(t, filepath.Join(home(setup.Env), "trust.json"), "{"+strings.ReplaceAll(decisions, "~", filepath.ToSlash(setup.Home))+"}")
		hosttest.Diagnoses(t, Host{}, setup.Env, want)
	}
}
