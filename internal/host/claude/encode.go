package claude

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/redact"
)

// maxString is under the client's limit, past which it shows a file's name in place of the text.
const maxString = 9000

type output struct {
	Specific   *specific `json:"hookSpecificOutput,omitempty"`
	Continue   *bool     `json:"continue,omitempty"`
	StopReason string    `json:"stopReason,omitempty"`
	Decision   string    `json:"decision,omitempty"`
	Reason     string    `json:"reason,omitempty"`
	ForPerson  string    `json:"systemMessage,omitempty"`
}

type specific struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// Encode writes an answer as Claude Code reads it.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	decision, reason := answer.Decision, redact.Clip(answer.Decision.Reason, maxString)
	var out output
	switch event.Kind {
	case host.Call:
		if decision.Shadow || decision.Verdict == action.Allow && isDialog(event.Action.Tool) {
			break
		}
		out.Specific = &specific{Event: preToolUse, Decision: decision.Verdict.String(), Reason: reason}
		if decision.Stop { // continue:false alone would let the call run first
			out.Specific.Decision, out.Continue, out.StopReason = action.Deny.String(), new(false), reason
		}
	case host.Result, host.Return:
		if answer.Warning.Agent != "" {
			out.Specific = &specific{Event: event.Name, Context: answer.Warning.Agent}
		}
		out.ForPerson = answer.Warning.Person
	case host.TurnEnd:
		if out.ForPerson = redact.Clip(answer.Warning.Person, maxString); answer.Warning.Agent != "" {
			out.Decision, out.Reason = "block", redact.Clip(answer.Warning.Agent, maxString)
		}
	case host.Start:
		out.ForPerson = redact.Clip(answer.Notice, maxString)
	case host.Unhook:
		if !decision.Shadow && decision.Verdict != action.Allow {
			out.Decision, out.Reason, out.ForPerson = "block", reason, reason
		}
	}
	text, _ := host.Marshal(out) // strings and booleans cannot fail
	return append(text, '\n')
}

// isDialog reports whether a tool's permission prompt is the very question that it puts to the person.
func isDialog(tool string) bool { return tool == askUserQuestion || tool == exitPlanMode }
