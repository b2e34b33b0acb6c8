package pi

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/plugin"
	"github.com/gardefou/gardefou/internal/host/toolcall"
	"github.com/gardefou/gardefou/internal/textfile"
)

// The events that the extension forwards.
const (
	sessionStart = "session_start"
	input        = "input"
	toolCall     = "tool_call"
	toolResult   = "tool_result"
	beforeSettle = "agent_before_settle"
)

var events = host.Events{Used: []host.Named{
	{Name: sessionStart, Kind: host.Start}, {Name: input, Kind: host.Other}, {Name: toolCall, Kind: host.Call},
	{Name: toolResult, Kind: host.Result}, {Name: beforeSettle, Kind: host.TurnEnd},
}}

// payload is what extension.js sends.
type payload struct {
	Event        string
	Run, Project string // the human's
	Agent        string // the session of a Pi that the run started
	Cwd          string
	Terminal     bool

	ToolName, ToolCallID, Batch string
	Input                       json.RawMessage
	IsError                     bool

	Source      string // of an input
	CommandFile string // the prompt template or skill that an input names
	Again       bool
	Text        string // an input, a result, or the agent's last message
}

// Decode implements host.Host.
func (Host) Decode(request host.Request) (host.Event, error) {
	var p payload
	err := json.Unmarshal(request.Payload, &p)
	kind, unknown := events.Kind(p.Event)
	event := host.Event{Kind: kind, Name: p.Event, Again: p.Again, Session: host.Session{
		ID: p.Run, Project: cmp.Or(p.Project, p.Cwd), Presence: request.ChatPresence(), Holds: true,
	}}
	if p.Terminal {
		event.Session.Presence = host.Dialog
	}
	if folder := home(request.Env); folder != filepath.Join(request.Home, ".pi", "agent") {
		event.Session.Host = profile.Loading(host.Pattern(folder, contextFiles))
		event.Session.Guarded = []string{filepath.Join(folder, "sessions")}
	}
	event.Action.Tool = p.ToolName
	if err = cmp.Or(host.Mistyped(err), unknown, toolcall.Placed(p.Run, p.Cwd)); err != nil {
		return event, err
	}
	switch {
	case kind == host.Call:
		event.Action, err = p.action(request.Home)
	case kind == host.Result:
		event.Action, _ = p.action(request.Home) // the result is scanned even if the call cannot be read
		event.Text, event.Failed = p.Text, p.IsError
	case p.Agent != "" && kind == host.TurnEnd: // its report is scanned as the result of the call that started it
		event.Kind, event.Subagent = host.Return, p.Agent
	case p.Agent != "":
		event.Kind = host.Other
	case kind == host.TurnEnd:
		event.Said = toolcall.LastWords(p.Text)
	case p.Event == input:
		event.Heard = p.humanWords()
	}
	return event, err
}

// Encode implements host.Host.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	if event.Kind == host.Return { // context there would keep the subagent at work, so the gate holds it
		answer.Warning = action.Warning{}
	}
	return plugin.Encode(event, answer)
}

func (p payload) action(home string) (action.Action, error) {
	call := action.Action{ID: p.ToolCallID, Agent: p.Agent, Tool: p.ToolName, Dir: p.Cwd, Batch: p.Batch}
	args := toolcall.Parse(p.Input)
	args.Resolve = func(path string) string { return resolve(path, home) }
	err := args.Read(&call, profile.Tools)
	return call, err
}

// resolve finds the file that Pi takes a path to mean: it reads "~" and file URLs.
func resolve(path, home string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[1:])
	}
	if address, err := url.Parse(path); err == nil && strings.HasPrefix(path, "file://") {
		return toolcall.FromURLPath(address.Path)
	}
	return path
}

const maxCommand = 256 << 10

// humanWords leaves out what other extensions send, and the files that Pi puts in front of a message.
func (p payload) humanWords() []history.Message {
	if p.Source != "interactive" && p.Source != "rpc" {
		return nil
	}
	const endOfFile = "</file>\n"
	if i := strings.LastIndex(p.Text, endOfFile); i >= 0 && strings.Contains(p.Text[:i], `<file name="`) {
		p.Text = p.Text[i+len(endOfFile):]
	}
	heard := toolcall.Typed(p.Text)
	if body, err := textfile.Read(p.CommandFile, maxCommand); err == nil && filepath.Ext(p.CommandFile) == ".md" {
		heard = append(heard, history.Message{Source: history.Command, Text: string(body)})
	}
	return heard
}
