package opencode

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// The events that the plugin forwards.
const (
	chatMessage = "chat.message"
	agentText   = "experimental.text.complete"
	beforeTool  = "tool.execute.before"
	afterTool   = "tool.execute.after"
	sessionIdle = "session.idle"
)

var events = host.Events{Used: []host.Named{
	{Name: chatMessage, Kind: host.Other}, {Name: agentText, Kind: host.Other}, {Name: sessionIdle, Kind: host.Other},
	{Name: beforeTool, Kind: host.Call}, {Name: afterTool, Kind: host.Result},
}}

// payload is what plugin.js sends: the two arguments of OpenCode's handler, and what only the plugin knows.
type payload struct {
	Event   string
	Run     string // the session of the human; Input.SessionID differs in a subagent
	Dir     string `json:"directory"`
	Servers []string
	// Instructions are the files that the configuration adds, and Plan is the session's plan file.
	Instructions []string
	Plan         string
	// DefaultPrompts says that no rule of the user's asks for a prompt, so that any is one of OpenCode's own.
	DefaultPrompts bool
	Said           string
	Batch          string                                     // the model's message that holds the call
	Again          bool                                       // the plugin has sent the agent back since the human's last message
	First          bool                                       // the message is the first that the plugin has seen in its session
	Command        struct{ Name, Arguments, Template string } // the slash command that the message came from
	Input          struct {
		SessionID, CallID, Tool string
		Args                    json.RawMessage
	}
	Output struct {
		Args, Output, Content, Metadata json.RawMessage
		Parts                           []struct {
			Type, Text         string
			Synthetic, Ignored bool
		}
	}
}

// Decode implements host.Host.
func (Host) Decode(request host.Request) (host.Event, error) {
	var p payload
	err := json.Unmarshal(request.Payload, &p)
	p.Run = cmp.Or(p.Run, p.Input.SessionID)
	p.Dir, _ = filepath.Abs(p.Dir) // Placed reports a failure
	kind, unknown := events.Kind(p.Event)
	event := host.Event{Kind: kind, Name: p.Event, Restricted: !p.DefaultPrompts, Session: host.Session{
		Host: profile.Loading(p.instructions(request.Env)...),
		ID:   p.Run, Project: p.Dir, Presence: request.ChatPresence(),
	}}
	event.Action.Tool = p.Input.Tool
	if err = cmp.Or(host.Mistyped(err), unknown, toolcall.Placed(p.Run, p.Dir)); err != nil {
		return event, err
	}
	switch p.Event {
	case chatMessage:
		if p.Input.SessionID == p.Run {
			event.Heard = p.humanWords()
			if p.First {
				event.Kind = host.Start
			}
		}
	case agentText:
		if p.Input.SessionID == p.Run {
			event.Said = toolcall.LastWords(p.Said)
		}
	case sessionIdle:
		if p.Input.SessionID == p.Run {
			event.Kind, event.Again = host.TurnEnd, p.Again
		}
	case beforeTool:
		event.Action, err = p.action(p.Output.Args)
	case afterTool:
		event.Action, _ = p.action(p.Input.Args) // the result is scanned even if the call cannot be read
		p.readResult(&event)
	}
	return event, err
}

// instructions leaves out those that OpenCode fetches from the web.
func (p payload) instructions(env host.Env) (patterns []string) {
	for _, pattern := range p.Instructions {
		if !strings.Contains(pattern, "://") {
			patterns = append(patterns, path.Clean(pattern))
		}
	}
	if home(env) != filepath.Join(env.Home, ".config", name) {
		patterns = append(patterns, host.Pattern(home(env), "AGENTS.md"))
	}
	return patterns
}

func (p payload) action(arguments json.RawMessage) (action.Action, error) {
	call := action.Action{ID: p.Input.CallID, Tool: p.Input.Tool, Dir: p.Dir, Batch: p.Batch}
	if p.Input.SessionID != p.Run {
		call.Agent = p.Input.SessionID
	}
	args := toolcall.Parse(arguments)
	err := args.Read(&call, tools)
	if call.Kind == action.Tool && call.Server == "" {
		call.Server, call.Name = toolcall.SplitServer(call.Tool, "_", p.Servers)
	}
	return call, err
}

// humanWords leaves out attached files. Of a slash command it takes what was typed and the template, since
// the message itself may hold the output of programs.
func (p payload) humanWords() []history.Message {
	if p.Command.Name != "" {
		heard := toolcall.Typed("/" + p.Command.Name + " " + p.Command.Arguments)
		if p.Command.Template != "" {
			heard = append(heard, history.Message{Source: history.Command, Text: p.Command.Template})
		}
		return heard
	}
	var typed []string
	for _, part := range p.Output.Parts {
		if part.Type == "text" && !part.Synthetic && !part.Ignored {
			typed = append(typed, part.Text)
		}
	}
	text := strings.Join(typed, "\n")
	if p.First {
		text = unquoted(text)
	}
	return toolcall.Typed(text)
}

// unquoted takes off the quotes that `opencode run` puts around a prompt that was one argument, in which the user's
// own words would pass for a quotation. Piped input follows them.
func unquoted(text string) string {
	inner, opened := strings.CutPrefix(text, `"`)
	end := strings.Index(strings.ReplaceAll(inner, `\"`, "  "), `"`)
	if !opened || end < 0 || end+1 < len(inner) && inner[end+1] != '\n' {
		return text
	}
	return strings.ReplaceAll(inner[:end], `\"`, `"`) + inner[end+1:]
}

func (p payload) readResult(event *host.Event) {
	event.Text = cmp.Or(host.Text(p.Output.Output), host.Text(p.Output.Content, "type", "data", "blob"))
	metadata := toolcall.Parse(p.Output.Metadata)
	switch event.Action.Tool {
	case "bash":
		var status int
		event.Failed = metadata.Decode("exit", &status) && status != 0
	case "task":
		if event.Subagent = metadata.Optional("sessionId"); event.Subagent != "" {
			event.Kind = host.Return
		}
	case "plan_exit": // it fails unless a person says yes
		event.Heard = toolcall.PlanIn(p.Plan)
	case "question":
		var questions []struct{ Question string }
		var chosen [][]string
		if toolcall.Parse(p.Input.Args).Decode("questions", &questions) && metadata.Decode("answers", &chosen) {
			for i := range min(len(questions), len(chosen)) {
				event.Heard = append(event.Heard, toolcall.Answer(questions[i].Question, chosen[i]...)...)
			}
		}
	}
}
