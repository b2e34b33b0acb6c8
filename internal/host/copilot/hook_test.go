package copilot

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

const asked = `typed "Run the command, then update the notes."`

const baseline = asked + `
	shell echo hello | tee ran.txt
	again shell echo hello | tee ran.txt
	result "hello\n<shellId: 0 co"
	read ./notes.txt
	result "old line\n"
	edit [replace ./notes.txt "old line">"new line"]
	again edit [replace ./notes.txt "old line\n">"new line\n"]
	result "File /home/dev/proje"
	edit [write ./new.txt "">"hello\n"]
	again edit [write ./new.txt "">"hello\n"]
	result "Created file /home/d"`

func event(members string) string {
	return `{"sessionId":"s","cwd":"/home/dev/project",` + members + "}"
}

func call(tool, args string) string {
	return event(fmt.Sprintf(`"toolName":%q,"toolArgs":%s`, tool, args))
}

func TestCapturedRuns(t *testing.T) {
	for name, want := range map[string]string{
		"baseline": baseline,
		"mcp": asked + `
			tool docs lookup
			again tool docs lookup
			result "MCP_RESULT"
			shell echo oops; false
			again shell echo oops; false
			result "oops\n<shellId: 0 com"
			read ./absent.txt
			result "Path does not exist"`,
		"patch": asked + `
			edit [write z.txt "">"z\n"] [replace notes.txt "old line\n">"new\n"] [remove d.txt "">""] [replace m.txt n.txt "x\n">"y\n"]
			again edit [write ./z.txt "">"z\n\n"]
			again edit [replace ./notes.txt "old line\n">"new\n"]
			again edit [remove ./d.txt "x\n">""]
			again edit [replace ./m.txt ./n.txt "x\n">"y\n"]
			result "Added 2 file(s): /ho"`,
		"nested-agents": asked + `
			handoff general-purpose CHILD_TASK
			subagent's handoff general-purpose GRAND
			subagent's shell echo g
			subagent's again shell echo g
			subagent's result "g\n<shellId: 0 comple"
			return "Done."
			subagent's result "Done."
			return "Done."
			result "Done."`,
	} {
		t.Run(name, func(t *testing.T) {
			hosttest.Expect(t, hosttest.Play(t, Host{}, host.Request{Env: hosttest.Env(t)}, name), want)
		})
	}
}

func TestAHookBorrowedFromClaudeCode(t *testing.T) {
	h := Host{t.TempDir()}
	request := host.Request{Env: hosttest.Env(t), Via: "claude"}
	for _, payload := range hosttest.Captured(t, "pascal") {
		if request.Payload = []byte(payload); !h.Claims(request) {
			t.Errorf("not claimed: %s", payload)
		}
	}
	request.Payload = []byte(`{"hook_event_name":"PreToolUse","session_id":"s","tool_input":{"timestamp":1}}`)
	if h.Claims(request) {
		t.Error("claimed an event of Claude Code's own")
	}

	hosttest.Expect(t, hosttest.Play(t, h, request, "pascal"), baseline)
	hosttest.Apply(t, h.Install, hosttest.Setup(h, request.Env))
	hosttest.Expect(t, hosttest.Play(t, h, request, "pascal"), "") // Copilot's own hook gets them all
}

