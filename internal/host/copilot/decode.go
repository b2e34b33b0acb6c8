package copilot

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/memo"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// Decode implements host.Host.
func (h Host) Decode(request host.Request) (host.Event, error) {
	p, foreign, err := readPayload(request)
	kind, unknown := events.Kind(p.Event)
	// An allow overrides --deny-tool and the like, which no event shows.
	event := host.Event{Kind: kind, Name: p.Event, Again: p.Again, Restricted: true, Session: host.Session{
		Host: profile.Loading(otherInstructions(request.Env)...), ID: p.Session, Project: p.Dir, Presence: request.ChatPresence(), Holds: true,
	}}
	if foreign {
		event.Name = borrowed + p.Event
	}
	event.Action.Tool = p.Tool
	if err = cmp.Or(err, unknown, toolcall.Placed(p.Session, p.Dir)); err != nil {
		return event, err
	}
	if p.Agent != "" {
		event.Session.ID, event.Session.Fault = p.run(request.State)
	}
	if request.Via != "" && h.handles(request.Env, p.Dir, p.Event) || p.Event == agentStop && p.Agent != "" {
		event.Kind = host.Other
		return event, nil
	}
	return p.read(event, request.Env)
}

// read adds to an event what belongs to its kind.
func (p payload) read(event host.Event, env host.Env) (_ host.Event, err error) {
	switch p.Event {
	case userPromptSubmitted:
		if p.Agent == "" && p.Prompt != nil && byHuman(*p.Prompt) {
			event.Heard, event.Said = toolcall.Typed(*p.Prompt), lastWords(p.transcript(env))
		}
	case preToolUse:
		event.Action, err = p.call(env)
		event.Action.Batch = string(p.Time)
	case permissionRequest:
		event.Action, err = p.prompted(env)
		event.Session.Repeats = true
		if err != nil || event.Action.ID == "" { // the person can answer what the gate cannot read
			return host.Event{Kind: host.Other, Name: event.Name, Session: event.Session}, nil
		}
	case postToolUse, postToolUseFailure:
		event.Action, _ = p.call(env) // the result is scanned even if the call cannot be read
		result := toolcall.Parse(p.Result)
		event.Text = cmp.Or(result.Optional("textResultForLlm text_result_for_llm"), host.Text(p.Error))
		event.Heard, event.Failed = answer(event.Action, event.Text), p.Event == postToolUseFailure || exitedBadly(event.Text)
	case subagentStop:
		if event.Subagent = p.Agent; p.Response != nil {
			event.Text = *p.Response
		}
	}
	return event, err
}

// otherInstructions returns the user's instructions files if their folder was moved.
func otherInstructions(env host.Env) []string {
	if home(env) == filepath.Join(env.Home, ".copilot") {
		return nil
	}
	return []string{host.Pattern(home(env), "copilot-instructions.md"), host.Pattern(home(env), "instructions/**/*.instructions.md")}
}

// run returns the session of the human for whom a subagent works. Its events name only its parent, which may
// be a subagent too, so each one's run is noted when it is given a task.
func (p payload) run(state string) (string, error) {
	runs := memo.In(state, "copilot-runs")
	run := cmp.Or(runs.Get(p.Parent), p.Parent, p.Session)
	if p.Event == userPromptSubmitted {
		if err := runs.Put(p.Agent, run); err != nil {
			return run, fmt.Errorf("noting a subagent's run: %w", err)
		}
	}
	return run, nil
}

// exitedBadly reads the note with which Copilot ends a command's output.
func exitedBadly(result string) bool {
	note := result[strings.LastIndexByte(result, '\n')+1:]
	return strings.HasPrefix(note, "<") && strings.Contains(note, " with exit code ") && !strings.HasSuffix(note, " exit code 0>")
}

// byHuman tells a typed prompt from those that Copilot submits itself, which no field marks.
func byHuman(prompt string) bool {
	return !slices.ContainsFunc([]string{
		"You have not yet marked the task as complete", "[Scheduled prompt #", "<scheduled-task", "<system_notification",
		"<system_reminder", "<skill-context",
	}, func(mark string) bool { return strings.Contains(prompt, mark) })
}

// answer returns what the human chose in a question dialog.
func answer(call action.Action, result string) []history.Message {
	if call.Tool != "ask_user" {
		return nil
	}
	args := toolcall.Parse(call.Input)
	for _, lead := range [...]string{"User selected: ", "User responded: "} {
		if choice, ok := strings.CutPrefix(result, lead); ok {
			return toolcall.Answer(cmp.Or(args.Optional("question"), args.Optional("message")), choice)
		}
	}
	return nil
}
