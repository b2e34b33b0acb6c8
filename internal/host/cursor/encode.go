package cursor

import (
	"encoding/json"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
	"github.com/gardefou/gardefou/internal/plainjson"
)

type output struct {
	Permission string `json:"permission,omitempty"`
	ForPerson  string `json:"user_message,omitempty"`
	ForAgent   string `json:"agent_message,omitempty"`
	Continue   bool   `json:"continue,omitempty"`
	Context    string `json:"additional_context,omitempty"`
	FollowUp   string `json:"followup_message,omitempty"`
}

// Encode implements host.Host. Cursor takes an answer with no permission for a failure. Its "allow" only lets a
// call go on to Cursor's own checks, so that is also how the gate abstains.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	var out output
	switch decision := answer.Decision; {
	case event.Kind == host.Call && decision.Verdict != action.Allow && !answer.Abstains():
		out.Permission, out.ForPerson, out.ForAgent = "deny", decision.Reason, decision.Reason
	case event.Kind == host.Call || event.Name == preToolUse || event.Name == subagentStart:
		out.Permission = "allow"
	case event.Name == submitPrompt:
		out.Continue = true
	case event.Kind == host.Result:
		out.Context = answer.Warning.Agent
	case event.Kind == host.TurnEnd && answer.Warning.Agent != "":
		out.FollowUp = toolcall.SendBack(answer.Warning.Agent)
	}
	text, _ := plainjson.Marshal(out) // strings always encode
	return text
}

func denies(text []byte) bool {
	var out output
	return json.Unmarshal(text, &out) == nil && out.Permission == "deny"
}