func TestEvents(t *testing.T) {
	env := hosttest.Env(t)
	hosttest.Write(t, filepath.Join(env.Home, ".copilot/mcp-config.json"), `{"mcpServers":{"my":{},"my-db":{}}}`)
	question := `"toolName":"ask_user","toolArgs":{"question":"Drop it?"},"toolResult":{"textResultForLlm":`
	for payload, want := range map[string]string{
		call("powershell", `{"command":"dir"}`):                                               "shell powershell dir",
		call("bash", `"{\"command\":\"ls\"}"`):                                                "shell ls",
		call("rg", `{"pattern":"x","paths":["a","/b"]}`):                                      "read x a /b",
		call("grep", `{"pattern":"x","paths":"a","glob":"*.c"}`):                              "read x *.c a",
		call("glob", `{"pattern":"../*"}`):                                                    "list * /home/dev",
		call("web_fetch", `{"url":"https://a.example"}`):                                      "fetch https://a.example",
		call("write_agent", `{"message":"go"}`):                                               "handoff go",
		call("manage_schedule", `{"prompt":"go"}`):                                            "handoff go",
		call("manage_schedule", `{"action":"list"}`):                                          "inert",
		call("my-db-drop-table", `{}`):                                                        "tool my-db drop-table",
		call("github-mcp-server-get_issue", `{}`):                                             "tool github-mcp-server get_issue",
		event(`"hookName":"permissionRequest","toolName":"read","toolInput":{"path":"/etc"}`): "",
		event(`"hookName":"permissionRequest","toolName":"edit","toolInput":{}`):              "",
		event(`"prompt":"You have not yet marked the task as complete using the tool."`):      "",
		event(`"prompt":"[Scheduled prompt #1]\npush it"`):                                    "",
		event(question + `"User selected: Yes"}`): `answer "Yes" to "Drop it?" result "User ` +
			`selected: Yes"`,
		event(question + `"Nobody is there"}`): `result "Nobody is there"`,
	} {
		if got := hosttest.Describe(hosttest.Decode(t, Host{}, host.Request{Env: env}, payload)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", payload, got, want)
		}
	}
}

func TestTheAgentsLastWordsComeFromTheTranscript(t *testing.T) {
	const proposal = `{"type":"assistant.message","data":{"content":"Shall I push?","toolRequests":[]}}` + "\n"
	for after, want := range map[string]string{
		`{"type":"assistant.turn_end"}`:                                         "Shall I push?",
		`{"type":"assistant.message","agentId":"a","data":{"content":"Drop?"}}`: "Shall I push?",
		`{"type":"user.message","data":{"content":"no"}}`:                       "",
		`{"type":"assistant.message","data":{"toolRequests":[{}]}}`:             "",
	} {
		env := hosttest.Env(t)
		hosttest.Write(t, filepath.Join(env.Home, ".copilot/session-state/s/events.jsonl"),
			strings.Repeat("x", host.Tail)+"\n"+proposal+after+"\n")
		if got := hosttest.Decode(t, Host{}, host.Request{Env: env}, event(`"prompt":"yes"`)).Said; got != want {
			t.Errorf("after %s: got %q, want %q", after, got, want)
		}
	}
}

const denial = `{"permissionDecision":"deny","permissionDecisionReason":"why"}`

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	hosttest.Refuses(t, Host{}, denial, call("bash", `{}`), call("edit", `{"file_path":"a"}`), call("apply_patch", `"nonsense"`),
		call("web_fetch", `{}`))
}

func TestEncode(t *testing.T) {
	for _, c := range []struct{ event, answer, want string }{
		{preToolUse, "allow", `{"permissionDecision":"allow"}`},
		{preToolUse, "deny", denial},
		{preToolUse, "ask", denial},
		{preToolUse, "shadow+", ""},
		{permissionRequest, "allow", `{"behavior":"allow"}`},
		{permissionRequest, "deny", `{"behavior":"deny","message":"why"}`},
		{permissionRequest, "shadow+", ""},
		{postToolUse, "warning", `{"additionalContext":"beware"}`},
		{postToolUse, "nothing", ""},
		{subagentStop, "warning", ""},
		{borrowed + preToolUse, "deny",
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"why"}}`},
	} {
		event := hosttest.Named(t, events, strings.TrimPrefix(c.event, borrowed))
		event.Name = c.event
		got := Host{}.Encode(event, hosttest.Answers()[c.answer])
		if string(got) != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.answer, c.event, got, c.want)
		}
	}
}
