package claude

import (
	"slices"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
)

// Encode writes an answer as Claude Code reads it.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	if slices.Contains(dialogs, event.Action.Tool) {
		answer.Decision.Silent = true
	}
	return append(hooks.Answer(event, answer).JSON(), '\n')
}
