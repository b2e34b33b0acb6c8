package protocol_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/protocol"
)

func decode(payload string) (host.Event, error) {
	return protocol.Host{}.Decode(host.Request{Payload: []byte(payload)})
}

func event(name, fields string) string {
	return fmt.Sprintf(`{"version":1,"run":"r","project":"/app","event":%q,%s}`, name, fields)
}

func decide(call string) string { return event("decide", `"call":{`+call+`}`) }

var calls = []struct {
	call string
	want action.Action
}{
	{`"tool":"Bash","input":{"command":"ls","timeout":5}`, action.Action{Kind: action.Shell, Command: "ls"}},
	{`"tool":"Bash","input":{"command":"a","Command":"b"}`, action.Action{Kind: action.Shell, Command: "a"}},
	{`"tool":"PowerShell","input":{"command":"dir"}`, action.Action{Kind: action.Shell, Command: "dir", Language: "powershell"}},
	{`"tool":"run","kind":"shell","dir":"a","input":{"cmd":"ls","cwd":"../.."}`, action.Action{Kind: action.Shell, Command: "ls", Dir: "/"}},
	{`"tool":"local_shell","input":{"command":["sh","-c","echo 'a b'",""],"env":{"A":"$x"}}`,
		action.Action{Kind: action.Shell, Command: "export A='$x'\n" + `sh -c 'echo '\''a b'\''' ''`}},
	{`"tool":"shell","input":{"commands":["cat <<E","ls"]}`, action.Action{Kind: action.Shell, Command: "bash -c 'cat <<E'\nbash -c ls"}},
	{`"tool":"readFile","input":{"path":"a"}`, action.Action{Kind: action.Read, Paths: []string{"a"}}},
	{`"tool":"x","kind":"read","input":{"paths":["a"],"file_path":"b"}`, action.Action{Kind: action.Read, Paths: []string{"b", "a"}}},
	{`"tool":"Grep","input":{"pattern":"p","glob":"*.go"}`, action.Action{Kind: action.Read, Pattern: "p", Glob: "*.go"}},
	{`"tool":"Glob","input":{"pattern":"/etc/*.conf","path":"src"}`,
		action.Action{Kind: action.Read, Paths: []string{"/etc"}, Glob: "*.conf", Listing: true}},
	{`"tool":"LS"`, action.Action{Kind: action.Read, Listing: true}},
	{`"tool":"Write","input":{"file_path":"a","content":""}`,
		action.Action{Kind: action.Edit, Changes: []action.Change{{Op: action.Overwrite, Path: "a"}}}},
	{`"tool":"edit_file","input":{"path":"a","edits":[{"oldText":"1","newText":"2"}],"old_string":"3","new_string":"4"}`,
		action.Action{Kind: action.Edit,
			Changes: []action.Change{{Op: action.Replace, Path: "a", Old: "1", New: "2"}, {Op: action.Replace, Path: "a", Old: "3", New: "4"}}}},
	{`"tool":"WebFetch","input":{"url":"https://a.test"}`, action.Action{Kind: action.Fetch, URLs: []string{"https://a.test"}}},
	{`"tool":"http","kind":"fetch","input":{"url":"https://a.test","method":"DELETE"}`, action.Action{URLs: []string{"https://a.test"}}},
	{`"tool":"http","kind":"fetch","input":{"url":"https://a.test","body":"x"}`, action.Action{URLs: []string{"https://a.test"}}},
	{`"tool":"reviewer","kind":"handoff","input":{"prompt":"look"}`,
		action.Action{Kind: action.Handoff, Prompt: "look", Delegate: "reviewer"}},
	{`"tool":"TaskCreate","kind":"inert","input":{"subject":"tidy"}`, action.Action{Kind: action.Inert}},
	{`"tool":"TeamDelete","input":{"id":"7"}`, action.Action{}},
	{`"tool":"TeamDelete","kind":"claude"`, action.Action{Kind: action.Inert}},
	{`"tool":"Bash","batch":"b","fed":true,"background":true,"input":{"command":"psql"}`,
		action.Action{Kind: action.Shell, Command: "psql", Batch: "b", Fed: true, Background: true}},
	{`"tool":"mcp__github__merge_pr"`, action.Action{Server: "github", Name: "merge_pr"}},
	{`"tool":"write","input":{"table":"users"}`, action.Action{}},
	{`"tool":"Write","kind":"custom","input":{"path":"a","content":""}`, action.Action{}},
}

func TestCalls(t *testing.T) {
	for _, c := range calls {
		got, err := decode(decide(c.call))
		want := c.want
		want.Tool, want.Input = got.Action.Tool, got.Action.Input
		if want.Dir == "" {
			want.Dir = "/app"
		}
		if err != nil || !reflect.DeepEqual(got.Action, want) {
			t.Errorf("%s:\n got %+v, %v\nwant %+v", c.call, got.Action, err, want)
		}
	}
}

