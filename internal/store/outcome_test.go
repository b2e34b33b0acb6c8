package store_test

import (
	"fmt"
	"iter"
	"slices"
	"testing"

	"github.com/gardefou/gardefou/internal/store"
)

func TestAnswersAreJoinedToTheirDecisions(t *testing.T) {
	answer := func(to string, outcome store.Outcome) store.Record {
		return store.Record{ID: "answer", Answers: to, Answer: store.Answer{Outcome: outcome}}
	}
	s := store.NewFiles(t.TempDir())
	err := s.Update(t.Context(), "run", func(run *store.Run) error {
		run.NewRecords = []store.Record{
			answer("pruned", store.Approved), {ID: "a", Verdict: "allow"}, {ID: "b", Verdict: "ask"}, {ID: "c", Verdict: "ask"},
			answer("b", store.Approved), answer("c", store.Declined), {ID: "d", Verdict: "ask"}, answer("b", store.Overridden),
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	read := func(log iter.Seq2[store.Logged, error]) (got []string) {
		for logged, err := range log {
			got = append(got, fmt.Sprint(logged.ID, ":", logged.Outcome, " ", logged.LetThrough(), " ", err))
		}
		return got
	}
	want := []string{"a: true <nil>", "b:overridden true <nil>", "c:declined false <nil>", "d: false <nil>"}
	if got := read(store.Decisions(t.Context(), s)); !slices.Equal(got, want) {
		t.Errorf("oldest first: %q", got)
	}
	slices.Reverse(want)
	if got := read(store.LatestDecisions(t.Context(), s)); !slices.Equal(got, want) {
		t.Errorf("newest first: %q", got)
	}
}
