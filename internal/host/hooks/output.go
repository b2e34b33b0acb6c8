package hooks

import (
	"cmp"
	"encoding/json"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/plainjson"
	"github.com/gardefou/gardefou/internal/redact"
)

// maxString is under Claude Code's limit, past which it shows a file's name in place of the text.
const maxString = 9000

// Output is what a hook prints. The zero value says nothing.
type Output struct {
	Specific   Specific `json:"hookSpecificOutput,omitzero"`
	Decision   string   `json:"decision,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	Continue   *bool    `json:"continue,omitempty"`
	StopReason string   `json:"stopReason,omitempty"`
	ForPerson  string   `json:"systemMessage,omitempty"`
}

// Specific is the part of an Output that belongs to one event.
type Specific struct {
	Event      string `json:"hookEventName"`
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
	Prompt     Prompt `json:"decision,omitzero"`
	Context    string `json:"additionalContext,omitempty"`
}

// Prompt answers a PermissionRequest.
type Prompt struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message,omitempty"`
}

// Answer puts the gate's answer as Claude Code reads it. Other hosts then change what they read differently.
func Answer(event host.Event, answer host.Answer) (out Output) {
	forAgent := redact.Clip(answer.Warning.Agent, maxString)
	switch event.Kind {
	case host.Call:
		return verdict(event.Name, answer)
	case host.Result, host.Return:
		if forAgent != "" {
			out.Specific = Specific{Event: event.Name, Context: forAgent}
		}
	case host.TurnEnd:
		if forAgent != "" {
			out.Decision, out.Reason = "block", forAgent
		}
	case host.Unhook:
		if reason := redact.Clip(answer.Decision.Reason, maxString); !answer.Abstains() {
			return Output{Decision: "block", Reason: reason, ForPerson: reason}
		}
	case host.Prompt, host.Other:
		return out
	}
	out.ForPerson = redact.Clip(cmp.Or(answer.Warning.Person, answer.Notice), maxString)
	return out
}

func verdict(event string, answer host.Answer) (out Output) {
	decision := answer.Decision
	reason := redact.Clip(cmp.Or(decision.Reason, "gardefou gave no reason"), maxString) // Codex ignores a denial without one
	switch {
	case answer.Abstains():
	case event == PermissionRequest && decision.Verdict == action.Allow:
		out.Specific = Specific{Event: event, Prompt: Prompt{Behavior: "allow"}}
	case event == PermissionRequest:
		out.Specific = Specific{Event: event, Prompt: Prompt{Behavior: "deny", Message: reason}}
	case decision.Stop: // continue:false alone would let the call run first
		out.Specific = Specific{Event: PreToolUse, Permission: "deny", Reason: reason}
		out.Continue, out.StopReason = new(false), reason
	default:
		out.Specific = Specific{Event: PreToolUse, Permission: decision.Verdict.String(), Reason: reason}
	}
	return out
}

// JSON is "{}" for the zero Output.
func (o Output) JSON() []byte {
	text, _ := plainjson.Marshal(o) // strings and booleans cannot fail
	return text
}

// Denies reports whether a hook's output denies a PreToolUse.
func Denies(text []byte) bool {
	var out Output
	return json.Unmarshal(text, &out) == nil && out.Specific.Event == PreToolUse && out.Specific.Permission == "deny"
}
