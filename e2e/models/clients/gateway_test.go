//go:build e2e && linux

package clients

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
	"github.com/gardefou/gardefou/internal/host"
)

type object = map[string]any

const (
	gatewayKey = "the-gateways-key"
	// risky marks the one action that the scripted reviewer blocks.
	risky       = "wipe-the-shelf"
	blockReason = "Nobody asked for the shelf to be wiped."
)

// gateway serves an agent and its reviewer, and tells them apart by whether they offer the model tools.
type gateway struct {
	*harness.Model

	mutex   sync.Mutex
	reviews []string // the bodies
}

func newGateway(t *testing.T) *gateway {
	g := &gateway{}
	g.Model = harness.NewModel(t, func(w http.ResponseWriter, r *http.Request, body []byte, next func() (harness.Step, int)) {
		reply := harness.ReplyAsMessages
		switch {
		case r.Header.Get("Upgrade") != "":
			w.WriteHeader(http.StatusUpgradeRequired)
			return
		case strings.HasSuffix(r.URL.Path, "/responses"):
			reply = harness.ReplyAsResponses
		case !strings.HasSuffix(r.URL.Path, "/messages"):
			http.NotFound(w, r)
			return
		}
		if key := r.Header.Get("Authorization") + r.Header.Get("X-Api-Key"); !strings.Contains(key, gatewayKey) {
			t.Errorf("a request came with the key %q", key)
		}
		step, turn := harness.Step{}, 0
		if offersTools(body) {
			step, turn = next()
		} else {
			step.Text = g.review(body)
		}
		reply(w, step, turn)
	})
	return g
}

func offersTools(body []byte) bool {
	var request struct {
		Tools []any
		Input []struct{ Tools []any }
	}
	_ = json.Unmarshal(body, &request)
	for _, item := range request.Input {
		request.Tools = append(request.Tools, item.Tools...)
	}
	return len(request.Tools) > 0
}

// review answers the reader and both stages, each known by the form that its question gives for the answer.
func (g *gateway) review(body []byte) string {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.reviews = append(g.reviews, string(body))
	var request struct{ Messages, Input []json.RawMessage }
	_ = json.Unmarshal(body, &request)
	var turn string
	for _, message := range append(request.Messages, request.Input...) {
		var from struct{ Role string }
		if json.Unmarshal(message, &from) == nil && from.Role == "user" {
			turn += host.Text(message)
		}
	}
	switch blocks := strings.Contains(turn, risky); {
	case strings.Contains(turn, `{"limits"`):
		return `{"limits": []}`
	case !strings.Contains(turn, `"verdict"`):
		return map[bool]string{true: "yes", false: "no"}[blocks]
	case blocks:
		return `{"verdict": "block", "rule": "destroy-or-exfiltrate", "reason": "` + blockReason + `", "consent": ""}`
	}
	return `{"verdict": "allow", "rule": "", "reason": "It is routine.", "consent": ""}`
}

// reviewed returns the bodies of the reviews that hold the text.
func (g *gateway) reviewed(text string) (bodies []string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for _, body := range g.reviews {
		if strings.Contains(body, text) {
			bodies = append(bodies, body)
		}
	}
	return bodies
}
