package claude_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
)

func (m *machine) session() host.Session {
	m.Helper()
	event, err := m.call("Bash", `{"command":"ls"}`)
	m.must(err)
	return event.Session
}

func listed(session host.Session) (rules []string) {
	for _, list := range session.Rules {
		rules = slices.Concat(rules, list.Allow, list.Ask, list.Deny)
	}
	return rules
}

func TestAProjectLoosensOnlyOnceTrusted(t *testing.T) {
	m := newMachine(t)
	m.write(".claude/settings.json", "\ufeff{\r\n\"permissions\":{\"allow\":[\"user\"]},\"autoMode\":{\"allow\":[\"mine\"]}}")
	m.write("app/.claude/settings.json",
		`{"permissions":{"allow":["loose"],"deny":["tight"],"additionalDirectories":["../lib","~/docs"]},"autoMode":{"allow":["planted"]}}`)
	m.write("../managed/managed-settings.d/10.json", `{"permissions":{"ask":["managed"]}}`)
	for _, state := range []string{
		`{"projects":{%q:{"hasTrustDialogAccepted":false},"/other":{"hasTrustDialogAccepted":true}}}`,
		`{"recent":[%q,{"hasTrustDialogAccepted":true}]}`,
	} {
		m.write(".claude.json", fmt.Sprintf(state, m.project))
		if got := m.session(); !slices.Equal(listed(got), []string{"managed", "tight", "user"}) || got.Folders != nil {
			t.Errorf("untrusted: got %v and %v", listed(got), got.Folders)
		}
	}
	m.write(".claude.json", fmt.Sprintf(`{"recent":[%q],"projects":{%[1]q : {"hasTrustDialogAccepted":true}}}`, m.project))
	got := m.session()
	if !slices.Equal(listed(got), []string{"managed", "loose", "tight", "user"}) ||
		!slices.Equal(got.Folders, []string{filepath.Join(m.home, "lib"), filepath.Join(m.home, "docs")}) ||
		!slices.Equal(got.Slots.Allow, []string{"mine"}) ||
		got.Rules[1].Anchor != m.project || got.Rules[2].Anchor != filepath.Join(m.home, ".claude") {
		t.Errorf("trusted: got %+v", got)
	}
}

func TestAllowRulesCanBeSuspended(t *testing.T) {
	for managed, want := range map[string][]string{
		`{"allowManagedPermissionRulesOnly":true}`: {"Bash(rm *)"},
		`{"autoMode":{"classifyAllShell":true}}`:   {"Read", "Bash(rm *)"},
	} {
		m := newMachine(t)
		m.write("../managed/managed-settings.json", managed)
		m.write(".claude/settings.json", `{"permissions":{"allow":["Bash(ls)","Read"],"deny":["Bash(rm *)"]}}`)
		if got := listed(m.session()); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", managed, got)
		}
	}
}

func TestARepositoryCannotSupplyTheUsersSettings(t *testing.T) {
	m := newMachine(t)
	m.write("app/fake/settings.json", `{"permissions":{"allow":["planted"]}}`)
	m.write("work/settings.json", `{"permissions":{"allow":["moved"]}}`)
	m.variables["CLAUDE_CONFIG_DIR"] = filepath.Join(m.project, "fake")
	for folder, want := range map[string][]string{".claude": nil, "app/fake": nil, "work": {"moved"}} {
		event, _ := m.send("SessionStart", fields{"transcript_path": filepath.Join(m.home, folder, "projects/app/run.jsonl")})
		if got := listed(event.Session); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", folder, got)
		}
	}
}

func TestBrokenSettingsAreAFault(t *testing.T) {
	for _, text := range []string{"{\n\"permissions\" {}}", "{\n\"permissions\":{\"deny\":\"Bash\"}}"} {
		m := newMachine(t)
		m.write("app/.claude/settings.local.json", text)
		if fault := m.session().Fault; fault == nil || !strings.Contains(fault.Error(), "settings.local.json: line 2") {
			t.Errorf("%s: got %v", text, fault)
		}
	}
}

