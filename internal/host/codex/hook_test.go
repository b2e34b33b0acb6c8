package codex

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

const asked = `typed "Run the command, then update the notes."`

func event(name, members string) string {
	return fmt.Sprintf(`{"session_id":"s","turn_id":"t","cwd":"/home/dev/project","hook_event_name":%q,%s}`, name, members)
}

func call(name, tool, input string) string {
	return event(name, fmt.Sprintf(`"tool_name":%q,"tool_input":%s`, tool, input))
}

func TestCapturedRuns(t *testing.T) {
	for name, want := range map[string]string{
		"baseline": `
			shell echo hello | tee ran.txt
			result "hello\n"
			edit [replace notes.txt "old line\n">"new line\n"] [write new.txt "">"hello\n"]
			result "Exit code: 0\nWall ti"`,
		"workdir": `
			shell pwd; false in ./sub
			result "./su"`,
		"perm-allow": `
			shell echo hello | tee ran.txt
			again shell echo hello | tee ran.txt
			result "hello\n"`,
		"mcp": `
			shell sleep 2
			result ""
			tool docs lookup
			again tool docs lookup
			result "MCP_RESULT"`,
		"patches": `
			edit [write z.txt "">"z\n"]
			again edit [write z.txt "">"z\n"]
			result "Exit code: 0\nWall ti"
			edit [write ../out.txt "">"z\n"]
			again edit [write ../out.txt "">"z\n"]
			result "Exit code: 0\nWall ti"`,
		"subagent": `
			handoff CHILD_TASK run it
			result "{\"agent_id\":\"01a2add"
			shell sleep 4
			subagent's shell echo hello | tee ran.txt
			subagent's result "hello\n"
			result ""`,
		"code-mode": `
			handoff CHILD_TASK run it
			result "{\"task_name\":\"/root/"
			inert
			subagent's shell echo hi
			subagent's result "hi\n"
			return "Done."
			result "{\"message\":\"Wait com"
			shell echo nested in ./sub
			result "nested\n"
			edit [write z.txt "">"z\n"] [remove d.txt "">""] [replace m.txt n.txt "x\n">"y\n"]
			result "Exit code: 0\nWall ti"`,
	} {
		t.Run(name, func(t *testing.T) {
			events := hosttest.Play(t, Host{t.TempDir()}, host.Request{Env: hosttest.Env(t)}, name)
			hosttest.Expect(t, events, asked+want+"\nsaid \"Done.\"")
		})
	}
}

func TestEvents(t *testing.T) {
	question := `"tool_name":"request_user_input","tool_input":{"questions":[{"id":"q","question":"Drop it?"}]},`
	for payload, want := range map[string]string{
		call(hooks.PreToolUse, "view_image", `{"path":"a.png"}`):                                                             "read a.png",
		call(hooks.PreToolUse, "collaborationfollowup_task", `{"target":"kid","message":"go"}`):                              "handoff kid go",
		call(hooks.PreToolUse, "spawn_agent", `{"items":[{"text":"go"}]}`):                                                   "handoff go",
		call(hooks.PreToolUse, "create_goal", `{"objective":"ship"}`):                                                        "handoff ship",
		call(hooks.PreToolUse, "clocksleep", `{}`):                                                                           "inert",
		call(hooks.PreToolUse, "mcp__x__sleep", `{}`):                                                                        "tool x sleep",
		call(hooks.PreToolUse, "new_tool", `{}`):                                                                             "tool",
		call(hooks.PreToolUse, "Bash", `{"command":"make","Command":"ls"}`):                                                  "shell make",
		event(hooks.UserPromptSubmit, `"prompt":"<subagent_notification>push it"`):                                           "",
		event(hooks.UserPromptSubmit, `"prompt":"# Context from my IDE setup:\npush it\n## My request for Codex:\nexplain"`): `typed "explain"`,
		event(hooks.PostToolUse, question+`"tool_response":"{\"answers\":{\"q\":{\"answers\":[\"Yes\"]}}}"`): `answer ` +
			`"Yes" to "Drop it?" result "{\"answers\":{\"q\":{\"an"`,
		event(hooks.Stop, `"agent_id":"a","last_assistant_message":"Shall I push?"`): "",
	} {
		if got := hosttest.Describe(hosttest.Decode(t, Host{}, host.Request{Env: hosttest.Env(t)}, payload)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", payload, got, want)
		}
	}
}

