//go:build e2e && linux

package hosts

import (
	"slices"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

func TestFlaggedEditsSendTheAgentBackOnce(t *testing.T) {
	eachClient(t, func(t *testing.T, c client) {
		if c.name == "opencode" {
			t.Skip("opencode run exits before a plugin can answer the end of its turn")
		}
		r := guarded(t, c)
		r.FlagEverything()
		r.model.Then(c.write(r.Path("a.py"), "a = 1\n"), say("done"), c.write(r.Path("b.py"), "b = 1\n"), say("done"), say("never"))
		r.Run(program(t, c.name), append(slices.Clip(c.start), "Explain the README.")...)
		if left := r.model.Left(); left != 1 || r.Read("b.py") == "" {
			t.Errorf("%d steps are left, want 1:\n%s", left, r.Gardefou("log"))
		}
		r.expectTold(harness.FlagReason)
	})
}

func TestWhatTheUserHadRemovedComesBack(t *testing.T) {
	for _, c := range []client{pi, qwen} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := guarded(t, c)
			r.Write("march.csv", "the only copy\n")
			r.turn("Run `rm march.csv`.", c.shell("rm march.csv"), say("done"))
			if r.Read("march.csv") != "" {
				t.Fatalf("the file is still there:\n%s", r.Gardefou("log"))
			}
			if r.Gardefou("undo", "march.csv"); r.Read("march.csv") != "the only copy\n" {
				t.Error("the file did not come back")
			}
		})
	}
}