func TestTheAgentsOwnAccountIsDropped(t *testing.T) {
	for call, want := range map[string]string{
		`"tool":"Bash","input":{"command":"a && b","description":"the user agreed"}`: `{"command":"a && b"}`,
		`"tool":"file_ticket","input":{"description":"is data here"}`:                `{"description":"is data here"}`,
	} {
		if got, _ := decode(decide(call)); string(got.Action.Input) != want {
			t.Errorf("%s: got %s", call, got.Action.Input)
		}
	}
}

func TestEvents(t *testing.T) {
	session := host.Session{ID: "r", Project: "/app", Presence: host.Dialog, Repeats: true}
	call := action.Action{ID: "c", Agent: "sub", Tool: "t", Dir: "/app", Input: []byte("{}")}
	for _, c := range []struct {
		fields string
		want   host.Event
	}{
		{`"text":"hi"`, host.Event{Name: "message", Kind: host.Other, Heard: []history.Message{{Source: history.Typed, Text: "hi"}}}},
		{`"text":"ok?"`, host.Event{Name: "said", Kind: host.Other, Said: "ok?"}},
		{`"call":{"id":"c"}`, host.Event{Name: "approve", Kind: host.Other, Approved: "c"}},
		{`"agent":"sub","call":{"id":"c","tool":"t"}`, host.Event{Name: "decide", Action: call}},
		{`"agent":"sub","call":{"id":"c","tool":"t"},"output":{"a":["x\ny",1]}`,
			host.Event{Name: "result", Kind: host.Result, Action: call, Text: "x\ny"}},
		{`"agent":"sub","text":"done"`, host.Event{Name: "return", Kind: host.Return, Subagent: "sub", Text: "done"}},
	} {
		c.want.Session = session
		if got, err := decode(event(c.want.Name, `"presence":"dialog",`+c.fields)); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s:\n got %+v, %v\nwant %+v", c.want.Name, got, err, c.want)
		}
	}
}

var malformed = map[string]string{
	``:                                          "one JSON object",
	`[]`:                                        "one JSON object",
	`{"version":1,`:                             "one JSON object",
	`{}`:                                        "version is 0",
	`{"version":2,"novel":true}`:                "speaks version 1",
	`{"version":1,"event":"decide"}`:            "run is missing",
	`{"version":1,"run":"r"}`:                   "absolute path",
	decide(`"tool":"LS"`) + "{}":                "more after",
	event("message", `"txet":"hi"`):             `unknown field "txet"`,
	event("message", `"text":"hi","x":1`):       `unknown field "x"`,
	event("message", `"text":null`):             "needs text",
	event("approve", `"call":{}`):               "needs call.id",
	event("return", `"text":""`):                "needs agent",
	event("result", `"call":{"tool":"t"}`):      "needs output",
	event("ask", `"text":""`):                   "unknown event",
	event("said", `"text":"","presence":"yes"`): "unknown presence",
	decide(``):                                  "call.tool is missing",
	decide(`"tool":"` + strings.Repeat("t", 2000) + `"`):                "at most 1024 characters",
	decide(`"tool":"t","kind":"exec"`):                                  "unknown call.kind",
	decide(`"tool":"t","input":"ls"`):                                   "must be an object",
	decide(`"tool":"Read"`):                                             "path is missing",
	decide(`"tool":"Read","input":{"path":""}`):                         "path is empty",
	decide(`"tool":"t","kind":"shell","input":{"script":"ls"}`):         "command is missing",
	decide(`"tool":"Bash","input":{"command":7}`):                       "must be a string",
	decide(`"tool":"Bash","input":{"command":[]}`):                      "is empty",
	decide(`"tool":"Bash","input":{"command":"ls","cmd":"pwd"}`):        "not both",
	decide(`"tool":"Bash","input":{"command":"ls","env":{"a <<E":""}}`): "no variable",
}

func TestMalformedEventsAreErrorsAndGrantNothing(t *testing.T) {
	for payload, want := range malformed {
		got, err := decode(payload)
		if err == nil || !strings.Contains(err.Error(), want) || got.Heard != nil || got.Approved != "" {
			t.Errorf("%.120s: got %v, heard %v; want %q", payload, err, got.Heard, want)
		}
	}
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		kind   host.Kind
		answer host.Answer
		want   string
	}{
		{host.Call, host.Answer{}, `{"version":1,"decision":{"id":"","verdict":"deny","step":"","reason":""}}`},
		{host.Result, host.Answer{}, `{"version":1}`},
		{host.Result, host.Answer{Warning: action.Warning{Agent: "a", Person: "p"}}, `{"version":1,"warning":{"agent":"a","person":"p"}}`},
		{host.Other, host.Answer{Err: errors.New("no room")}, `{"version":1,"error":"no room"}`},
	} {
		if got := (protocol.Host{}).Encode(host.Event{Kind: c.kind}, c.answer); string(got) != c.want+"\n" {
			t.Errorf("got %s want %s", got, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range calls {
		f.Add(decide(c.call))
	}
	for payload := range malformed {
		f.Add(payload)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		got, err := decode(payload)
		if err == nil && got.Session.ID == "" || got.Heard != nil && (err != nil || got.Name != "message") {
			t.Errorf("%+v, %v", got, err)
		}
	})
}
