package copilot

import (
	"encoding/json"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// tailSize is how much of the end of a transcript is searched for the agent's last words, in bytes.
const tailSize = 256 << 10

// lastWords returns the message with which the main agent ended its last turn, since no event holds it. If the
// transcript is missing or lags there is none, and a plain "yes" then covers nothing.
func lastWords(transcript string) string {
	for line := range host.LastLines(transcript, tailSize) {
		var record struct {
			Type, AgentID string
			Data          struct {
				Content      string
				ToolRequests []json.RawMessage
			}
		}
		if json.Unmarshal(line, &record) != nil || record.AgentID != "" {
			continue
		}
		if record.Type == "assistant.message" && len(record.Data.ToolRequests) == 0 {
			return toolcall.LastWords(record.Data.Content)
		}
		if record.Type == "assistant.message" || record.Type == "user.message" {
			return ""
		}
	}
	return ""
}
