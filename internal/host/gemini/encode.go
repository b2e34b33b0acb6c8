package gemini

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// Encode implements host.Host. It never answers "ask": a headless Gemini then ends without telling the model,
// and no event says whether there is a terminal. Silence is an empty object, because with nothing on standard
// output Gemini reads its answer from standard error.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	out := hooks.Answer(event, answer)
	switch {
	case event.Kind == host.TurnEnd && out.Decision != "":
		out.Decision, out.Reason = "deny", toolcall.SendBack(out.Reason)
	case event.Kind != host.Call || answer.Abstains():
	case answer.Decision.Verdict == action.Allow:
		out = hooks.Output{Decision: "allow"}
	default:
		out.Decision, out.Reason, out.Specific = "deny", out.Specific.Reason, hooks.Specific{}
	}
	return out.JSON()
}
