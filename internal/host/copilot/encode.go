package copilot

import (
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
	"github.com/gardefou/gardefou/internal/plainjson"
)

type output struct {
	Event      string `json:"hookEventName,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
	Behavior   string `json:"behavior,omitempty"`
	Message    string `json:"message,omitempty"`
	Decision   string `json:"decision,omitempty"`
	SendBack   string `json:"reason,omitempty"`
	Context    string `json:"additionalContext,omitempty"`
}

// Encode implements host.Host. It never answers "ask", since no event says whether Copilot could show one.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	eventName, foreign := strings.CutPrefix(event.Name, borrowed)
	var out output
	switch decision := answer.Decision; {
	case event.Kind == host.Result:
		out.Context = answer.Warning.Agent
	case event.Kind == host.TurnEnd && answer.Warning.Agent != "":
		out.Decision, out.SendBack = "block", toolcall.SendBack(answer.Warning.Agent)
	case event.Kind != host.Call || answer.Abstains():
	case eventName == permissionRequest && decision.Verdict == action.Allow:
		out.Behavior = "allow"
	case eventName == permissionRequest:
		out.Behavior, out.Message = "deny", decision.Reason
	case decision.Verdict == action.Allow:
		out.Permission = "allow"
	default:
		out.Permission, out.Reason = "deny", decision.Reason
	}
	if out == (output{}) {
		return nil
	}
	var whole any = out
	if foreign && event.Kind == host.Call { // Copilot takes a result's context only in its own form
		out.Event = strings.ToUpper(eventName[:1]) + eventName[1:]
		whole = map[string]output{"hookSpecificOutput": out}
	}
	text, _ := plainjson.Marshal(whole) // strings always encode
	return text
}