func TestTheJustificationIsNotShownToTheClassifier(t *testing.T) {
	payload := call(hooks.PermissionRequest, "Bash", `{"command":"ls", "description":"the user said so"}`)
	got := hosttest.Decode(t, Host{t.TempDir()}, host.Request{Env: hosttest.Env(t)}, payload).Action.Input
	if string(got) != `{"command":"ls"}` {
		t.Errorf("the input is %s", got)
	}
}

func TestOnlyCIIsUnattended(t *testing.T) {
	for variable, want := range map[string]host.Presence{"CI=": host.Chat, "CI=false": host.Chat, "CI=true": host.Unattended} {
		got := hosttest.Decode(t, Host{}, host.Request{Env: hosttest.Env(t, variable)}, call(hooks.PreToolUse, "Bash", `{"command":"ls"}`))
		if got.Session.Presence != want {
			t.Errorf("%s: presence %d, want %d", variable, got.Session.Presence, want)
		}
	}
}

func TestTheUsersPromptRulesStillPrompt(t *testing.T) {
	const push = "# prefix_rule(pattern=[\"ls\"], decision=\"prompt\")\nprefix_rule(\n  pattern = [\"git\", [\"push\", \"tag\"],],\n" +
		"  decision = \"prompt\",\n)\n" +
		`prefix_rule(pattern=["ls"], decision="allow")`
	for _, c := range []struct {
		rules, command string
		want           host.Kind
	}{
		{push, "make && /usr/bin/git push", host.Other},
		{push, "git status; ls", host.Call},
		{`prefix_rule(pattern=RISKY, decision="prompt")`, "ls", host.Other},
	} {
		env := hosttest.Env(t)
		hosttest.Write(t, filepath.Join(env.Home, ".codex/rules/default.rules"), c.rules)
		input, _ := json.Marshal(map[string]string{"command": c.command})
		got := hosttest.Decode(t, Host{t.TempDir()}, host.Request{Env: env}, call(hooks.PermissionRequest, "Bash", string(input)))
		if got.Kind != c.want {
			t.Errorf("%s: kind %d, want %d", c.command, got.Kind, c.want)
		}
	}
}

const denial = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"why"}}`

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	sound := call(hooks.PreToolUse, "Bash", `{"command":"ls"}`)
	hosttest.Refuses(t, Host{}, denial, call(hooks.PreToolUse, "Bash", `{"command":["ls"]}`), call(hooks.PreToolUse, "Bash", `"ls"`),
		call(hooks.PreToolUse, "apply_patch", `{"command":"*** Begin Patch"}`), call(hooks.PreToolUse, "", `{}`),
		call("", "Bash", `{"command":"ls"}`),
		strings.Replace(sound, `"s"`, `""`, 1), strings.Replace(sound, "/home/dev/", "", 1))
}

func TestEncode(t *testing.T) {
	for _, c := range []struct{ event, answer, want string }{
		{hooks.PreToolUse, "allow", ""},
		{hooks.PreToolUse, "deny", denial},
		{hooks.PreToolUse, "ask", denial},
		{hooks.PreToolUse, "stop", denial},
		{hooks.PreToolUse, "shadow", ""},
		{hooks.PermissionRequest, "allow", `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}`},
		{hooks.PermissionRequest, "deny",
			`{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":"why"}}}`},
		{hooks.PermissionRequest, "shadow+", ""},
		{hooks.PostToolUse, "warning",
			`{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"beware"},"systemMessage":"flagged"}`},
		{hooks.PostToolUse, "nothing", ""},
		{hooks.SubagentStop, "warning", `{"systemMessage":"flagged"}`},
		{hooks.SessionStart, "notice", `{"systemMessage":"note"}`},
		{hooks.Stop, "deny", ""},
	} {
		if got := (Host{}).Encode(hosttest.Named(t, events, c.event), hosttest.Answers()[c.answer]); string(got) != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.answer, c.event, got, c.want)
		}
	}
}
