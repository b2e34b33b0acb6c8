package codex

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
)

// Encode implements host.Host. Only silence lets a call through PreToolUse. Codex ignores an ask, and a denial
// that comes with "continue", and then runs the call.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	decision := &answer.Decision
	decision.Silent, decision.Stop = decision.Silent || event.Name != hooks.PermissionRequest, false
	if decision.Verdict == action.Ask {
		decision.Verdict = action.Deny
	}
	if event.Kind == host.Return { // context there would keep the subagent at work, so the gate holds it
		answer.Warning.Agent = ""
	}
	if out := hooks.Answer(event, answer); out != (hooks.Output{}) {
		return out.JSON()
	}
	return nil
}
