package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/store"
)

func TestStakesAreSavedWheneverTheCallMayRun(t *testing.T) {
	for name, c := range map[string]struct {
		presence Presence
		verdicts []action.Verdict // as judged; the last is the call that counts
		want     string
	}{
		"allowed":              {Dialog, []action.Verdict{action.Allow}, "allow"},
		"asked":                {Dialog, []action.Verdict{action.Ask}, "ask"},
		"denied":               {Dialog, []action.Verdict{action.Deny}, "deny"},
		"nobody to ask":        {Unattended, []action.Verdict{action.Ask}, "deny"},
		"asked by the breaker": {Dialog, []action.Verdict{action.Deny, action.Deny, action.Deny}, "ask"},
	} {
		t.Run(name, func(t *testing.T) {
			home, _ := filepath.EvalSymlinks(t.TempDir())
			g := New(Options{Store: store.NewMemory(), Home: home, State: filepath.Join(home, "state"),
				Config: config.Config{Undo: config.Undo{MaxFileMB: 1}}})
			var stakes []effect.Stake
			for name, size := range map[string]int{"small": 10, "large": 1_000_001} {
				stakes = append(stakes, effect.Stake{Path: filepath.Join(home, name)})
				if err := os.WriteFile(filepath.Join(home, name), make([]byte, size), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			var record store.Record
			for _, verdict := range c.verdicts {
				h := &hearing{run: g.newRun(t.Context(), Session{ID: "run", Project: filepath.Join(home, "shop"), Presence: c.presence})}
				h.analysis.Stakes = stakes
				record = h.settle(ruling{verdict: verdict, step: action.StepReview, reason: "Because."}, time.Now())
			}

			const left = "large (too large)"
			saves, err := g.newRun(t.Context(), Session{}).copies().Saves()
			saved := len(saves) == 1 && saves[0].ID == record.ID && record.Undo.Files == 1 && strings.HasSuffix(record.Undo.Skipped[0], left)
			if err != nil || record.Verdict != c.want || saved != (c.want != "deny") || c.want == "deny" && len(saves) > 0 {
				t.Errorf("%s with %+v and %d saves, %v", record.Verdict, record.Undo, len(saves), err)
			}
			if strings.Contains(record.Reason, left) != (c.want == "ask") {
				t.Errorf("an ask, and nothing else, names what is not saved: %s", record.Reason)
			}
		})
	}
}
