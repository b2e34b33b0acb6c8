package opencode

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

// output is the Answer of plugin.js, which stops every call that does not get Run.
type output struct {
	Run     bool   `json:"run,omitempty"`
	Approve bool   `json:"approve,omitempty"` // OpenCode's own prompt is answered too
	Deny    string `json:"deny,omitempty"`
	Stop    bool   `json:"stop,omitempty"`
	Context string `json:"context,omitempty"`
	Notice  string `json:"notice,omitempty"`
}

// Encode implements host.Host.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	var out output
	switch decision := answer.Decision; {
	case event.Kind != host.Call:
		out.Context, out.Notice = answer.Warning.Agent, answer.Warning.Person+answer.Notice
	case answer.Abstains():
		out.Run = true
	case decision.Verdict == action.Allow:
		out.Run, out.Approve = true, true
	default:
		out.Deny, out.Stop = decision.Reason, decision.Stop
	}
	text, _ := host.Marshal(out) // strings always encode
	return text
}
