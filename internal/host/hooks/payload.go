// Package hooks is the form of command hook that Claude Code has and other agents follow: its events, its answers
// and its place in a JSON settings file. A host whose hooks have this form adds only what differs.
package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// The usual names of events.
const (
	SessionStart       = "SessionStart"
	UserPromptSubmit   = "UserPromptSubmit"
	PreToolUse         = "PreToolUse"
	PermissionRequest  = "PermissionRequest"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
	SubagentStop       = "SubagentStop"
	Stop               = "Stop"
)

// Payload holds the members that these hosts share. A host with more embeds it.
type Payload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path,omitempty"`
	Mode       string `json:"permission_mode,omitempty"`
	Agent      string `json:"agent_id,omitempty"`

	Tool     string          `json:"tool_name"`
	CallID   string          `json:"tool_use_id,omitempty"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response,omitempty"`
	Error    json.RawMessage `json:"error,omitempty"`

	Prompt      string `json:"prompt,omitempty"`
	LastMessage string `json:"last_assistant_message,omitempty"`
	Again       bool   `json:"stop_hook_active,omitempty"`
}

// Open decodes a request into whole, which is p or embeds it, and returns the event as far as all these hosts
// agree on it: its kind, name and run, with a person present in chat. It does so even with an error.
func (p *Payload) Open(request host.Request, whole any, events host.Events) (host.Event, error) {
	err := json.Unmarshal(request.Payload, whole)
	if err != nil {
		err = fmt.Errorf("the event is not the JSON that this agent sends: %w", host.Mistyped(err))
	} else if p.Event == "" {
		err = errors.New("the event has no hook_event_name")
	}
	kind, unknown := events.Kind(p.Event)
	event := host.Event{Kind: kind, Name: p.Event, Again: p.Again, Failed: p.Event == PostToolUseFailure}
	event.Session = host.Session{ID: p.Session, Project: p.Dir, Presence: request.ChatPresence()}
	event.Action.Tool = p.Tool
	if kind == host.TurnEnd && p.Agent != "" {
		event.Kind = host.Other
	}
	return event, cmp.Or(err, unknown, toolcall.Placed(p.Session, p.Dir))
}

// Call returns the event's call before its arguments are read.
func (p *Payload) Call() action.Action {
	return action.Action{ID: p.CallID, Agent: p.Agent, Tool: p.Tool, Dir: p.Dir}
}

// Canary returns the payload of a pending call that runs host.CanaryCommand.
func Canary(event, shellTool, project string) []byte {
	text, _ := json.Marshal(Payload{ // strings cannot fail
		Event: event, Session: host.CanaryRun, Dir: project, Tool: shellTool,
		Input: json.RawMessage(`{"command":"` + host.CanaryCommand + `"}`),
	})
	return text
}
