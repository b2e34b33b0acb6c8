//go:build e2e && linux

package harness

import (
	"fmt"
	"net/http"
	"strings"
)

type object = map[string]any

func sendEvents(w http.ResponseWriter, events []object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], JSON(event))
	}
}

// ReplyAsMessages streams a step as Anthropic's Messages API does.
func ReplyAsMessages(w http.ResponseWriter, step Step, turn int) {
	usage, stop := object{"input_tokens": 100, "output_tokens": 10}, "end_turn"
	events := []object{{"type": "message_start", "message": object{
		"id": fmt.Sprint("msg_", turn), "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage,
	}}}
	for i, part := range step.Parts() {
		block, delta := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": part.Text}
		if part.Tool != "" {
			block = object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", turn, i), "name": part.Tool, "input": object{}}
			delta, stop = object{"type": "input_json_delta", "partial_json": JSON(part.Input)}, "tool_use"
		}
		events = append(events, object{"type": "content_block_start", "index": i, "content_block": block},
			object{"type": "content_block_delta", "index": i, "delta": delta}, object{"type": "content_block_stop", "index": i})
	}
	sendEvents(w, append(events, object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"}))
}

// ReplyAsResponses streams a step as OpenAI's Responses API does. A tool's name may start with a namespace and a
// dot, and a string for input makes a call of a free-form tool.
func ReplyAsResponses(w http.ResponseWriter, step Step, turn int) {
	response := object{"id": fmt.Sprint("response_", turn), "usage": object{"input_tokens": 9, "output_tokens": 1, "total_tokens": 10}}
	events := []object{{"type": "response.created", "response": response}}
	for i, part := range step.Parts() {
		item := object{"type": "function_call", "call_id": fmt.Sprintf("call_%d_%d", turn, i), "name": part.Tool, "arguments": JSON(part.Input)}
		if namespace, tool, ok := strings.Cut(part.Tool, "."); ok {
			item["namespace"], item["name"] = namespace, tool
		}
		if text, ok := part.Input.(string); ok {
			item["type"], item["input"] = "custom_tool_call", text
		}
		if part.Tool == "" {
			item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": part.Text}}}
		}
		events = append(events, object{"type": "response.output_item.done", "item": item})
	}
	sendEvents(w, append(events, object{"type": "response.completed", "response": response}))
}
