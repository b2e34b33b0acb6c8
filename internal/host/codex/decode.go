package codex

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/memo"
	"github.com/gardefou/gardefou/internal/host/patch"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// The events that the hook is registered for.
const (
	sessionStart      = "SessionStart"
	userPromptSubmit  = "UserPromptSubmit"
	preToolUse        = "PreToolUse"
	permissionRequest = "PermissionRequest"
	postToolUse       = "PostToolUse"
	subagentStop      = "SubagentStop"
	stop              = "Stop"
)

type payload struct {
	Event       string          `json:"hook_event_name"`
	Session     string          `json:"session_id"`
	Turn        string          `json:"turn_id"`
	Agent       string          `json:"agent_id"`
	Dir         string          `json:"cwd"`
	Prompt      string          `json:"prompt"`
	LastMessage string          `json:"last_assistant_message"`
	Again       bool            `json:"stop_hook_active"`
	Tool        string          `json:"tool_name"`
	Call        string          `json:"tool_use_id"`
	ParentCall  string          `json:"parent_tool_use_id"` // the shell call in which Codex found this patch
	Input       json.RawMessage `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
}

// Decode implements host.Host.
func (h Host) Decode(request host.Request) (host.Event, error) {
	var p payload
	err := json.Unmarshal(request.Payload, &p)
	event := host.Event{Kind: kindOf(p.Event), Name: p.Event, Session: host.Session{
		ID: p.Session, Project: p.Dir, Presence: request.ChatPresence(), Holds: true,
		Guarded: []string{filepath.Join(home(request.Env), "sessions")},
	}}
	event.Action.Tool = p.Tool
	if err := cmp.Or(host.Mistyped(err), toolcall.Placed(p.Session, p.Dir)); err != nil {
		return event, err
	}

	// A call's cwd is the folder that the model chose for it, so only a turn's start tells the project.
	projects := memo.In(request.State, "codex-projects")
	if p.Agent == "" && (p.Event == sessionStart || p.Event == userPromptSubmit) {
		if err := projects.Put(p.Session, p.Dir); err != nil {
			event.Session.Fault = fmt.Errorf("noting the project's folder: %w", err)
		}
	} else {
		event.Session.Project = cmp.Or(projects.Get(p.Session), p.Dir)
	}

	switch p.Event {
	case "":
		return event, errors.New("the event has no hook_event_name")
	case userPromptSubmit:
		if p.Agent == "" {
			event.Heard = humanWords(p.Prompt)
		}
	case stop:
		if p.Agent == "" {
			event.Kind, event.Again, event.Said = host.TurnEnd, p.Again, toolcall.LastWords(p.LastMessage)
		}
	case subagentStop:
		event.Subagent, event.Text = p.Agent, p.LastMessage
	case postToolUse:
		event.Action, _ = p.action() // the result is scanned even if the call cannot be read
		event.Text = host.Text(p.Response, "type", "data", "image_url")
		event.Heard, event.Failed = answers(event.Action, p.Response), toolcall.Parse(p.Response).Is("isError")
	case preToolUse, permissionRequest:
		if event.Action, err = p.action(); err != nil {
			return event, err
		}
		if p.Event == permissionRequest || p.ParentCall != "" {
			event.Action.ID, event.Session.Repeats = event.Action.Aliases[0], true
		}
		if p.Event == permissionRequest && h.wantsPrompt(request.Env, event.Session.Project, event.Action.Command) {
			event.Kind = host.Other
		}
	}
	return event, nil
}

func kindOf(event string) host.Kind {
	switch event {
	case preToolUse, permissionRequest, "":
		return host.Call
	case postToolUse:
		return host.Result
	case subagentStop:
		return host.Return
	case sessionStart:
		return host.Start
	}
	return host.Other
}

func (p payload) action() (action.Action, error) {
	call := action.Action{ID: cmp.Or(p.ParentCall, p.Call), Agent: p.Agent, Tool: p.Tool, Dir: p.Dir}
	args := toolcall.Parse(p.Input)
	describe(&call, args)

	// A PermissionRequest has no call id, adds a description to a command and trims a patch.
	subject := string(call.Input)
	if call.Kind == action.Shell || call.Kind == action.Edit {
		subject = args.Optional("command")
		if text, _ := patch.InShell(subject); text != "" {
			subject = text
		}
	} else {
		subject = p.Tool + subject
	}
	call.Aliases = []string{toolcall.Alias(p.Turn, p.Agent, call.Dir, strings.TrimSpace(subject))}
	return call, args.Err()
}

// humanWords leaves out what Codex and its editor extensions put in a prompt.
func humanWords(prompt string) []history.Message {
	for _, tag := range [...]string{"<subagent_notification", "<hook_prompt", "<codex_internal_context", "<environment_context"} {
		if strings.HasPrefix(strings.TrimSpace(prompt), tag) {
			return nil
		}
	}
	const request = "\n## My request for Codex:\n" // after the open files and the selected text
	if i := strings.LastIndex(prompt, request); i >= 0 {
		prompt = prompt[i+len(request):]
	}
	return toolcall.Typed(prompt)
}

// answers returns what the human chose in a question dialog.
func answers(call action.Action, response json.RawMessage) (heard []history.Message) {
	if builtIn(call.Tool) != "request_user_input" {
		return nil
	}
	var quoted string
	if json.Unmarshal(response, &quoted) == nil {
		response = json.RawMessage(quoted)
	}
	var questions []struct{ ID, Question string }
	var chosen map[string]struct{ Answers []string }
	if toolcall.Parse(call.Input).Decode("questions", &questions) && toolcall.Parse(response).Decode("answers", &chosen) {
		for _, q := range questions {
			heard = append(heard, toolcall.Answer(q.Question, chosen[q.ID].Answers...)...)
		}
	}
	return heard
}
