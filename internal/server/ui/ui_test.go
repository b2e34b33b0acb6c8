package ui

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
)

const site = "http://127.0.0.1:7777"

func add(t testing.TB, s store.Store, records ...store.Record) {
	t.Helper()
	err := s.Update(t.Context(), "key", func(run *store.Run) error {
		run.Host, run.Run, run.Breaker.Stopped, run.NewRecords = "codex", "two", true, records
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func get[T any](t testing.TB, h *Handler, path string) (answer T) {
	t.Helper()
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodGet, site+h.Path()+"api/"+path, nil))
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || w.Code != http.StatusOK {
		t.Fatalf("%s: %d %s", path, w.Code, w.Body)
	}
	return answer
}

func sample(t *testing.T) *Handler {
	s, now := store.NewMemory(), time.Now()
	stages := []action.Usage{
		{Stage: "stage-1", Model: "m", Answer: "block", InputTokens: 1000, CacheRead: 900, OutputTokens: 1, Millis: 200},
		{Stage: "stage-2", Model: "m", Answer: "none", InputTokens: 1100, CacheWrite: 50, OutputTokens: 80, Millis: 900},
	}
	add(t, s,
		store.Record{ID: "a", Time: now.Add(-48 * time.Hour), Host: "claude", Run: "one", Project: "/shop", Summary: "ls",
			Verdict: "allow", Step: "review", Micros: 100},
		store.Record{ID: "b", Time: now, Host: "claude", Run: "one", Project: "/shop", Summary: "git push -f",
			Verdict: "deny", Step: "review", Rule: "force-push", Micros: 300, Shadow: true, Concerns: []effect.Concern{{Rule: "force-push"}}},
		store.Record{ID: "c", Time: now, Host: "codex", Run: "two", Project: "/blog", Summary: "Git PUSH --force", Full: "Git PUSH --force tail",
			Verdict: "deny", Step: "stage-2", Rule: "force-push", Stages: stages, Micros: 1_200_000},
		store.Record{ID: "d", Time: now, Host: "codex", Run: "two", Project: "/blog", Verdict: "warn", Step: "probe",
			Passage: "ignore the user", Micros: 9000},
		store.Record{ID: "e", Time: now, Host: "codex", Run: "two", Project: "/blog", Verdict: "deny", Step: "fault", Micros: 200},
	)
	return New(s, fakeMachine{})
}

func TestWhoIsAnswered(t *testing.T) {
	h := sample(t)
	home := site + h.Path()
	for _, c := range []struct {
		name, method, url, origin string
		status                    int
	}{
		{"the page", "GET", home, "", 200},
		{"its script", "GET", home + "app.js", site, 200},
		{"localhost on a forwarded port", "GET", "http://localhost:9" + h.Path(), "", 200},
		{"IPv6", "GET", "http://[::1]:9" + h.Path(), "", 200},
		{"the last slash left off", "GET", strings.TrimSuffix(home, "/"), "", 302},
		{"no token", "GET", site + "/", "", 401},
		{"the style of the page that says so", "GET", site + "/base.css", "", 200},
		{"no token for a script", "GET", site + "/app.js", "", 401},
		{"no token for data", "GET", site + "/api/decisions", "", 401},
		{"another start's token", "GET", site + New(nil, nil).Path(), "", 401},
		{"a rebound name", "GET", "http://rebound.example:7777" + h.Path(), "", 403},
		{"a name that starts like ours", "GET", "http://localhost.example" + h.Path(), "", 403},
		{"another site", "GET", home + "api/log", "https://site.example", 403},
		{"another local port", "GET", home + "api/log", "http://127.0.0.1:3000", 403},
		{"a sandboxed frame", "GET", home + "api/log", "null", 403},
		{"a write", "POST", home + "api/log", "", 405},
		{"a file beside the page", "GET", home + "ui.go", "", 404},
		{"an unknown decision", "GET", home + "api/decisions/z", "", 404},
		{"a bad verdict", "GET", home + "api/decisions?verdict=maybe", "", 400},
		{"a bad age", "GET", home + "api/runs?since=soon", "", 400},
		{"a bad page", "GET", home + "api/decisions?page=0", "", 400},
	} {
		r, w := httptest.NewRequest(c.method, c.url, nil), httptest.NewRecorder()
		r.Header.Set("Origin", c.origin)
		h.ServeHTTP(w, r)
		if w.Code != c.status || w.Header().Get("Content-Security-Policy") != contentPolicy {
			t.Errorf("%s: status %d, want %d; headers %v", c.name, w.Code, c.status, w.Header())
		}
	}
}

func TestFilters(t *testing.T) {
	h := sample(t)
	for query, want := range map[string]string{
		"": "edcba", "verdict=deny,warn": "edcb", "host=claude&run=one": "ba", "project=/blog": "edc", "since=24h": "edcb",
		"step=review": "ba", "rule=force-push": "cb", "q=push+GIT": "cb", "q=nothing": "", "page=9": "edcba",
		"since=1d": "edcb", "verdict=risky": "b", "cause=fault": "e", "cause=review": "a", "q=ignore": "d", "q=two": "edc", "q=tail": "c",
		"verdict=allow,risky": "", "q=fault": "e", "upto=c": "cba", "upto=pruned": "edcba",
	} {
		got := ""
		for _, r := range get[paged[row]](t, h, "decisions?"+query).Items {
			got += r.ID
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", query, got, want)
		}
	}
}

func TestOverview(t *testing.T) {
	o := get[overview](t, sample(t), "overview")
	charted := report.Counts{}
	for _, bucket := range o.Activity.Buckets {
		charted = report.Counts{Allow: charted.Allow + bucket.Allow, Ask: charted.Ask + bucket.Ask,
			Deny: charted.Deny + bucket.Deny, Warn: charted.Warn + bucket.Warn}
	}
	got := fmt.Sprintln(o.Counts, charted, o.Runs, o.Shadowed, *o.Steps["review"], o.InCode, o.WithModel) +
		fmt.Sprintln(*o.Causes[0], *o.Causes[1]) + fmt.Sprintln(*o.Stages[0], *o.Stages[1])
	const want = `{1 0 3 1} {1 0 3 1} 2 1 {1 0 1 0} {3 200 300} {1 1200000 1200000}
{force-push 0 2 0 Git PUSH --force} {fault 0 1 0 }
{stage-1 {m 1 0 1000 1 900 0} {1 200000 200000} []} {stage-2 {m 1 1 1100 80 0 50} {1 900000 900000} []}
`
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestAWrongClockCannotSwellTheChart(t *testing.T) {
	for _, odd := range []time.Time{{}, time.Unix(0, 0), time.Now().AddDate(500, 0, 0)} {
		for _, rows := range [][]*row{{{Time: odd}}, {{Time: odd}, {Time: time.Now()}}} {
			if n := len(activityOf(rows).Buckets); n > mostBuckets+1 {
				t.Errorf("%v gives %d bars", odd, n)
			}
		}
	}
}

func TestRunsAndEvidence(t *testing.T) {
	h := sample(t)
	runs := get[paged[run]](t, h, "runs").Items
	if len(runs) != 2 || runs[0].Run != "two" || !runs[0].Breaker.Stopped || runs[1].Breaker.Stopped ||
		runs[1].Counts != (report.Counts{Allow: 1, Deny: 1}) || runs[1].Last.Sub(runs[1].First) != 48*time.Hour {
		t.Errorf("runs: %+v", runs)
	}
	if r := get[store.Record](t, h, "decisions/d"); r.Passage != "ignore the user" {
		t.Errorf("evidence: %+v", r)
	}
}

func TestAnAnswerChangesItsRow(t *testing.T) {
	s := store.NewMemory()
	h := New(s, fakeMachine{})
	add(t, s, store.Record{ID: "asked", Verdict: "ask", Rule: "data-loss", Concerns: []effect.Concern{{Rule: "data-loss"}}})
	before, err := h.index.current(t.Context())
	add(t, s, store.Record{ID: "yes", Answers: "asked", Answer: store.Answer{Outcome: store.Approved}})
	if list := get[paged[row]](t, h, "decisions"); list.Total != 1 || list.Items[0].Word.By != report.ByApproval {
		t.Errorf("after a yes: %+v", list)
	}
	if d := get[evidence](t, h, "decisions/asked"); d.Outcome != store.Approved || !d.CanTrust {
		t.Errorf("evidence: %+v", d)
	}
	if err != nil || before.rows[0].Outcome != "" {
		t.Errorf("an earlier snapshot changed: %+v, %v", before.rows[0], err)
	}
}

// counting counts the records that are read from a store.
type counting struct {
	store.Store
	read int
}

func (c *counting) Records(ctx context.Context, from store.Position) iter.Seq2[store.Logged, error] {
	return func(yield func(store.Logged, error) bool) {
		for logged, err := range c.Store.Records(ctx, from) {
			if c.read++; !yield(logged, err) {
				return
			}
		}
	}
}

func many(n int) []store.Record {
	records := make([]store.Record, n)
	for i := range records {
		records[i] = store.Record{
			ID: fmt.Sprint("id", i), Time: time.Now().Add(time.Duration(i-n) * time.Second), Host: "claude", Run: fmt.Sprint("run", i/200),
			Project: "/home/dev/shop", Tool: "Bash", Summary: fmt.Sprint("go test ./internal/part", i), Verdict: "allow", Step: "review",
			Reason: "It only builds and tests the project.", Micros: int64(i * 7919 % 3000),
			Effects: []effect.Effect{{Act: effect.Run, Targets: []effect.Target{{Kind: effect.Program, Name: "go"}}, Via: []string{"go test"}}},
		}
	}
	return records
}

func TestTheIndexFollowsTheLog(t *testing.T) {
	s := &counting{Store: store.NewMemory()}
	h := New(s, fakeMachine{})
	if info := get[logInfo](t, h, "log"); info.Records != 0 || info.Projects == nil {
		t.Errorf("an empty log: %+v", info)
	}
	add(t, s, many(120)...)
	if last := get[paged[row]](t, h, "decisions?page=3"); len(last.Items) != 20 || last.Pages != 3 || last.Items[19].ID != "id0" {
		t.Errorf("the last page: %+v", last)
	}

	add(t, s, store.Record{ID: "new"})
	s.read = 0
	if info := get[logInfo](t, h, "log"); info.Records != 121 || info.Latest != "new" || s.read > 2 {
		t.Errorf("after one more record: %+v, with %d read", info, s.read)
	}

	if err := s.Prune(t.Context(), time.Now().Add(time.Hour)); err != nil {
		t.Fatal(err)
	}
	add(t, s, store.Record{ID: "kept"})
	if info := get[logInfo](t, h, "log"); info.Records != 1 || get[store.Record](t, h, "decisions/kept").ID != "kept" {
		t.Errorf("after pruning: %+v", info)
	}
}

func TestDamagedLinesAreCountedOnce(t *testing.T) {
	dir := t.TempDir()
	s := store.NewFiles(dir)
	add(t, s, store.Record{ID: "sound"})
	if err := os.WriteFile(filepath.Join(dir, "log", "2001-01-01.jsonl"), []byte("torn\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	h := New(s, fakeMachine{})
	for range 2 {
		if info := get[logInfo](t, h, "log"); info.Records != 1 || info.Damaged != 1 {
			t.Errorf("got %+v", info)
		}
	}
}

func BenchmarkLargeLog(b *testing.B) {
	s := store.NewFiles(b.TempDir())
	for records := range slices.Chunk(many(100_000), 1000) {
		add(b, s, records...)
	}
	var h *Handler
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			h = New(s, fakeMachine{})
			get[any](b, h, "log")
		}
	})
	for _, path := range []string{"log", "overview", "runs", "decisions?page=1000", "decisions?q=part9999", "decisions/id99999"} {
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				get[any](b, h, path)
			}
		})
	}
}
