package copilot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
)

// The events that the hook is registered for.
const (
	sessionStart        = "sessionStart"
	userPromptSubmitted = "userPromptSubmitted"
	preToolUse          = "preToolUse"
	permissionRequest   = "permissionRequest"
	postToolUse         = "postToolUse"
	postToolUseFailure  = "postToolUseFailure"
	subagentStop        = "subagentStop"
	agentStop           = "agentStop"
)

var events = host.Events{
	Used: []host.Named{
		{Name: sessionStart, Kind: host.Start}, {Name: userPromptSubmitted, Kind: host.Other},
		{Name: preToolUse, Kind: host.Call}, {Name: permissionRequest, Kind: host.Call},
		{Name: postToolUse, Kind: host.Result}, {Name: postToolUseFailure, Kind: host.Result},
		{Name: subagentStop, Kind: host.Return}, {Name: agentStop, Kind: host.TurnEnd},
	},
	Unused: "sessionEnd subagentStart preCompact notification errorOccurred userPromptTransformed",
}

// borrowed starts the name of an event that came in Claude Code's envelope and is answered in it.
const borrowed = "borrowed:"

type payload struct {
	Event    string          `json:"hookName,omitempty"` // only permissionRequest has it
	Session  string          `json:"sessionId"`
	Agent    string          `json:"agentId,omitempty"`
	Parent   string          `json:"parentAgentId,omitempty"`
	Dir      string          `json:"cwd"`
	Time     json.RawMessage `json:"timestamp,omitempty"` // the same for calls that were proposed together
	Source   string          `json:"source,omitempty"`
	Prompt   *string         `json:"prompt,omitempty"`
	Response *string         `json:"response,omitempty"`
	Ending   string          `json:"stopReason,omitempty"`
	Again    bool            `json:"stop_hook_active,omitempty"`
	Tool     string          `json:"toolName"`
	Args     json.RawMessage `json:"toolArgs"`
	Request  json.RawMessage `json:"toolInput,omitempty"`
	Result   json.RawMessage `json:"toolResult,omitempty"`
	Error    json.RawMessage `json:"error,omitempty"`
}

// envelope holds what differs when Copilot runs a hook that was written for Claude Code.
type envelope struct {
	Event   string          `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Agent   string          `json:"agent_id"`
	Parent  string          `json:"parent_agent_id"`
	Tool    string          `json:"tool_name"`
	Args    json.RawMessage `json:"tool_input"`
	Result  json.RawMessage `json:"tool_result"`
}

// Claims implements host.Borrower. Copilot stamps its payloads with the time, and has none of Claude Code's
// ids. The environment would not tell, since either agent can be started from the other's shell.
func (Host) Claims(request host.Request) bool {
	if request.Via != "claude" || !bytes.Contains(request.Payload, []byte(`"timestamp"`)) {
		return false
	}
	var marks struct {
		Timestamp json.RawMessage `json:"timestamp"`
		Prompt    string          `json:"prompt_id"`
		Call      string          `json:"tool_use_id"`
		Mode      string          `json:"permission_mode"`
	}
	return json.Unmarshal(request.Payload, &marks) == nil && marks.Timestamp != nil && marks.Prompt+marks.Call+marks.Mode == ""
}

// readPayload reads either envelope, and reports whether it was Claude Code's.
func readPayload(request host.Request) (p payload, foreign bool, err error) {
	err = json.Unmarshal(request.Payload, &p)
	if p.Session == "" {
		var e envelope
		err = cmp.Or(err, json.Unmarshal(request.Payload, &e))
		if foreign = e.Event != ""; foreign {
			p.Event, p.Session, p.Agent, p.Parent = ownEvent(e.Event), e.Session, e.Agent, e.Parent
			p.Tool, p.Args, p.Result = ownTool(e.Tool, e.Args), e.Args, e.Result
		}
	}
	p.Event = cmp.Or(p.Event, request.Event, p.eventByShape())
	return p, foreign, host.Mistyped(err)
}

// eventByShape names the event for a hook that was registered without the name as an argument.
func (p payload) eventByShape() string {
	switch {
	case p.Result != nil:
		return postToolUse
	case p.Tool != "" && p.Error != nil:
		return postToolUseFailure
	case p.Tool != "":
		return preToolUse
	case p.Prompt != nil:
		return userPromptSubmitted
	case p.Response != nil:
		return subagentStop
	case p.Ending != "":
		return agentStop
	case p.Source != "":
		return sessionStart
	}
	return preToolUse
}

func ownEvent(event string) string {
	switch event {
	case "UserPromptSubmit":
		return userPromptSubmitted
	case "Stop":
		return agentStop
	}
	return strings.ToLower(event[:1]) + event[1:]
}

// ownTool undoes the renaming of tools in Claude Code's envelope. Their arguments are still Copilot's.
func ownTool(tool string, args json.RawMessage) string {
	switch tool {
	case "Bash", "Grep", "Glob":
		return strings.ToLower(tool)
	case "Read":
		return "view"
	case "Write":
		return "create"
	case "Edit":
		if bytes.HasPrefix(args, []byte(`"`)) {
			return "apply_patch"
		}
		return "edit"
	case "Agent", "Task":
		return "task"
	case "WebFetch":
		return "web_fetch"
	case "WebSearch":
		return "web_search"
	case "AskUserQuestion":
		return "ask_user"
	case "TodoWrite":
		return "update_todo"
	}
	return tool
}
