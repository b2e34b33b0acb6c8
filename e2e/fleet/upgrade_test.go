//go:build e2e && linux

package fleet

import (
	"os"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
)

// upgrades takes over a run in which the user said not to commit, and whose last two calls were denied.
func (s site) upgrades(t *testing.T, url string) {
	dump, err := os.ReadFile("testdata/first-release.sql")
	check(t, err)
	execute(t, connect(t, url), string(dump))
	f := fleet{site: s, database: url}
	if log := f.log(t); len(log) != 3 || log["3105026556f6"].Rule != "remote-delete" || len(log["3105026556f6"].Effects) != 1 {
		t.Errorf("the log holds %+v", log)
	}

	r := s.serve(t, "--database", url)
	r.project = "/srv/shop"
	if again, err := r.decide("night", "dialog", shell(3, "npm unpublish shop@1.0.1")); err != nil || again.ID != "3105026556f6" {
		t.Errorf("a call that was sent again got %+v, %v", again, err)
	}
	third, err := r.decide("night", "dialog", shell(4, "git commit -m Fix"))
	if err != nil || third.Verdict != action.Ask || third.Step != action.StepBreaker {
		t.Errorf("breaking the limit must be the third denial in a row, but got %+v, %v", third, err)
	}
	if state := f.states(t, 1)[0]; state.Calls != 4 || state.Lost || len(f.log(t)) != 4 {
		t.Errorf("the run is now %+v", state)
	}
}