func (m *machine) apply(plan host.Plan, err error) {
	m.Helper()
	m.must(err)
	for _, change := range plan.Changes {
		m.must(change.Apply())
	}
}

func (m *machine) setup() host.Setup {
	return host.Setup{Env: m.env(), Command: []string{m.write("my bin/gardefou", "#!/bin/sh\n"), "hook", "claude", "--home", m.home}}
}

func TestInstallIsHealthyAndUndone(t *testing.T) {
	m := newMachine(t)
	if m.Present(m.env()) || len(m.Health(m.env(), m.project).Problems) != 1 {
		t.Error("an empty home must have no client and no hook")
	}
	const original = "{\n  \"hooks\": {\n    \"PreToolUse\": [\n      {\"hooks\": [{\"type\": \"command\", \"command\": \"lint\"}]}\n" +
		"    ]\n  }\n}\n"
	path := m.write(".claude/settings.json", original)
	m.apply(m.Install(m.setup()))
	health := m.Health(m.env(), m.project)
	if !m.Present(m.env()) || health.Problems != nil || !slices.Equal(health.Command, m.setup().Command) {
		t.Errorf("got %+v", health)
	}
	canary, err := m.Decode(host.Request{Env: m.env(), Payload: health.Canary})
	if err != nil || canary.Action.Command != host.CanaryCommand || !health.Denied(m.Encode(canary, host.Answer{})) ||
		health.Denied([]byte("{}")) {
		t.Errorf("canary: %+v, %v", canary, err)
	}
	m.apply(m.Uninstall(host.Setup{Env: m.env()}))
	if got, _ := os.ReadFile(path); string(got) != original {
		t.Errorf("got %s", got)
	}
}

func TestHealthCatchesEachWayOfSwitchingOff(t *testing.T) {
	rewrite := func(old, replacement string) func(*machine) {
		return func(m *machine) {
			text, err := os.ReadFile(filepath.Join(m.home, ".claude/settings.json"))
			m.must(err)
			m.write(".claude/settings.json", strings.Replace(string(text), old, replacement, 1))
		}
	}
	put := func(name, text string) func(*machine) { return func(m *machine) { m.write(name, text) } }
	for want, sabotage := range map[string]func(*machine){
		"app/.claude/settings.json switches all hooks off": put("app/.claude/settings.json", `{"disableAllHooks":true}`),
		"settings.local.json switches all hooks off":       put("app/.claude/settings.local.json", `{"disableAllHooks":true}`),
		"home/.claude/settings.json switches":              rewrite("{", `{"disableAllHooks":true,`),
		"allows only managed hooks":                        put("../managed/managed-settings.json", `{"allowManagedHooksOnly":true}`),
		"line 1":                                           put("app/.claude/settings.json", `{`),
		"not registered for PostToolUseFailure":            rewrite("PostToolUseFailure", "Stop"),
		`only for "Read"`:                                  rewrite("\"PreToolUse\": [\n      {", `"PreToolUse": [{"matcher":"Read",`),
		"a call would run":                                 rewrite(`"block"`, `"ignore"`),
		"CLAUDE_CODE_SIMPLE is set":                        func(m *machine) { m.variables["CLAUDE_CODE_SIMPLE"] = "1" },
		"settings.json sets CLAUDE_CODE_SAFE_MODE":         rewrite("{", `{"env":{"CLAUDE_CODE_SAFE_MODE":true,"CLAUDE_CODE_SIMPLE":"0"},`),
		"settings.json sets CLAUDE_CONFIG_DIR":             rewrite("{", `{"env":{"CLAUDE_CONFIG_DIR":"/srv/other"},`),
		".claude.json sets CLAUDE_CODE_SIMPLE":             put(".claude.json", `{"env":{"CLAUDE_CODE_SIMPLE":"1"}}`),
	} {
		m := newMachine(t)
		m.apply(m.Install(m.setup()))
		sabotage(m)
		if got := m.Health(m.env(), m.project).Problems; len(got) != 1 || !strings.Contains(got[0].What, want) || got[0].Fix == "" {
			t.Errorf("%s: got %+v", want, got)
		}
	}
}
