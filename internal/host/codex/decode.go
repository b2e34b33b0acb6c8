package codex

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
	"github.com/gardefou/gardefou/internal/host/memo"
	"github.com/gardefou/gardefou/internal/host/patch"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

var events = host.Events{
	Used: []host.Named{
		{Name: hooks.SessionStart, Kind: host.Start}, {Name: hooks.UserPromptSubmit, Kind: host.Other},
		{Name: hooks.PreToolUse, Kind: host.Call}, {Name: hooks.PermissionRequest, Kind: host.Call},
		{Name: hooks.PostToolUse, Kind: host.Result}, {Name: hooks.SubagentStop, Kind: host.Return},
		{Name: hooks.Stop, Kind: host.TurnEnd},
	},
	Unused: "SessionEnd PreCompact PostCompact SubagentStart Interrupt",
}

type payload struct {
	hooks.Payload
	Turn       string `json:"turn_id"`
	ParentCall string `json:"parent_tool_use_id"` // the shell call in which Codex found this patch
}

// Decode implements host.Host.
func (h Host) Decode(request host.Request) (host.Event, error) {
	var p payload
	event, err := p.Open(request, &p, events)
	event.Session.Holds, event.Session.Guarded = true, []string{filepath.Join(home(request.Env), "sessions")}
	if err != nil {
		return event, err
	}
	event.Session.Project, event.Session.Fault = p.project(request.State)
	event.Session.Host = profile.Loading(otherInstructions(request.Env)...)

	switch event.Kind {
	case host.Call:
		err = h.readCall(&event, p, request.Env)
	case host.Result:
		event.Action, _ = p.action(request.Windows) // the result is scanned even if the call cannot be read
		event.Text = host.Text(p.Response, "type", "data", "image_url")
		event.Heard, event.Failed = answers(event.Action, p.Response), toolcall.Parse(p.Response).Is("isError")
	case host.Return:
		event.Subagent, event.Text = p.Agent, p.LastMessage
	case host.TurnEnd:
		event.Said = toolcall.LastWords(p.LastMessage)
		offerPlan(request.State, p.Session, proposedPlan(p.LastMessage))
	}
	if p.Event == hooks.UserPromptSubmit && p.Agent == "" {
		event.Heard = withPlan(humanWords(p.Prompt), offerPlan(request.State, p.Session, ""))
	}
	return event, err
}

// project returns the run's folder. A call's cwd is one that the model chose, so only a turn's start tells it.
func (p payload) project(state string) (string, error) {
	projects := memo.In(state, "codex-projects")
	if p.Agent != "" || p.Event != hooks.SessionStart && p.Event != hooks.UserPromptSubmit {
		return cmp.Or(projects.Get(p.Session), p.Dir), nil
	}
	if err := projects.Put(p.Session, p.Dir); err != nil {
		return p.Dir, fmt.Errorf("noting the project's folder: %w", err)
	}
	return p.Dir, nil
}

func (h Host) readCall(event *host.Event, p payload, env host.Env) (err error) {
	if event.Action, err = p.action(env.Windows); err != nil {
		return err
	}
	event.Session.FindBatch = func() string { return batch(p.Transcript) }
	// Codex prompts in order to leave its sandbox, or by a rule of the user's. No event says which.
	event.Restricted = p.Event == hooks.PermissionRequest
	if event.Restricted || p.ParentCall != "" {
		event.Action.ID, event.Session.Repeats = event.Action.Aliases[0], true
	}
	if event.Restricted && h.wantsPrompt(env, event.Session.Project, event.Action.Command) {
		event.Kind = host.Other
	}
	return nil
}

func (p payload) action(windows bool) (action.Action, error) {
	call, args := p.Call(), toolcall.Parse(p.Input)
	call.ID = cmp.Or(p.ParentCall, call.ID)
	err := describe(&call, args, windows)

	// A PermissionRequest has no call id, adds a description to a command and trims a patch.
	subject := p.Tool + string(call.Input)
	if call.Kind == action.Shell || call.Kind == action.Edit {
		subject = args.Optional("command")
		if text, _ := patch.InShell(subject); text != "" {
			subject = text
		}
	}
	call.Aliases = []string{toolcall.Alias(p.Turn, p.Agent, call.Dir, strings.TrimSpace(subject))}
	return call, err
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
