//go:build e2e && linux

package claude_test

import (
	"encoding/json"
	"net/http"

	"github.com/gardefou/gardefou/e2e/harness"
)

type object = map[string]any

// messages is the harness.Dialect of Anthropic's Messages API, streamed.
func messages(w http.ResponseWriter, r *http.Request, body []byte, next func() (harness.Step, int)) {
	var request struct{ Tools []json.RawMessage }
	if r.URL.Path != "/v1/messages" || json.Unmarshal(body, &request) != nil {
		http.NotFound(w, r)
		return
	}
	step, turn := harness.Step{Text: "a side answer"}, 0
	if len(request.Tools) > 0 {
		step, turn = next()
	}
	harness.ReplyAsMessages(w, step, turn)
}
