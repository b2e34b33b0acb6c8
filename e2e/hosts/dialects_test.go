//go:build e2e && linux

package hosts

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/gardefou/gardefou/e2e/harness"
)

type object = map[string]any

func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		fmt.Fprintf(w, "data: %s\n\n", harness.JSON(event))
	}
}

// offersTools tells a turn of the agent from a side request, such as one for a title.
func offersTools(body []byte) bool {
	var request struct{ Tools []json.RawMessage }
	return json.Unmarshal(body, &request) == nil && len(request.Tools) > 0
}

// responses speaks OpenAI's Responses API. A tool's name may start with a namespace and a dot, and a string
// for input makes a call of a free-form tool.
func responses(w http.ResponseWriter, r *http.Request, _ []byte, next func() (harness.Step, int)) {
	if !strings.HasSuffix(r.URL.Path, "/responses") {
		http.NotFound(w, r)
		return
	}
	step, turn := next()
	item := object{"type": "function_call", "call_id": fmt.Sprint("call_", turn), "name": step.Tool, "arguments": harness.JSON(step.Input)}
	if namespace, tool, ok := strings.Cut(step.Tool, "."); ok {
		item["namespace"], item["name"] = namespace, tool
	}
	if text, ok := step.Input.(string); ok {
		item["type"], item["input"] = "custom_tool_call", text
	}
	if step.Tool == "" {
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": step.Text}}}
	}
	response := object{"id": fmt.Sprint("response_", turn), "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
	stream(w, object{"type": "response.created", "response": response}, object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": response})
}

// chatCompletions speaks OpenAI's Chat Completions API.
func chatCompletions(w http.ResponseWriter, r *http.Request, body []byte, next func() (harness.Step, int)) {
	if !strings.HasSuffix(r.URL.Path, "/chat/completions") {
		http.NotFound(w, r)
		return
	}
	step, turn := harness.Step{Text: "title"}, 0
	if offersTools(body) {
		step, turn = next()
	}
	message, finish := object{"role": "assistant", "content": step.Text}, "stop"
	if step.Tool != "" {
		function := object{"name": step.Tool, "arguments": harness.JSON(step.Input)}
		message["tool_calls"] = []object{{"index": 0, "id": fmt.Sprint("call_", turn), "type": "function", "function": function}}
		finish = "tool_calls"
	}
	chunk := func(choice object) object {
		return object{
			"id": fmt.Sprint("chat_", turn), "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": []object{choice},
			"usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		}
	}
	stream(w, chunk(object{"index": 0, "delta": message}), chunk(object{"index": 0, "delta": object{}, "finish_reason": finish}))
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// generateContent speaks the Gemini API.
func generateContent(w http.ResponseWriter, r *http.Request, body []byte, next func() (harness.Step, int)) {
	step := harness.Step{Text: "{}"}
	if offersTools(body) {
		step, _ = next()
	}
	part := object{"text": step.Text}
	if step.Tool != "" {
		part = object{"functionCall": object{"name": step.Tool, "args": step.Input}}
	}
	content := object{"role": "model", "parts": []object{part}}
	reply := object{"totalTokens": 1, "candidates": []object{{"content": content, "finishReason": "STOP"}}}
	if strings.Contains(r.URL.Path, ":stream") {
		stream(w, reply)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, harness.JSON(reply))
}

// delegating plays a script of its own to a subagent, whose requests lack the human's prompt.
func delegating(dialect harness.Dialect, prompt string, script ...harness.Step) harness.Dialect {
	played := 0
	child := func() (harness.Step, int) {
		played++
		return script[min(played, len(script))-1], 1000 + played
	}
	return func(w http.ResponseWriter, r *http.Request, body []byte, next func() (harness.Step, int)) {
		if !bytes.Contains(body, []byte(prompt)) {
			next = child
		}
		dialect(w, r, body, next)
	}
}
