package codex

import (
	"cmp"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

// output is all that Codex accepts. It ignores a denial that comes with any other key, "continue" included,
// and then runs the call.
type output struct {
	SystemMessage string   `json:"systemMessage,omitempty"`
	Decision      string   `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
	Specific      specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event      string `json:"hookEventName"`
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
	Prompt     prompt `json:"decision,omitzero"`
	Context    string `json:"additionalContext,omitempty"`
}

type prompt struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message,omitempty"`
}

// Encode implements host.Host.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	var out output
	switch event.Kind {
	case host.Call:
		out.Specific = verdict(event.Name, answer.Decision)
	case host.Result:
		if answer.Warning.Agent != "" {
			out.SystemMessage, out.Specific = answer.Warning.Person, specific{Event: postToolUse, Context: answer.Warning.Agent}
		}
	case host.Return:
		out.SystemMessage = answer.Warning.Person
	case host.TurnEnd:
		if out.SystemMessage = answer.Warning.Person; answer.Warning.Agent != "" {
			out.Decision, out.Reason = "block", answer.Warning.Agent
		}
	case host.Start:
		out.SystemMessage = answer.Notice
	}
	if out == (output{}) {
		return nil
	}
	text, _ := host.Marshal(out) // strings always encode
	return text
}

func verdict(event string, decision action.Decision) specific {
	allowed := decision.Verdict == action.Allow
	reason := cmp.Or(decision.Reason, "gardefou blocked this call") // a denial without one is ignored
	switch {
	case decision.Shadow:
		return specific{}
	case event == permissionRequest && allowed:
		return specific{Event: event, Prompt: prompt{Behavior: "allow"}}
	case event == permissionRequest:
		return specific{Event: event, Prompt: prompt{Behavior: "deny", Message: reason}}
	case allowed: // only silence lets a call through PreToolUse
		return specific{}
	}
	return specific{Event: preToolUse, Permission: "deny", Reason: reason}
}
