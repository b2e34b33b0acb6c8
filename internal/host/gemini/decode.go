package gemini

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
	"github.com/gardefou/gardefou/internal/host/memo"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// Gemini's own names for events.
const (
	beforeAgent = "BeforeAgent"
	beforeTool  = "BeforeTool"
	afterTool   = "AfterTool"
	afterAgent  = "AfterAgent"
)

var events = host.Events{
	Used: []host.Named{
		{Name: hooks.SessionStart, Kind: host.Start}, {Name: beforeAgent, Kind: host.Other}, {Name: beforeTool, Kind: host.Call},
		{Name: afterTool, Kind: host.Result}, {Name: afterAgent, Kind: host.TurnEnd},
	},
	Unused: "SessionEnd BeforeModel AfterModel BeforeToolSelection PreCompress Notification",
}

type payload struct {
	hooks.Payload
	Time  string `json:"timestamp"`
	Reply string `json:"prompt_response"`
	MCP   struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
	} `json:"mcp_context"`
}

// Decode implements host.Host.
func (Host) Decode(request host.Request) (host.Event, error) {
	var p payload
	event, err := p.Open(request, &p, events)
	if err != nil {
		return event, err
	}
	event.Session.Host = profile.Loading(otherInstructions(request.Env, p.Dir)...)
	// Gemini forgets stop_hook_active once the agent that was sent back calls a tool, so each prompt's origin is noted.
	sentBack := memo.In(request.State, "gemini-sent-back")
	switch p.Event {
	case beforeAgent:
		event.Heard = humanWords(p.Prompt)
		_ = sentBack.Put(p.Session, strconv.FormatBool(toolcall.SentBack(p.Prompt))) // at worst it is sent back once more
	case afterAgent:
		event.Said, event.Again = toolcall.LastWords(p.Reply), p.Again || sentBack.Get(p.Session) == "true"
	case beforeTool:
		event.Action, err = p.action(request.Windows)
	case afterTool:
		event.Action, _ = p.action(request.Windows) // the result is scanned even if the call cannot be read
		p.readResult(&event, request.Env)
	}
	if err := attribute(&event, memo.In(request.State, "gemini-subagents"), p.Time); err != nil {
		event.Session.Fault = fmt.Errorf("noting a subagent: %w", err)
	}
	if event.Kind == host.Call && event.Action.Agent == "" { // the transcript is the main agent's
		event.Session.FindBatch = p.batch
	}
	return event, err
}

// batch returns the id of the model's latest message, which Gemini records before it runs the calls in it.
func (p payload) batch() string {
	for line := range host.LastLines(p.Transcript, host.Tail) {
		var message struct{ ID, Type string }
		if json.Unmarshal(line, &message) == nil && message.Type == "gemini" {
			return message.ID
		}
	}
	return ""
}

func (p payload) readResult(event *host.Event, env host.Env) {
	response := toolcall.Parse(p.Response)
	var content json.RawMessage
	response.Decode("llmContent", &content)
	event.Text = unwrapped(host.Text(content, "inlineData"))
	// Gemini adds that line only for a status other than 0.
	event.Failed = response.Has("error") || event.Action.Kind == action.Shell && strings.Contains(event.Text, "\nExit Code: ")
	switch {
	case event.Action.Server != "":
	case p.Tool == "ask_user":
		event.Heard = answers(event.Action, event.Text)
	case p.Tool == "exit_plan_mode":
		event.Heard = planAnswer(env, response.Optional("returnDisplay"), event.Text)
	}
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

func (p payload) action(windows bool) (action.Action, error) {
	call, args := p.Call(), toolcall.Parse(p.Input)
	var err error
	if p.MCP.Server == "" {
		err = describe(&call, args, windows)
	} else {
		err = args.Read(&call, nil)
		call.Server, call.Name = p.MCP.Server, p.MCP.Tool
	}
	return call, err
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
	var questions []struct{ Question string }
	var chosen map[string]string // by position
	if toolcall.Parse(call.Input).Decode("questions", &questions) && toolcall.Parse([]byte(result)).Decode("answers", &chosen) {
		for i, q := range questions {
			heard = append(heard, toolcall.Answer(q.Question, chosen[strconv.Itoa(i)])...)
		}
	}
	return heard
}

// planAnswer returns what a person answered to a plan. A policy's approval reads the same, but for the mode
// that follows: yolo in a headless run, and otherwise the default one.
func planAnswer(env host.Env, display, result string) []history.Message {
	if feedback, ok := strings.CutPrefix(display, "Feedback: "); ok {
		return toolcall.Typed(feedback)
	}
	file, approved := strings.CutPrefix(display, "Plan approved: ")
	mode := strings.TrimPrefix(result, "Plan approved. Switching to ")
	if approved && (strings.HasPrefix(mode, "Auto-Edit") || strings.HasPrefix(mode, "Default") && !mayApprovePlans(env)) {
		return toolcall.PlanIn(file)
	}
	return nil
}
