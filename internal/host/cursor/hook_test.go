package cursor

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

// event has the members that Cursor documents for every event.
func event(name, members string) string {
	return `{"conversation_id":"c","generation_id":"g","model":"m","cursor_version":"3.9.16","user_email":null,"transcript_path":null,` +
		`"workspace_roots":["` + hosttest.Project + `"],"hook_event_name":"` + name + `",` + members + "}"
}

func call(tool, input string) string {
	return event(preToolUse, `"tool_name":"`+tool+`","tool_use_id":"t","cwd":"","agent_message":"why","tool_input":`+input)
}

func TestTheDocumentedEvents(t *testing.T) {
	request := host.Request{Env: hosttest.Env(t)}
	var run []host.Event
	for _, payload := range []string{
		event(sessionStart, `"session_id":"c","is_background_agent":false,"composer_mode":"agent"`),
		event(submitPrompt, `"prompt":"Fix it.","attachments":[{"type":"file","file_path":"/a"}]`),
		call("Shell", `{"command":"make","working_directory":"/srv"}`),
		call("Shell", `{"command":"make","cwd":"","timeout":30000}`),
		call("Write", `{"file_path":"a","content":"b"}`),
		call("Delete", `{"file_path":"a"}`),
		call("Grep", `{"pattern":"x","file_path":"src"}`),
		call("MCP:drop_table", `{"table":"a"}`),
		call("Task", `{"prompt":"Look.","subagent_type":"explore","description":"why"}`),
		event(subagentStart, `"subagent_id":"child","subagent_type":"explore","task":"Look.","parent_conversation_id":"c"`),
		strings.Replace(event(submitPrompt, `"prompt":"Look."`), `"c"`, `"child"`, 1),
		strings.Replace(call("Read", `{"file_path":"a"}`), `"c"`, `"child"`, 1),
		event(subagentStop, `"subagent_type":"explore","status":"completed","summary":"Found.","loop_count":0`),
		event("beforeShellExecution", `"command":"make","cwd":"/srv","sandbox":false`),
		event("beforeMCPExecution", `"tool_name":"drop_table","tool_input":"{\"table\":\"a\"}","command":"server"`),
		event("beforeReadFile", `"file_path":"/a","content":"text"`),
		event(postToolUse, `"tool_name":"Shell","tool_input":{"command":"make"},"tool_output":"{\"exitCode\":0,\"stdout\":\"ok\"}"`),
		event(toolFailure, `"tool_name":"Shell","tool_input":{"command":"make"},"error_message":"late","failure_type":"timeout"`),
		event(toolFailure, `"tool_name":"Shell","tool_input":{"command":"make"},"error_message":"no","failure_type":"permission_denied"`),
		event(agentResponse, `"text":"Shall I push?"`),
		event(stop, `"status":"completed","loop_count":0`),
	} {
		run = append(run, hosttest.Decode(t, Host{}, request, payload))
	}
	hosttest.Expect(t, run, `
		typed "Fix it."
		shell make in /srv
		shell make
		edit [write a "">"b"]
		edit [remove a "">""]
		read x src
		tool drop_table
		handoff explore Look.
		subagent's
		subagent's read a
		return "Found."
		shell make in /srv
		tool drop_table
		read /a
		result "ok"
		result "late"
		said "Shall I push?"`)
}

func TestTheProbeIsGivenTheFileThatWasRead(t *testing.T) {
	env := hosttest.Env(t)
	path := filepath.Join(env.Home, "issue.txt")
	hosttest.Write(t, path, "the text")
	read := event(postToolUse, `"tool_name":"Read","tool_output":"{}","tool_input":{"file_path":"`+filepath.ToSlash(path)+`"}`)
	if got := hosttest.Decode(t, Host{}, host.Request{Env: env}, read).Text; !strings.Contains(got, "the text") {
		t.Errorf("the probe gets %q", got)
	}
}

func TestAnswers(t *testing.T) {
	const allow, deny = `{"permission":"allow"}`, `{"permission":"deny","user_message":"why","agent_message":"why"}`
	for _, c := range [][3]string{
		{preToolUse, "allow", allow}, {preToolUse, "silent", allow}, {preToolUse, "shadow", allow},
		{preToolUse, "deny", deny}, {preToolUse, "ask", deny}, {preToolUse, "stop", deny},
		{subagentStart, "nothing", allow}, {submitPrompt, "nothing", `{"continue":true}`},
		{postToolUse, "warning", `{"additional_context":"beware"}`}, {subagentStop, "warning", "{}"}, {stop, "nothing", "{}"},
	} {
		if got := string(Host{}.Encode(hosttest.Named(t, events, c[0]), hosttest.Answers()[c[1]])); got != c[2] {
			t.Errorf("%s, %s: got %s", c[0], c[1], got)
		}
	}
	hosttest.Refuses(t, Host{}, deny, event("beforeSomethingNew", `"cwd":""`),
		call("Shell", `{"command":1}`), call("Write", `{"file_path":"a"}`))
}

func TestAFollowUpIsNotTheUsersWord(t *testing.T) {
	sent := string(Host{}.Encode(hosttest.Named(t, events, stop), hosttest.Answers()["warning"]))
	text, ok := strings.CutPrefix(strings.TrimSuffix(sent, "}"), `{"followup_message":`)
	if !ok || hosttest.Decode(t, Host{}, host.Request{Env: hosttest.Env(t)}, event(submitPrompt, `"prompt":`+text)).Heard != nil {
		t.Errorf("%s is no follow-up, or is heard", sent)
	}
}
