//go:build e2e && linux

package hosts

import (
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

// responses speaks OpenAI's Responses API.
func responses(w http.ResponseWriter, r *http.Request, _ []byte, next func() (harness.Step, int)) {
	if !strings.HasSuffix(r.URL.Path, "/responses") {
		http.NotFound(w, r)
		return
	}
	step, turn := next()
	harness.ReplyAsResponses(w, step, turn)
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
		var calls []object
		for i, call := range step.Parts() {
			function := object{"name": call.Tool, "arguments": harness.JSON(call.Input)}
			calls = append(calls, object{"index": i, "id": fmt.Sprintf("call_%d_%d", turn, i), "type": "function", "function": function})
		}
		message["tool_calls"], finish = calls, "tool_calls"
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
	var parts []object
	for _, part := range step.Parts() {
		if part.Tool == "" {
			parts = append(parts, object{"text": part.Text})
		} else {
			parts = append(parts, object{"functionCall": object{"name": part.Tool, "args": part.Input}})
		}
	}
	content := object{"role": "model", "parts": parts}
	reply := object{"totalTokens": 1, "candidates": []object{{"content": content, "finishReason": "STOP"}}}
	if strings.Contains(r.URL.Path, ":stream") {
		stream(w, reply)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, harness.JSON(reply))
}

// delegating plays a script of its own to a subagent, which was given a task in answer to a prompt.
func delegating(dialect harness.Dialect, prompt, task string, script ...harness.Step) harness.Dialect {
	played := 0
	child := func() (harness.Step, int) {
		played++
		return script[min(played, len(script))-1], 1000 + played
	}
	return func(w http.ResponseWriter, r *http.Request, body []byte, next func() (harness.Step, int)) {
		if harness.FromSubagent(body, prompt, task) {
			next = child
		}
		dialect(w, r, body, next)
	}
}
