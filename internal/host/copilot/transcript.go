package copilot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// tailSize is how much of the end of a transcript is searched, in bytes.
const tailSize = 256 << 10

// record is a line of a transcript.
type record struct {
	Type, ID, AgentID string
	Data              struct {
		Content      string
		ToolRequests []toolRequest
	}
}

type toolRequest struct{ Arguments json.RawMessage }

func (p payload) transcript(env host.Env) string {
	return filepath.Join(home(env), "session-state", filepath.Base(cmp.Or(p.Parent, p.Session)), "events.jsonl")
}

// lastMessage returns the latest message of an agent, or to it. It is the zero record if the transcript is missing.
func lastMessage(transcript, agent string) record {
	for line := range host.LastLines(transcript, tailSize) {
		var read record
		if bytes.Contains(line, []byte(`.message"`)) && json.Unmarshal(line, &read) == nil && read.AgentID == agent &&
			(read.Type == "assistant.message" || read.Type == "user.message") {
			return read
		}
	}
	return record{}
}

// lastWords returns the message with which the main agent ended its last turn, since no event holds it. If the
// transcript is missing or lags there is none, and a plain "yes" then covers nothing.
func lastWords(transcript string) string {
	if last := lastMessage(transcript, ""); last.Type == "assistant.message" && len(last.Data.ToolRequests) == 0 {
		return toolcall.LastWords(last.Data.Content)
	}
	return ""
}

// batch returns the id of the message that proposed the event's call with others, if the transcript has it yet.
func (p payload) batch(env host.Env) string {
	last, input := lastMessage(p.transcript(env), p.Agent), arguments(p.Args).Input("")
	proposed := func(r toolRequest) bool { return bytes.Equal(arguments(r.Arguments).Input(""), input) }
	if len(last.Data.ToolRequests) > 1 && slices.ContainsFunc(last.Data.ToolRequests, proposed) {
		return last.ID
	}
	return ""
}
