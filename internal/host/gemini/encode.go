package gemini

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

type output struct {
	Decision      string   `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
	Continue      *bool    `json:"continue,omitempty"`
	StopReason    string   `json:"stopReason,omitempty"`
	SystemMessage string   `json:"systemMessage,omitempty"`
	Specific      specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// Encode implements host.Host. It never answers "ask": a headless Gemini then ends without telling the model,
// and no event says whether there is a terminal. Silence is an empty object, because with nothing on standard
// output Gemini reads its answer from standard error.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	var out output
	switch decision := answer.Decision; event.Kind {
	case host.Call:
		if decision.Shadow {
			break
		}
		if out.Decision = "allow"; decision.Verdict != action.Allow {
			out.Decision, out.Reason = "deny", decision.Reason
		}
		if decision.Stop {
			out.Continue, out.StopReason = new(false), decision.Reason
		}
	case host.Result, host.Return:
		if answer.Warning.Agent != "" {
			out.SystemMessage, out.Specific = answer.Warning.Person, specific{afterTool, answer.Warning.Agent}
		}
	case host.TurnEnd:
		if out.SystemMessage = answer.Warning.Person; answer.Warning.Agent != "" {
			out.Decision, out.Reason = "deny", toolcall.SendBack(answer.Warning.Agent)
		}
	case host.Start:
		out.SystemMessage = answer.Notice
	}
	text, _ := host.Marshal(out) // strings always encode
	return text
}
