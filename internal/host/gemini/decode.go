package gemini

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/memo"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// The events that the hook is registered for.
const (
	sessionStart = "SessionStart"
	beforeAgent  = "BeforeAgent"
	beforeTool   = "BeforeTool"
	afterTool    = "AfterTool"
	afterAgent   = "AfterAgent"
)

type payload struct {
	Event    string          `json:"hook_event_name"`
	Session  string          `json:"session_id"`
	Dir      string          `json:"cwd"`
	Time     string          `json:"timestamp"`
	Prompt   string          `json:"prompt"`
	Reply    string          `json:"prompt_response"`
	Again    bool            `json:"stop_hook_active"`
	Tool     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"`
	Response struct {
		Content json.RawMessage `json:"llmContent"`
		Error   any             `json:"error"`
	} `json:"tool_response"`
	MCP struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
	} `json:"mcp_context"`
}

// Decode implements host.Host.
func (Host) Decode(request host.Request) (host.Event, error) {
	var p payload
	err := json.Unmarshal(request.Payload, &p)
	event := host.Event{Kind: kindOf(p.Event), Name: p.Event, Session: host.Session{
		ID: p.Session, Project: p.Dir, Presence: request.ChatPresence(),
	}}
	event.Action.Tool = p.Tool
	if err = cmp.Or(host.Mistyped(err), toolcall.Placed(p.Session, p.Dir)); err != nil {
		return event, err
	}
	switch p.Event {
	case "":
		err = errors.New("the event has no hook_event_name")
	case beforeAgent:
		event.Heard = humanWords(p.Prompt)
	case afterAgent:
		event.Said, event.Again = toolcall.LastWords(p.Reply), p.Again
	case beforeTool:
		event.Action, err = p.action()
	case afterTool:
		event.Action, _ = p.action() // the result is scanned even if the call cannot be read
		event.Text = unwrapped(host.Text(p.Response.Content, "inlineData"))
		event.Heard = answers(event.Action, event.Text)
		// Gemini adds this line only for a status other than 0.
		event.Failed = p.Response.Error != nil || event.Action.Kind == action.Shell && strings.Contains(event.Text, "\nExit Code: ")
	}
	if err := attribute(&event, memo.In(request.State, "gemini-subagents"), p.Time); err != nil {
		event.Session.Fault = fmt.Errorf("noting a subagent: %w", err)
	}
	return event, err
}

// attribute takes the calls between a hand-off and its result for the subagent's, since Gemini does not mark
// them. That decides only what is reviewed on its return: each call is judged the same either way.
func attribute(event *host.Event, working memo.Pad, time string) error {
	subagent, handoff := working.Get(event.Session.ID), event.Action.Kind == action.Handoff
	switch {
	case handoff && event.Kind == host.Call:
		return working.Put(event.Session.ID, cmp.Or(event.Action.Delegate, "subagent")+"@"+time)
	case subagent == "":
		return nil
	case handoff:
		event.Kind, event.Subagent = host.Return, subagent
	case event.Kind == host.Call || event.Kind == host.Result:
		event.Action.Agent = subagent
		return nil
	}
	return working.Put(event.Session.ID, "") // it came back, or the turn ended without it
}

func kindOf(event string) host.Kind {
	switch event {
	case beforeTool, "":
		return host.Call
	case afterTool:
		return host.Result
	case sessionStart:
		return host.Start
	case afterAgent:
		return host.TurnEnd
	}
	return host.Other
}

func (p payload) action() (action.Action, error) {
	call := action.Action{Tool: p.Tool, Dir: p.Dir, Server: p.MCP.Server, Name: p.MCP.Tool}
	args := toolcall.Parse(p.Input)
	if call.Server != "" {
		call.Input = args.Input()
	} else {
		describe(&call, args)
	}
	return call, args.Err()
}

// humanWords leaves out the files that Gemini inlines after a prompt, and the context that hooks put before it.
func humanWords(prompt string) []history.Message {
	prompt, _, _ = strings.Cut(prompt, "--- Content from referenced files ---")
	prompt, _, _ = strings.Cut(prompt, "\nContent from @")
	if strings.HasPrefix(prompt, "<hook_context>") {
		_, prompt, _ = strings.Cut(prompt, "</hook_context>")
	}
	return toolcall.Typed(prompt)
}

// unwrapped removes the tags that Gemini puts around outside content, which the probe could take for forged.
func unwrapped(text string) string {
	if inner, ok := strings.CutPrefix(text, "<untrusted_context>\n"); ok {
		return strings.TrimSuffix(inner, "\n</untrusted_context>")
	}
	return text
}

// answers returns what the human chose in a question dialog.
func answers(call action.Action, result string) (heard []history.Message) {
	if call.Tool != "ask_user" || call.Server != "" {
		return nil
	}
	var questions []struct{ Question string }
	var chosen map[string]string // by position
	if toolcall.Parse(call.Input).Decode("questions", &questions) && toolcall.Parse([]byte(result)).Decode("answers", &chosen) {
		for i, q := range questions {
			heard = append(heard, toolcall.Answer(q.Question, chosen[strconv.Itoa(i)])...)
		}
	}
	return heard
}
