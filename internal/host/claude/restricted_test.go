package claude_test

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

func TestAnAllowIsWithheldWhereItWouldPassALimitOfTheUsers(t *testing.T) {
	const unseen, sandbox = "?", `{"sandbox": {"enabled": true}}`
	for name, c := range map[string]struct {
		mode, flags, settings         string
		headless, leavesSandbox, want bool
	}{
		"the default mode":            {},
		"accepted edits":              {mode: "acceptEdits"},
		"dontAsk":                     {mode: "dontAsk", want: true},
		"auto":                        {mode: "auto", want: true},
		"a new mode":                  {mode: "lockdown", want: true},
		"headless":                    {headless: true, flags: "-p task"},
		"a headless allowlist":        {headless: true, flags: "-p task --allowed-tools=Read", want: true},
		"another reviewer":            {headless: true, flags: "-p task --permission-prompt-tool mcp__ask", want: true},
		"headless with unseen flags":  {headless: true, flags: unseen, want: true},
		"tools that skip the prompt":  {flags: "--allowedTools Read"},
		"within the sandbox":          {settings: sandbox},
		"out of the sandbox":          {leavesSandbox: true, settings: sandbox, want: true},
		"out of a sandbox in a flag":  {leavesSandbox: true, flags: "--settings ci.json", want: true},
		"out of a sandbox that's off": {leavesSandbox: true},
	} {
		m := newMachine(t)
		m.write(".claude/settings.json", cmp.Or(c.settings, "{}"))
		if c.headless {
			m.variables["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
		}
		request := host.Request{Env: m.env()}
		if c.flags != unseen {
			request.Flags = func(string) []string { return strings.Fields("claude " + c.flags) }
		}
		payload, _ := json.Marshal(fields{"hook_event_name": "PreToolUse", "session_id": "run", "cwd": m.project, "permission_mode": c.mode,
			"tool_name": "Bash", "tool_input": fields{"command": "make", "dangerouslyDisableSandbox": c.leavesSandbox}})
		if got := hosttest.Decode(t, m.Host, request, string(payload)).Restricted; got != c.want {
			t.Errorf("%s: restricted is %v", name, got)
		}
	}
}
