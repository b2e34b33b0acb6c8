package copilot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// record is a line of a transcript.
type record struct {
	Type, AgentID string
	Data          struct {
		Content      string
		ToolRequests []json.RawMessage
	}
}

func (p payload) transcript(env host.Env) string {
	return filepath.Join(home(env), "session-state", filepath.Base(cmp.Or(p.Parent, p.Session)), "events.jsonl")
}

// lastMessage returns the latest message of the main agent, or to it. It is the zero record if the transcript is missing.
func lastMessage(transcript string) record {
	for line := range host.LastLines(transcript, host.Tail) {
		var read record
		if bytes.Contains(line, []byte(`.message"`)) && json.Unmarshal(line, &read) == nil && read.AgentID == "" &&
			(read.Type == "assistant.message" || read.Type == "user.message") {
			return read
		}
	}
	return record{}
}

// lastWords returns the message with which the main agent ended its last turn, since no event holds it. If the
// transcript is missing or lags there is none, and a plain "yes" then covers nothing.
func lastWords(transcript string) string {
	if last := lastMessage(transcript); last.Type == "assistant.message" && len(last.Data.ToolRequests) == 0 {
		return toolcall.LastWords(last.Data.Content)
	}
	return ""
}
