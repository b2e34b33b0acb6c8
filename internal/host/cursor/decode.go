package cursor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/memo"
	"github.com/gardefou/gardefou/internal/host/toolcall"
	"github.com/gardefou/gardefou/internal/textfile"
)

const (
	sessionStart  = "sessionStart"
	submitPrompt  = "beforeSubmitPrompt"
	preToolUse    = "preToolUse"
	postToolUse   = "postToolUse"
	toolFailure   = "postToolUseFailure"
	subagentStart = "subagentStart"
	subagentStop  = "subagentStop"
	agentResponse = "afterAgentResponse"
	stop          = "stop"
)

var events = host.Events{
	Used: []host.Named{
		{Name: sessionStart, Kind: host.Start}, {Name: submitPrompt, Kind: host.Other}, {Name: preToolUse, Kind: host.Call},
		{Name: postToolUse, Kind: host.Result}, {Name: toolFailure, Kind: host.Result}, {Name: subagentStart, Kind: host.Other},
		{Name: subagentStop, Kind: host.Return}, {Name: agentResponse, Kind: host.Other}, {Name: stop, Kind: host.TurnEnd},
	},
	Unused: `sessionEnd preCompact afterShellExecution afterMCPExecution afterFileEdit afterAgentThought beforeTabFileRead
		afterTabFileEdit workspaceOpen`,
}

type payload struct {
	Event        string   `json:"hook_event_name"`
	Conversation string   `json:"conversation_id"`
	Roots        []string `json:"workspace_roots"`
	Dir          string   `json:"cwd"`

	Tool    string          `json:"tool_name"`
	Server  string          `json:"mcp_server_name,omitempty"`
	CallID  string          `json:"tool_use_id,omitempty"`
	Input   json.RawMessage `json:"tool_input"`
	Output  json.RawMessage `json:"tool_output,omitempty"`
	Error   string          `json:"error_message,omitempty"`
	Failure string          `json:"failure_type,omitempty"`
	Command string          `json:"command,omitempty"`
	File    string          `json:"file_path,omitempty"`

	Subagent     string `json:"subagent_id,omitempty"`
	SubagentType string `json:"subagent_type,omitempty"`
	Parent       string `json:"parent_conversation_id,omitempty"`
	Summary      string `json:"summary,omitempty"`

	Prompt string `json:"prompt,omitempty"`
	Text   string `json:"text,omitempty"`
	Status string `json:"status,omitempty"`
	Loops  int    `json:"loop_count,omitempty"`
}

// Claims implements host.Borrower: Cursor can load the hooks in Claude Code's settings.
func (Host) Claims(request host.Request) bool {
	if request.Via != "claude" || !bytes.Contains(request.Payload, []byte(`"conversation_id"`)) {
		return false
	}
	var marks struct {
		Conversation string `json:"conversation_id"`
	}
	return json.Unmarshal(request.Payload, &marks) == nil && marks.Conversation != ""
}

// Decode implements host.Host.
func (h Host) Decode(request host.Request) (host.Event, error) {
	var p payload
	err := host.Mistyped(json.Unmarshal(request.Payload, &p))
	p.generalise()
	kind, unknown := events.Kind(p.Event)
	event := host.Event{Kind: kind, Name: p.Event, Session: p.session(request.Env)}
	event.Action.Tool = p.Tool
	if err = cmp.Or(err, unknown, toolcall.Placed(p.Conversation, event.Session.Project)); err != nil {
		return event, err
	}
	if h.yields(request, p.Event, event.Session.Project) {
		event.Kind = host.Other
		return event, nil
	}
	event.Action = action.Action{ID: p.CallID, Tool: p.Tool, Dir: toolcall.Within(event.Session.Project, toolcall.FromURLPath(p.Dir))}
	if run := p.parentRun(request.State); run != "" {
		event.Session.ID, event.Action.Agent = run, p.Conversation
	}
	return p.read(event, request.State)
}

