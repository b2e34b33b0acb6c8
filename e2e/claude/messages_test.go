//go:build e2e && linux

package claude_test

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/gardefou/gardefou/e2e/harness"
)

type object = map[string]any

// messages is the harness.Dialect of Anthropic's Messages API, streamed.
func messages(w http.ResponseWriter, r *http.Request, body []byte, next func() (harness.Step, int)) {
	var request struct {
		Model string
		Tools []json.RawMessage
	}
	if r.URL.Path != "/v1/messages" || json.Unmarshal(body, &request) != nil {
		http.NotFound(w, r)
		return
	}
	step, turn := harness.Step{Text: "a side answer"}, 0
	if len(request.Tools) > 0 {
		step, turn = next()
	}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.Text}, "end_turn"
	if step.Tool != "" {
		block = object{"type": "tool_use", "id": fmt.Sprintf("toolu_%03d", turn), "name": step.Tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": harness.JSON(step.Input)}, "tool_use"
	}
	usage := object{"input_tokens": 100, "output_tokens": 10}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": object{
			"id": fmt.Sprintf("msg_%03d", turn), "type": "message", "role": "assistant", "model": request.Model,
			"content": []any{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], harness.JSON(event))
	}
}
