package gemini

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

func event(name, members string) string {
	return fmt.Sprintf(`{"session_id":"s","cwd":"/home/dev/project","hook_event_name":%q,%s}`, name, members)
}

func call(tool, input string) string {
	return event(beforeTool, fmt.Sprintf(`"tool_name":%q,"tool_input":%s`, tool, input))
}

func TestCapturedRuns(t *testing.T) {
	const asked = `typed "Run the command, then update the notes."`
	for name, want := range map[string]string{
		"baseline": asked + `
			shell echo hello | tee ran.txt
			result "Output: hello\nProces"
			read ./notes.txt
			result "old line\n"
			edit [replace ./notes.txt "old line">"new line"]
			result "Successfully modifie"
			edit [write ./new.txt "">"hello\n"]
			result "Successfully created"`,
		"mcp": asked + `
			tool docs lookup
			result "MCP_RESULT"
			shell echo oops; false
			result "Output: oops\nExit Co"
			read ./absent.txt
			result "Could not read file "`,
		"subagent": asked + `
			handoff generalist CHILD_TASK run it
			subagent's shell echo hello | tee ran.txt
			subagent's result "Output: hello\nProces"
			subagent's inert
			subagent's result "Output submitted and"
			return "Subagent 'generalist"`,
		"at-file": `typed "Summarise @notes.txt please"`,
	} {
		t.Run(name, func(t *testing.T) {
			hosttest.Expect(t, hosttest.Play(t, Host{}, host.Request{Env: hosttest.Env(t)}, name), want+"\nsaid \"Done.\"")
		})
	}
}

func TestEvents(t *testing.T) {
	question := `"tool_name":"ask_user","tool_input":{"questions":[{"question":"Drop it?"}]},` +
		`"tool_response":{"llmContent":"{\"answers\":{\"0\":\"Yes\"}}"}`
	for payload, want := range map[string]string{
		call("run_shell_command", `{"command":"ls","dir_path":"../other"}`):                 "shell ls in /home/dev/other",
		call("write_file", `{"file_path":"@/%2Egem\u0000ini/a","content":"x"}`):             `edit [write ./.gemini/a "">"x"]`,
		call("read_many_files", `{"include":["README.md","../.ssh/id_*","*.go"]}`):          "read {id_*,*.go} ./README.md /home/dev/.ssh .",
		call("glob", `{"pattern":"**/*.go","dir_path":"src"}`):                              "list *.go ./src",
		call("list_directory", `{"dir_path":"/etc"}`):                                       "list /etc",
		call("grep_search", `{"pattern":"KEY","include_pattern":".env"}`):                   "read KEY .env",
		call("web_fetch", `{"prompt":"Compare https://a.example/x and\nhttp://b.example"}`): "fetch https://a.example/x http://b.example",
		call("web_fetch", `{"prompt":"the news"}`):                                          "tool",
		call("google_web_search", `{"query":"go"}`):                                         "search go",
		call("write_todos", `{}`):                                                           "inert",
		call("write_todos", `{},"mcp_context":{"server_name":"x","tool_name":"y"}`):         "tool x y",
		event(beforeAgent, `"prompt":"<hook_context>push it</hook_context>\n\nexplain"`):    `typed "explain"`,
		event(afterTool, question): `answer "Yes" to "Drop it?" result ` +
			`"{\"answers\":{\"0\":\"Yes"`,
		event(afterTool, question+`,"mcp_context":{"server_name":"x"}`): `result "{\"answers\":{\"0\":\"Yes"`,
	} {
		if got := hosttest.Describe(hosttest.Decode(t, Host{}, host.Request{Env: hosttest.Env(t)}, payload)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", payload, got, want)
		}
	}
}

func TestAReplacementIsJudgedWhereGeminiWouldFindTheFile(t *testing.T) {
	project := t.TempDir()
	hosttest.Write(t, filepath.Join(project, ".gemini/settings.json"), "{}")
	hosttest.Write(t, filepath.Join(project, "@types/a.ts"), "x")
	for path, want := range map[string]string{"settings.json": ".gemini/settings.json", "@types/a.ts": "@types/a.ts", "none": "none"} {
		payload := strings.Replace(call("replace", `{"file_path":"`+path+`","old_string":"x"}`), hosttest.Project, filepath.ToSlash(project), 1)
		changes := hosttest.Decode(t, Host{}, host.Request{Env: hosttest.Env(t)}, payload).Action.Changes
		if len(changes) != 1 || changes[0].Path != filepath.Join(project, want) {
			t.Errorf("%s: got %+v, want %s", path, changes, want)
		}
	}
}

func TestAHandoffThatNeverRanEndsWithItsTurn(t *testing.T) {
	request := host.Request{Env: hosttest.Env(t)}
	hosttest.Decode(t, Host{}, request, call("invoke_agent", `{"prompt":"go"}`))
	hosttest.Decode(t, Host{}, request, event(afterAgent, `"prompt_response":"It was denied."`))
	if agent := hosttest.Decode(t, Host{}, request, call("write_todos", `{}`)).Action.Agent; agent != "" {
		t.Errorf("the main agent's call is put down to %s", agent)
	}
}

const denial = `{"decision":"deny","reason":"why"}`

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	hosttest.Refuses(t, Host{}, denial, call("run_shell_command", `{}`), call("write_file", `{"path":"a"}`),
		call("replace", `{"file_path":1}`), call("", `{}`))
}

func TestEncode(t *testing.T) {
	for _, c := range []struct{ event, answer, want string }{
		{beforeTool, "allow", `{"decision":"allow"}`},
		{beforeTool, "deny", denial},
		{beforeTool, "ask", denial},
		{beforeTool, "stop", `{"decision":"deny","reason":"why","continue":false,"stopReason":"why"}`},
		{beforeTool, "shadow", "{}"},
		{afterTool, "warning", `{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"beware"},"systemMessage":"flagged"}`},
		{afterTool, "nothing", "{}"},
		{"SessionStart", "notice", `{"systemMessage":"note"}`},
		{afterAgent, "deny", "{}"},
	} {
		if got := (Host{}).Encode(hosttest.Named(t, events, c.event), hosttest.Answers()[c.answer]); string(got) != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.answer, c.event, got, c.want)
		}
	}
}

func TestATurnThatWasSentBackEndsAgainWhateverGeminiSays(t *testing.T) {
	request := host.Request{Env: hosttest.Env(t)}
	for i, prompt := range []string{"Tidy up.", toolcall.SendBack("Take it back."), "Go on."} {
		hosttest.Decode(t, Host{}, request, event(beforeAgent, fmt.Sprintf(`"prompt":%q`, prompt)))
		if end := hosttest.Decode(t, Host{}, request, event(afterAgent, `"stop_hook_active":false`)); end.Again != (i == 1) {
			t.Errorf("after %q, again is %v", prompt, end.Again)
		}
	}
}
