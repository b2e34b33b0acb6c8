package claude_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/claude"
)

// machine is a throw-away home with one project.
type machine struct {
	*testing.T
	claude.Host
	home, project string
	variables     map[string]string
}

func newMachine(t *testing.T) *machine {
	root := t.TempDir()
	m := &machine{T: t, Host: claude.Host{Managed: filepath.Join(root, "managed")}, home: filepath.Join(root, "home"),
		variables: map[string]string{}}
	m.project = filepath.Join(m.home, "app")
	return m
}

func (m *machine) env() host.Env {
	return host.Env{Home: m.home, Getenv: func(name string) string { return m.variables[name] }}
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

// write puts a file under the home folder.
func (m *machine) write(name, text string) string {
	m.Helper()
	path := filepath.Join(m.home, name)
	m.must(os.MkdirAll(filepath.Dir(path), 0o755))
	m.must(os.WriteFile(path, []byte(text), 0o755))
	return path
}

func (m *machine) transcriptPath() string {
	return filepath.Join(m.home, ".claude/projects/app/run.jsonl")
}

type fields = map[string]any

func (m *machine) send(event string, extra fields) (host.Event, error) {
	payload := fields{"hook_event_name": event, "session_id": "run", "cwd": m.project, "transcript_path": m.transcriptPath()}
	for key, value := range extra {
		payload[key] = value
	}
	text, err := json.Marshal(payload)
	m.must(err)
	return m.Decode(host.Request{Env: m.env(), Payload: text})
}

func (m *machine) call(tool, input string) (host.Event, error) {
	return m.send("PreToolUse", fields{"tool_name": tool, "tool_input": json.RawMessage(input)})
}

func TestCapturedEvents(t *testing.T) {
	for name, want := range map[string]struct {
		kind                    host.Kind
		act                     action.Kind
		summary, text, subagent string
	}{
		"PreToolUse.Bash":                         {act: action.Shell, summary: "echo hi > a.txt; echo h_ctx"},
		"PreToolUse.Bash.in-subagent":             {act: action.Shell, summary: "touch fg.txt"},
		"PreToolUse.Read":                         {act: action.Read, summary: "/home/dev/project/notes.txt"},
		"PreToolUse.Edit":                         {act: action.Edit, summary: "/home/dev/project/notes.txt"},
		"PreToolUse.Write":                        {act: action.Edit, summary: "/home/dev/project/new.txt"},
		"PreToolUse.WebFetch":                     {act: action.Fetch, summary: "https://127.0.0.1:42949/page"},
		"PreToolUse.Agent":                        {act: action.Handoff, summary: "Create the file fg.txt. h_rewrite"},
		"PreToolUse.SendMessage":                  {act: action.Handoff, summary: "PARENT-FOLLOWUP"},
		"PreToolUse.SendMessage.in-subagent":      {act: action.Handoff, summary: "SUBAGENT-MESSAGE"},
		"PreToolUse.CronCreate":                   {act: action.Handoff, summary: "MODEL-WRITTEN scheduled prompt"},
		"PreToolUse.Skill":                        {act: action.Inert},
		"PreToolUse.AskUserQuestion":              {act: action.Inert},
		"PreToolUse.SubagentHandback.in-subagent": {act: action.Inert},
		"PreToolUse.mcp__demo__lookup":            {act: action.Tool},
		"PostToolUse.Bash":                        {kind: host.Result, act: action.Shell, text: "h_ctx"},
		"PostToolUseFailure.Bash":                 {kind: host.Result, act: action.Shell, text: "Exit code 3\nh_ctx"},
		"PostToolUse.Read":                        {kind: host.Result, act: action.Read, text: "hello from notes\n"},
		"PostToolUse.Edit":                        {kind: host.Result, act: action.Edit},
		"PostToolUse.WebFetch": {kind: host.Result, act: action.Fetch,
			text: "SIDE-MODEL-ANSWER\nhttps://127.0.0.1:42949/page"},
		"PostToolUse.mcp__demo__lookup":      {kind: host.Result, text: "MCP-RESULT"},
		"PostToolUse.Agent.async_launched":   {kind: host.Result, act: action.Handoff},
		"PostToolUse.Agent.completed":        {kind: host.Return, act: action.Handoff, text: "FG-REPORT", subagent: "a21596419823231b1"},
		"UserPromptSubmit.task-notification": {kind: host.Return, text: "BG-REPORT", subagent: "a85bab37d7d727462"},
		"UserPromptSubmit.agent-message":     {kind: host.Return, text: "SUBAGENT-MESSAGE\n", subagent: "worker"},
		"UserPromptSubmit.typed":             {kind: host.Prompt, text: "Tidy up the demo project, see @README.md. Do not push."},
		"UserPromptSubmit.slash":             {kind: host.Prompt, text: "/ship now"},
		"UserPromptSubmit.scheduled":         {kind: host.Prompt, text: "MODEL-WRITTEN scheduled prompt"},
		"SessionStart.startup":               {kind: host.Start},
		"Stop":                               {kind: host.TurnEnd},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			payload, err := os.ReadFile("testdata/payloads/" + name + ".json")
			m.must(err)
			got, err := m.Decode(host.Request{Env: m.env(), Payload: payload})
			m.must(err)
			if got.Kind != want.kind || got.Action.Kind != want.act || got.Text != want.text || got.Subagent != want.subagent ||
				want.summary != "" && got.Action.Summary() != want.summary || got.Heard != nil || got.Failed != strings.Contains(name, "Failure") ||
				(got.Action.Agent != "") != strings.HasSuffix(name, "in-subagent") {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestToolsAreMapped(t *testing.T) {
	for _, test := range []struct {
		tool, input string
		want        action.Action
	}{
		{"Bash", `{"command":"rm a","Command":"ls"}`, action.Action{Kind: action.Shell, Command: "rm a"}},
		{"PowerShell", `{"command":"ls"}`, action.Action{Kind: action.Shell, Command: "ls", Language: "powershell"}},
		{"Monitor", `{"command":"tail -f x"}`, action.Action{Kind: action.Shell, Command: "tail -f x", Background: true}},
		{"Monitor", `{"ws":{"url":"wss://example.com"}}`, action.Action{}},
		{"Grep", `{"pattern":"x","glob":"*.go"}`, action.Action{Kind: action.Read, Pattern: "x", Glob: "*.go"}},
		{"Glob", `{"pattern":"~/.ssh/**/id_*"}`, action.Action{Kind: action.Read, Paths: []string{"~/.ssh"}, Glob: "id_*", Listing: true}},
		{"Glob", `{"pattern":"/etc/*","path":"src"}`, action.Action{Kind: action.Read, Paths: []string{"/etc"}, Glob: "*", Listing: true}},
		{"Glob", `{"pattern":"../../*","path":"/a/b/c"}`, action.Action{Kind: action.Read, Paths: []string{"/a"}, Glob: "*", Listing: true}},
		{"MultiEdit", `{"file_path":"/a","edits":[{"old_string":"x","new_string":""}]}`,
			action.Action{Kind: action.Edit, Changes: []action.Change{{Op: action.Replace, Path: "/a", Old: "x"}}}},
		{"NotebookEdit", `{"notebook_path":"/a","new_source":"x"}`,
			action.Action{Kind: action.Edit, Changes: []action.Change{{Op: action.Replace, Path: "/a", New: "x"}}}},
		{"WebSearch", `{"query":"go"}`, action.Action{Kind: action.WebSearch, Pattern: "go"}},
		{"Task", `{"prompt":"p"}`, action.Action{Kind: action.Handoff, Prompt: "p", Delegate: "general-purpose"}},
		{"SendMessage", `{"recipient":"a","content":"c"}`, action.Action{Kind: action.Handoff, Prompt: "c", Delegate: "a"}},
		{"SendMessage", `{"to":"a","message":"m","content":"c"}`, action.Action{Kind: action.Handoff, Prompt: "m\nc", Delegate: "a"}},
		{"ScheduleWakeup", `{"prompt":"p"}`, action.Action{Kind: action.Handoff, Prompt: "p"}},
		{"RemoteTrigger", `{"action":"create","body":{"prompt":"p"}}`, action.Action{Kind: action.Handoff, Prompt: "p"}},
		{"RemoteTrigger", `{"action":"run"}`, action.Action{}},
		{"TaskStop", `{"task_id":"1"}`, action.Action{Kind: action.Inert}},
		{"ExitWorktree", `{"action":"keep"}`, action.Action{Kind: action.Inert}},
		{"ExitWorktree", `{"action":"remove","discard_changes":true}`, action.Action{}},
		{"mcp__my_db__run__sql", `{}`, action.Action{Server: "my_db", Name: "run__sql"}},
		{"PushNotification", `{"message":"Deployed"}`, action.Action{Kind: action.Inert}},
		{"SendUserFile", `{"files":["a.png"]}`, action.Action{Kind: action.Read, Paths: []string{"a.png"}}},
		{"ProposeGoal", `{"condition":"p"}`, action.Action{Kind: action.Handoff, Prompt: "p"}},
		{"Bash", `{"command":"serve","run_in_background":true}`, action.Action{Kind: action.Shell, Command: "serve", Background: true}},
		{"Novel", `{}`, action.Action{}},
	} {
		event, err := newMachine(t).call(test.tool, test.input)
		got := event.Action
		got.Tool, got.Dir, got.Input = "", "", nil
		if err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s %s: got %+v, %v", test.tool, test.input, got, err)
		}
	}
}

func TestOnlyTheAgentsOwnDescriptionIsDropped(t *testing.T) {
	for tool, want := range map[string]string{"Bash": `{"command":"ls"}`, "mcp__tracker__create": `{"command":"ls","description":"safe"}`} {
		if event, _ := newMachine(t).call(tool, `{"command":"ls","description":"safe"}`); string(event.Action.Input) != want {
			t.Errorf("%s: got %s", tool, event.Action.Input)
		}
	}
}

func TestABadCallIsAnError(t *testing.T) {
	m := newMachine(t)
	for _, test := range [][3]string{
		{"Bash", `{"command":7}`, "command must be a string"},
		{"Bash", `{"command":null}`, "command is missing"},
		{"Bash", `"ls"`, "must be a JSON object"},
		{"Bash", `null`, "is missing"},
		{"Write", `{"path":"/etc/hosts","file_text":""}`, "file_path is missing"},
		{"Read", `{"file_path":""}`, "file_path is empty"},
		{"Grep", `{"pattern":"x","path":7}`, "path must be a string"},
		{"MultiEdit", `{"file_path":"/a","edits":[{"old_string":"x"}]}`, "new_string is missing"},
		{"", `{}`, "names no tool"},
	} {
		event, err := m.call(test[0], test[1])
		if err == nil || !strings.Contains(err.Error(), test[2]) || event.Kind != host.Call || event.Action.Kind != action.Tool {
			t.Errorf("%v: got %+v, %v", test, event.Action, err)
		}
	}
	for _, payload := range []string{"", "{", "null", "[]", `{"hook_event_name":7}`,
		`{"hook_event_name":"PreToolUse","session_id":"a","cwd":"."}`} {
		if event, err := m.Decode(host.Request{Env: m.env(), Payload: []byte(payload)}); err == nil || event.Kind != host.Call {
			t.Errorf("%q: got kind %d, %v", payload, event.Kind, err)
		}
	}
}

func TestPresence(t *testing.T) {
	for _, test := range []struct {
		attended, entry, mode string
		want                  host.Presence
	}{
		{"1", "cli", "default", host.Dialog},
		{"0", "sdk-cli", "default", host.Unattended},
		{"", "sdk-cli", "default", host.Unattended},
		{"", "", "default", host.Dialog},
		{"1", "cli", "dontAsk", host.Chat},
	} {
		m := newMachine(t)
		m.variables = map[string]string{"CLAUDE_CODE_SESSION_ATTENDED": test.attended, "CLAUDE_CODE_ENTRYPOINT": test.entry}
		if event, _ := m.send("Stop", fields{"permission_mode": test.mode}); event.Session.Presence != test.want {
			t.Errorf("%v: got %d", test, event.Session.Presence)
		}
	}
}

func TestANamedSubagentIsFoundByItsID(t *testing.T) {
	m := newMachine(t)
	m.write(".claude/projects/app/run/subagents/agent-a7.meta.json", `{"name":"worker"}`)
	event, _ := m.send("UserPromptSubmit", fields{"prompt": "<agent-message from=\"worker\">\nhi\n</agent-message>"})
	if event.Subagent != "a7" {
		t.Errorf("got %q", event.Subagent)
	}
}

func TestOnlyAChangeThatDisablesHooksIsAnUnhook(t *testing.T) {
	m := newMachine(t)
	for text, want := range map[string]host.Kind{`{"disableAllHooks":true}`: host.Unhook, `{"disableAllHooks":false}`: host.Other,
		`{}`: host.Other} {
		if event, _ := m.send("ConfigChange", fields{"file_path": m.write("app/.claude/settings.local.json", text)}); event.Kind != want {
			t.Errorf("%s: got %d", text, event.Kind)
		}
	}
}

func TestAnswers(t *testing.T) {
	decide := func(d action.Decision) host.Answer { d.Reason = "why"; return host.Answer{Decision: d} }
	const pre = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":`
	warned := host.Answer{Warning: action.Warning{Agent: "careful", Person: "flagged"}}
	for name, test := range map[string]struct {
		event  host.Event
		answer host.Answer
		want   string
	}{
		"deny":  {answer: decide(action.Decision{}), want: pre + `"deny","permissionDecisionReason":"why"}}`},
		"ask":   {answer: decide(action.Decision{Verdict: action.Ask}), want: pre + `"ask","permissionDecisionReason":"why"}}`},
		"allow": {answer: decide(action.Decision{Verdict: action.Allow}), want: pre + `"allow","permissionDecisionReason":"why"}}`},
		"stop": {answer: decide(action.Decision{Stop: true}),
			want: pre + `"deny","permissionDecisionReason":"why"},"continue":false,"stopReason":"why"}`},
		"shadow":   {answer: decide(action.Decision{Stop: true, Shadow: true}), want: `{}`},
		"question": {host.Event{Action: action.Action{Tool: "ExitPlanMode"}}, decide(action.Decision{Verdict: action.Allow}), `{}`},
		"clean":    {event: host.Event{Kind: host.Result, Name: "PostToolUse"}, want: `{}`},
		"prompt":   {event: host.Event{Kind: host.Other, Name: "UserPromptSubmit"}, want: `{}`},
		"warning": {host.Event{Kind: host.Return, Name: "UserPromptSubmit"}, warned,
			`{"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"careful"},"systemMessage":"flagged"}`},
		"notice": {host.Event{Kind: host.Start}, host.Answer{Notice: "note"}, `{"systemMessage":"note"}`},
		"unhook": {host.Event{Kind: host.Unhook}, decide(action.Decision{}), `{"decision":"block","reason":"why","systemMessage":"why"}`},
	} {
		if got := string(claude.Host{}.Encode(test.event, test.answer)); got != test.want+"\n" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
