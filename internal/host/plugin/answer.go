package plugin

import (
	"encoding/json"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/plainjson"
)

// output is the Answer of call.js. A plugin stops every call that does not get Run, or a person's yes to Ask.
type output struct {
	Run     bool   `json:"run,omitempty"`
	Approve bool   `json:"approve,omitempty"` // the agent's own prompt is answered too
	Ask     string `json:"ask,omitempty"`
	Deny    string `json:"deny,omitempty"`
	Stop    bool   `json:"stop,omitempty"`
	Context string `json:"context,omitempty"`
	Notice  string `json:"notice,omitempty"`
}

// Encode writes an answer for a plugin.
func Encode(event host.Event, answer host.Answer) []byte {
	var out output
	switch decision := answer.Decision; {
	case event.Kind != host.Call:
		out.Context, out.Notice = answer.Warning.Agent, answer.Warning.Person+answer.Notice
	case answer.Abstains():
		out.Run = true
	case decision.Verdict == action.Allow:
		out.Run, out.Approve = true, true
	case decision.Verdict == action.Ask && event.Session.Presence == host.Dialog:
		out.Ask = decision.Reason
	default:
		out.Deny, out.Stop = decision.Reason, decision.Stop
	}
	text, _ := plainjson.Marshal(out) // strings always encode
	return text
}

func denies(text []byte) bool {
	var out output
	return json.Unmarshal(text, &out) == nil && !out.Run && out.Deny != ""
}