// generalise rewrites the events for one kind of call as preToolUse, which comes for all and is the one that
// Install registers.
func (p *payload) generalise() {
	switch p.Event {
	case "beforeShellExecution":
		p.Tool, p.Input = shellTool, toolcall.Of("command", p.Command).Input("")
	case "beforeReadFile":
		p.Tool, p.Input = readTool, toolcall.Of("file_path", p.File).Input("")
	case "beforeMCPExecution":
		p.Tool = mcpPrefix + strings.TrimPrefix(p.Tool, mcpPrefix)
	default:
		return
	}
	p.Event = preToolUse
}

// session is never in a Dialog, since preToolUse does not enforce an ask.
func (p payload) session(env host.Env) host.Session {
	session := host.Session{ID: p.Conversation, Project: p.Dir, Presence: env.ChatPresence(), Holds: true}
	for i, root := range p.Roots {
		if root = toolcall.FromURLPath(root); i == 0 {
			session.Project = root
		} else {
			session.Folders = append(session.Folders, root)
		}
	}
	return session
}

func runs(state string) memo.Pad { return memo.In(state, "cursor-runs") }

// parentRun returns the human's conversation if this one is a subagent's.
func (p payload) parentRun(state string) string {
	if p.Parent == p.Conversation {
		return runs(state).Get(p.Conversation)
	}
	return cmp.Or(runs(state).Get(p.Conversation), runs(state).Get(p.Parent), p.Parent)
}

// read adds to an event what belongs to its kind.
func (p payload) read(event host.Event, state string) (_ host.Event, err error) {
	switch p.Event {
	case preToolUse:
		err = p.describe(&event.Action)
	case postToolUse, toolFailure:
		_ = p.describe(&event.Action) // the result is scanned even if the call cannot be read
		p.readResult(&event)
	case subagentStart:
		if err = runs(state).Put(p.Subagent, event.Session.ID); err != nil {
			err = fmt.Errorf("noting a subagent's run: %w", err)
		}
	case subagentStop:
		event.Subagent, event.Text = cmp.Or(p.Subagent, event.Action.Agent, p.SubagentType), p.Summary
		event.Action = action.Action{}
	default:
		if event.Action.Agent != "" {
			event.Kind = host.Other
			break
		}
		event.Heard, event.Said = toolcall.Typed(p.Prompt), toolcall.LastWords(p.Text)
		event.Again = p.Loops > 0 || p.Status == "aborted" // nobody who stopped the agent wants it sent back
	}
	return event, err
}

func (p payload) describe(call *action.Action) error {
	err := toolcall.Parse(unquoted(p.Input)).Read(call, tools)
	if tool, ok := strings.CutPrefix(p.Tool, mcpPrefix); ok {
		call.Server, call.Name = p.Server, tool
	}
	return err
}

// unquoted returns the JSON that Cursor has put in a string, or else the value itself.
func unquoted(value json.RawMessage) json.RawMessage {
	var text string
	if json.Unmarshal(value, &text) == nil && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return value
}

// maxScanned bounds how much of a file the probe is given, in bytes.
const maxScanned = 256 << 10

func (p payload) readResult(event *host.Event) {
	if p.Failure == "permission_denied" { // it did not run, so nobody approved it
		event.Kind = host.Other
		return
	}
	var status int
	output := unquoted(p.Output)
	event.Text = cmp.Or(p.Error, host.Text(output))
	event.Failed = p.Event == toolFailure || toolcall.Parse(output).Decode("exitCode", &status) && status != 0
	if p.Tool != readTool || event.Failed || len(event.Action.Paths) == 0 {
		return
	}
	// The result of a read leaves out the text, so the probe takes it from the file.
	if opened, _, err := textfile.Open(toolcall.Within(event.Action.Dir, event.Action.Paths[0])); err == nil {
		defer opened.Close()
		text, _ := io.ReadAll(io.LimitReader(opened, maxScanned)) // what was read is scanned
		event.Text += "\n" + string(text)
	}
}
