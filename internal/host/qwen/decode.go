package qwen

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
	"github.com/gardefou/gardefou/internal/host/memo"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

var events = host.Events{
	Used: []host.Named{
		{Name: hooks.SessionStart, Kind: host.Start}, {Name: hooks.UserPromptSubmit, Kind: host.Other},
		{Name: hooks.PermissionRequest, Kind: host.Call}, {Name: hooks.PreToolUse, Kind: host.Call},
		{Name: hooks.PostToolUse, Kind: host.Result}, {Name: hooks.PostToolUseFailure, Kind: host.Result},
		{Name: hooks.SubagentStop, Kind: host.Return}, {Name: hooks.Stop, Kind: host.TurnEnd},
	},
	Unused: `SessionEnd SessionDelete PostToolBatch UserPromptExpansion MessageDisplay StopFailure SubagentStart PreCompact PostCompact
		Notification PermissionDenied TodoCreated TodoCompleted InstructionsLoaded`,
}

type payload struct {
	hooks.Payload
	Turn      string `json:"prompt_id"`
	ModelCall string `json:"tool_call_id"`
	Submitted string `json:"submitted_prompt"`
}

// Decode implements host.Host.
func (Host) Decode(request host.Request) (host.Event, error) {
	var p payload
	event, err := p.Open(request, &p, events)
	if err != nil {
		return event, err
	}
	event.Session.Holds, event.Session.Transcript = true, transcript(p.Transcript)
	event.Session.Host = profile.Loading(otherInstructions(request.Env, p.Dir)...)
	if chats := filepath.Dir(p.Transcript); filepath.Base(chats) == "chats" { // settings can move it
		event.Session.Guarded = []string{chats}
	}

	switch event.Kind {
	case host.Call:
		err = p.readCall(&event, request.Env)
	case host.Result:
		event.Action, _ = p.action(request.Env) // the result is scanned even if the call cannot be read
		p.readResult(&event)
	case host.Return:
		event.Subagent, event.Text = p.Agent, p.LastMessage
	case host.TurnEnd:
		event.Said = toolcall.LastWords(p.LastMessage)
	}
	if p.Event == hooks.UserPromptSubmit && p.Agent == "" {
		p.readPrompt(&event, request.State)
	}
	return event, err
}

// readCall reads a call at either of its events. Qwen Code prompts first, if at all, and then runs PreToolUse,
// which gets the same answer again.
func (p payload) readCall(event *host.Event, env host.Env) (err error) {
	if event.Action, err = p.action(env); err != nil {
		return err
	}
	if p.Agent == "" { // a subagent has a record of its own
		event.Session.FindBatch = func() string { return transcript(p.Transcript).batch(p.ModelCall) }
	}
	prompted, key := memo.In(env.State, "qwen-prompts"), p.Session+event.Action.ID
	switch {
	case p.Event == hooks.PreToolUse:
		event.Session.Repeats = prompted.Take(key)
	case p.Mode == "plan" || p.Tool == questionTool || p.Tool == planTool: // these are the person's to answer
		event.Kind = host.Other
	default: // it prompts only in a mode or by a rule that the user chose, or where its own reviewer is in doubt
		event.Restricted, event.Action.Aliases = true, []string{event.Action.ID}
		_ = prompted.Put(key, "") // without it the call is judged again
	}
	return nil
}

func (p payload) action(env host.Env) (action.Action, error) {
	call, args := p.Call(), toolcall.Parse(p.Input)
	if !env.Windows {
		args.Resolve = unescape
	}
	err := args.Read(&call, tools)
	call.Background = call.Background || p.Tool == "monitor"
	// A PermissionRequest has no call id, and the events after a person's approval have no prompt id.
	call.ID = toolcall.Alias(turnsIn(env.State).Get(p.Session), p.Agent, p.Tool, string(call.Input))
	return call, err
}

// unescape drops the backslashes that Qwen Code takes for a shell's escapes in a path.
func unescape(path string) string {
	var plain strings.Builder
	for i := range len(path) {
		if path[i] != '\\' || i+1 == len(path) || !strings.ContainsRune(" \t()[]{};|*?$`'\"#&<>!~,", rune(path[i+1])) {
			plain.WriteByte(path[i])
		}
	}
	return plain.String()
}

func (p payload) readResult(event *host.Event) {
	response := toolcall.Parse(p.Response)
	event.Text = cmp.Or(host.Text(p.Response, "returnDisplay", "inlineData"), host.Text(p.Error))
	var display struct {
		Message, Plan string
		Answers       []struct{ Question, Answer string }
	}
	if p.Agent != "" || !response.Decode("returnDisplay", &display) {
		return
	}
	switch {
	case p.Tool == planTool && display.Message == "User approved.":
		event.Heard = toolcall.Plan(display.Plan)
	case p.Tool == questionTool:
		for _, chosen := range display.Answers {
			event.Heard = append(event.Heard, toolcall.Answer(chosen.Question, chosen.Answer)...)
		}
	}
}

// turnsIn holds the id of each run's latest prompt.
func turnsIn(state string) memo.Pad { return memo.In(state, "qwen-turns") }

// readPrompt takes only submitted_prompt as typed, since the event also comes after tool results. Any other text can
// still set limits: a slash command's expansion, a prompt whose origin Qwen Code has lost, or what is typed in
// mid-turn, which reaches the transcript too late for the next call.
func (p payload) readPrompt(event *host.Event, state string) {
	if turns := turnsIn(state); turns.Get(p.Session) != p.Turn {
		_ = turns.Put(p.Session, p.Turn) // without it the calls of two turns may share an id
	}
	text, _, _ := strings.Cut(p.Prompt, "--- Content from referenced files ---")
	event.Heard = toolcall.Typed(p.Submitted)
	for _, other := range toolcall.Typed(text) {
		if event.Heard == nil {
			event.Kind, event.Text = host.Prompt, other.Text
		} else if strings.HasPrefix(p.Submitted, "/") {
			event.Heard = append(event.Heard, history.Message{Source: history.Command, Text: other.Text})
		}
	}
}

// Encode implements host.Host. An ask becomes a denial, since no event says whether anyone would see its dialog.
// PreToolUse comes after Qwen Code's own checks, so silence lets the call run.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	decision := &answer.Decision
	decision.Silent, decision.Stop = decision.Silent || event.Name != hooks.PermissionRequest, false
	if decision.Verdict == action.Ask {
		decision.Verdict = action.Deny
	}
	if event.Kind == host.Return { // the answer cannot reach the main agent, so the gate holds it
		answer.Warning.Agent = ""
	} else if event.Kind == host.TurnEnd && answer.Warning.Agent != "" {
		answer.Warning.Agent = toolcall.SendBack(answer.Warning.Agent)
	}
	return hooks.Answer(event, answer).JSON()
}
