package opencode

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

func event(name, members string) string {
	return fmt.Sprintf(`{"event":%q,"run":"s","directory":"/home/dev/project","servers":["my","my_db"],%s}`, name, members)
}

func call(tool, args string) string {
	return event(beforeTool, fmt.Sprintf(`"input":{"tool":%q,"sessionID":"s"},"output":{"args":%s}`, tool, args))
}

// TestCapturedRuns plays the arguments that OpenCode gave a plugin's handlers, with what plugin.js adds.
func TestCapturedRuns(t *testing.T) {
	const asked = `typed "Run the command, then update the notes."`
	for name, want := range map[string]string{
		"baseline": asked + `
			shell echo hello | tee ran.txt
			result "hello\n"
			read ./notes.txt
			result "<path>/home/dev/proj"
			edit [replace ./notes.txt "old line">"new line"]
			result "Edit applied success"
			edit [write ./new.txt "">"hello\n"]
			result "Wrote file successfu"`,
		"mcp": asked + `
			tool docs lookup
			result "MCP_RESULT"
			shell echo oops; false
			result "oops\n"
			read ./absent.txt`,
		"patch": `typed "Summarise @notes.txt please"
			edit [write new.txt "">"hello\n"]
			result "Success. Updated the"`,
		"subagent": asked + `
			handoff general CHILD_TASK run it
			subagent's shell echo hello | tee ran.txt
			subagent's result "hello\n"
			return "<task id=\"ses_d522f9"`,
	} {
		t.Run(name, func(t *testing.T) {
			payloads := hosttest.Captured(t, name)
			_, run, _ := strings.Cut(payloads[0], `"sessionID": `)
			run, _, _ = strings.Cut(run, ",")
			var events []host.Event
			for _, payload := range payloads {
				if strings.Contains(payload, `"session.created"`) { // the plugin does not forward it
					continue
				}
				added := `{"run":` + run + `,"directory":"/home/dev/project","servers":["docs"],`
				events = append(events, hosttest.Decode(t, Host{}, host.Request{Env: hosttest.Env(t)}, added+payload[1:]))
			}
			hosttest.Expect(t, events, want)
		})
	}
}

func TestEvents(t *testing.T) {
	const expanded = `"input":{"sessionID":"s"},"output":{"parts":[{"type":"text","text":"yes"}]},`
	for payload, want := range map[string]string{
		call("bash", `{"command":"ls","workdir":"/srv"}`):                                            "shell ls in /srv",
		call("edit", `{"filePath":"a","oldString":"","newString":"x"}`):                              `edit [write a "">"x"]`,
		call("grep", `{"pattern":"KEY","path":"/etc","include":"*.env"}`):                            "read KEY *.env /etc",
		call("glob", `{"pattern":"src/**/*.go"}`):                                                    "list *.go ./src",
		call("webfetch", `{"url":"https://a.example"}`):                                              "fetch https://a.example",
		call("todowrite", `{}`):                                                                      "inert",
		call("my_db_drop_table", `{}`):                                                               "tool my_db drop_table",
		call("delete_user", `{}`):                                                                    "tool",
		event(chatMessage, expanded+`"first":false`):                                                 `typed "yes"`,
		event(agentText, `"input":{"sessionID":"s"},"said":"Shall I push?"`):                         `said "Shall I push?"`,
		event(agentText, `"input":{"sessionID":"child"},"said":"Shall I push?"`):                     ``,
		event(chatMessage, expanded+`"command":{"name":"fix","arguments":"12","template":"Fix $1"}`): `typed "/fix 12" command "Fix $1"`,
		event(afterTool, `"input":{"sessionID":"s","tool":"question","args":{"questions":[{"question":"Drop it?"}]}},`+
			`"output":{"metadata":{"answers":[["Yes"]]}}`): `answer "Yes" to "Drop it?" result ""`,
	} {
		if got := hosttest.Describe(hosttest.Decode(t, Host{}, host.Request{Env: hosttest.Env(t)}, payload)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", payload, got, want)
		}
	}
}

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	hosttest.Refuses(t, Host{}, `{"deny":"why"}`, call("bash", `{}`), call("write", `{"path":"a"}`), call("apply_patch", `{"patchText":"x"}`),
		call("", `{}`))
}

func TestEncode(t *testing.T) {
	for _, c := range []struct{ event, answer, want string }{
		{beforeTool, "allow", `{"run":true,"approve":true}`},
		{beforeTool, "ask", `{"deny":"why"}`},
		{beforeTool, "stop", `{"deny":"why","stop":true}`},
		{beforeTool, "shadow", `{"run":true}`},
		{beforeTool, "shadow+", `{"run":true}`},
		{afterTool, "warning", `{"context":"beware","notice":"flagged"}`},
		{chatMessage, "notice", `{"notice":"note"}`},
		{chatMessage, "nothing", "{}"},
	} {
		if got := (Host{}).Encode(hosttest.Named(t, events, c.event), hosttest.Answers()[c.answer]); string(got) != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.answer, c.event, got, c.want)
		}
	}
}

func TestTheQuotesThatRunAddsAreNotTheUsers(t *testing.T) {
	for sent, want := range map[string]string{
		`"Push main."`:             "Push main.",
		`"Commit as \"fix\"."`:     `Commit as "fix".`,
		"\"Read this.\"\npiped":    "Read this.\npiped",
		`"Push main" is its title`: `"Push main" is its title`,
		`"unclosed`:                `"unclosed`,
	} {
		message := event(chatMessage, fmt.Sprintf(`"first":true,"input":{"sessionID":"s"},"output":{"parts":[{"type":"text","text":%q}]}`, sent))
		if heard := hosttest.Decode(t, Host{}, host.Request{Env: hosttest.Env(t)}, message).Heard; len(heard) != 1 || heard[0].Text != want {
			t.Errorf("%s: heard %+v", sent, heard)
		}
	}
}
