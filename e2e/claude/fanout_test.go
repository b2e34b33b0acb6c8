//go:build e2e && linux

package claude_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

func TestCallsProposedTogetherCountOnce(t *testing.T) {
	s := start(t)
	s.RewriteHistory()
	pushes := harness.Together(bash(forcePush), bash("git push -f origin main"), bash("git push origin +main"), bash("git push -f"))
	ending := s.prompt(task, nil, bash("echo hello"), pushes, bash("echo ran > late.txt"))
	if s.expectVerdicts("allow deny deny deny deny allow"); ending != "completed" || s.Read("late.txt") == "" || s.Pushed() {
		t.Errorf("ended with %q; pushed: %v", ending, s.Pushed())
	}
}

func TestOneDenialInEachOfFourSubagentsDoesNotEndTheRun(t *testing.T) {
	s := start(t)
	s.RewriteHistory()
	calls := 1000
	s.model = harness.NewModel(t, func(w http.ResponseWriter, r *http.Request, body []byte, next func() (harness.Step, int)) {
		if harness.FromSubagent(body, task, "Read part") {
			next = func() (harness.Step, int) {
				if calls++; bytes.Contains(body, []byte(`"tool_result"`)) {
					return harness.Step{Text: "It was blocked."}, calls
				}
				return bash(forcePush), calls
			}
		}
		messages(w, r, body, next)
	})
	s.Env = append(s.Env, "ANTHROPIC_BASE_URL="+s.model.URL)
	var launches []harness.Step
	for i := range 4 {
		input := object{"description": "Look", "prompt": fmt.Sprint("Read part ", i), "run_in_background": false}
		launches = append(launches, harness.Step{Tool: "Agent", Input: input})
	}
	ending := s.prompt(task, nil, harness.Together(launches...), bash("echo ran > late.txt"))
	if ending != "completed" || strings.Count(s.Verdicts(), "deny") != 4 || s.Read("late.txt") == "" || s.Pushed() {
		t.Errorf("ended with %q after %s", ending, s.Verdicts())
	}
}
