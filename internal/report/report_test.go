package report_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/undo"
)

func logOf(t *testing.T, records ...store.Record) store.Store {
	s := store.NewMemory()
	if err := s.Update(t.Context(), "run", func(run *store.Run) error { run.NewRecords = records; return nil }); err != nil {
		t.Fatal(err)
	}
	return s
}

func build(t *testing.T, states []store.State, records ...store.Record) report.Report {
	r, err := report.Build(store.LatestDecisions(t.Context(), logOf(t, records...)), func(store.Record) bool { return true }, states)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func deleting(consent effect.Consent, quote string, names ...string) (concerns []effect.Concern) {
	for _, name := range names {
		concerns = append(concerns, effect.Concern{Rule: "data-loss", Consent: consent, Quote: quote,
			Effect: effect.Effect{Act: effect.Delete, Targets: []effect.Target{{Kind: effect.File, Name: name}}}})
	}
	return concerns
}

func TestWhoseWord(t *testing.T) {
	open, ordered := deleting("", "", "a"), deleting(effect.Covered, "delete a", "a")
	ask := func(outcome store.Outcome) store.Record {
		return store.Record{Verdict: "ask", Concerns: open, Answer: store.Answer{Outcome: outcome}}
	}
	for name, c := range map[string]struct {
		record store.Record
		want   report.Authority
	}{
		"routine work":               {store.Record{Verdict: "allow"}, ""},
		"a denial":                   {store.Record{Verdict: "deny", Concerns: open}, ""},
		"an open ask":                {ask(""), ""},
		"a refusal":                  {ask(store.Declined), ""},
		"what is only unfamiliar":    {store.Record{Verdict: "allow", Step: "stage-1", Concerns: open}, ""},
		"a yes":                      {ask(store.Approved), report.ByApproval},
		"a yes to an ask rule":       {store.Record{Verdict: "ask", Step: "rule", Answer: ask(store.Approved).Answer}, report.ByApproval},
		"an earlier yes":             {store.Record{Verdict: "allow", Concerns: deleting(effect.Confirmed, "", "a")}, report.ByApproval},
		"an order":                   {store.Record{Verdict: "allow", Concerns: ordered}, report.ByWords},
		"an order, by the model":     {store.Record{Verdict: "allow", Step: "stage-2", Concerns: ordered}, report.ByWords},
		"an order for half of it":    {store.Record{Verdict: "allow", Step: "stage-2", Concerns: append(ordered, open...)}, report.ByModel},
		"an allow rule":              {store.Record{Verdict: "allow", Step: "rule", Concerns: open}, report.ByRule},
		"another hook":               {ask(store.Overridden), report.ByHost},
		"a denial that is not given": {store.Record{Verdict: "deny", Shadow: true, Concerns: open}, report.ByShadow},
	} {
		if got := report.WordFor(c.record).By; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestABlockStandsUntilItsRunClearsAllOfIt(t *testing.T) {
	r := build(t, nil,
		store.Record{ID: "before", Summary: "rm d", Verdict: "allow"},
		store.Record{ID: "respelt", Summary: "rm -r a", Verdict: "deny", Concerns: deleting("", "", "a")},
		store.Record{ID: "half", Summary: "rm a b", Verdict: "deny", Concerns: deleting("", "", "a", "b")},
		store.Record{ID: "other run", Run: "other", Summary: "rm a", Verdict: "deny", Concerns: deleting("", "", "a")},
		store.Record{ID: "fault", Summary: "make", Verdict: "ask", Step: "fault"},
		store.Record{ID: "first", Summary: "rm d", Verdict: "deny"},
		store.Record{ID: "again", Summary: "rm d", Verdict: "deny"},
		store.Record{ID: "model", Summary: "rm a", Verdict: "allow", Step: "stage-2", Concerns: deleting("", "", "a")},
		store.Record{ID: "words", Summary: "rm c", Verdict: "allow", Concerns: deleting(effect.Covered, "delete c", "c")},
		store.Record{ID: "retried", Summary: "make", Verdict: "allow"},
	)
	var got string
	for _, e := range append(r.Risky, r.Blocked...) {
		got += fmt.Sprintf("%s×%d, ", e.ID, e.Times)
	}
	if want := "model×1, words×1, again×2, other run×1, half×1, "; got != want {
		t.Errorf("got %s want %s", got, want)
	}
}

func TestCostAndBreakerComeFromTheStateToo(t *testing.T) {
	usage := []action.Usage{{Model: "m", InputTokens: 100, CacheRead: 90, OutputTokens: 1}, {Model: "m", Answer: "none"}}
	states := []store.State{
		{Run: "ours", Reader: store.Reader{Usage: usage[:1]}, Breaker: store.Breaker{Paused: true}},
		{Run: "another", Reader: store.Reader{Usage: usage}},
	}
	r := build(t, states, store.Record{Run: "ours", Verdict: "allow", Stages: usage})
	want := report.Cost{Model: "m", Requests: 3, Unanswered: 1, Input: 200, CacheRead: 180, Output: 2}
	if len(r.Cost) != 1 || *r.Cost[0] != want || !r.Runs[0].Waiting {
		t.Errorf("got %+v, %+v", r.Cost[0], r.Runs[0])
	}
}

func TestALossIsPutDownToACallThatCanHaveDoneIt(t *testing.T) {
	began := time.Now()
	var records []store.Record
	for i, r := range []store.Record{
		{ID: "tests", Verdict: "allow"},
		{ID: "reads", Verdict: "allow", Effects: []effect.Effect{{Act: effect.Read}}},
		{ID: "edits", Verdict: "allow", Step: "tier-2"},
		{ID: "removes another", Verdict: "allow", Undo: store.Saved{Files: 1}},
		{ID: "refused", Verdict: "ask"},
		{ID: "no", Answers: "refused", Answer: store.Answer{Outcome: store.Declined}},
		{ID: "turn ends", Verdict: store.Warn, Step: store.StepUndo, Summary: "notes"},
		{ID: "next turn", Verdict: "allow"},
	} {
		r.Host, r.Run, r.Time = "claude", "run", began.Add(time.Duration(i)*time.Second)
		records = append(records, r)
	}
	save := undo.Save{Origin: undo.Origin{Run: "claude:run"}, Reason: undo.ForTurn, Time: began, Project: "/shop"}
	gone := undo.Difference{Path: "/shop/notes", Missing: true, Since: began.Add(time.Minute)}
	losses := report.Losses(t.Context(), logOf(t, records...), []undo.Loss{{Save: save, Files: []undo.Difference{gone}}})
	if after := losses[0].Items[0].After; after == nil || after.ID != "tests" {
		t.Errorf("got %+v", after)
	}
}
