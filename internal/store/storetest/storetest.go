// Package storetest is the conformance test that every store passes.
package storetest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
)

// Run checks a store against the contract of store.Store. Each call of open must return an empty store.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, store.Store)
	}{
		{"an unknown key is empty", unknownKey},
		{"what is saved comes back", roundTrip},
		{"a state may grow and shrink", resizing},
		{"any string is a key", anyKey},
		{"a failed change saves nothing", failedChange},
		{"an idle change saves nothing", idleChange},
		{"parallel updates keep exact counts", parallelUpdates},
		{"waiting for a lock honours the context", lockWait},
		{"the log resumes from any position", positions},
		{"the log reads backward as it does forward", backward},
		{"a follower misses nothing", follower},
		{"states come latest first", states},
		{"pruning spares recent runs and projects", pruning},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(t, open(t)) })
	}
}

// Count is a change that adds one call and one record, both with the id "KEY/N" for the key's Nth call.
func Count(key string) func(*store.Run) error {
	return func(run *store.Run) error {
		id := fmt.Sprintf("%s/%d", key, run.Calls)
		run.Run, run.Calls = key, run.Calls+1
		run.NewCalls = append(run.NewCalls, history.Call{ID: id, Tool: "Bash", Input: `{"command":"go test ./..."}`})
		run.NewRecords = append(run.NewRecords, store.Record{
			ID: id, Time: time.Now().UTC(), Run: key, Tool: "Bash", Summary: "go test ./...", Verdict: "allow", Step: "review",
		})
		return nil
	}
}

// Update applies a change that must succeed.
func Update(t testing.TB, s store.Store, key string, change func(*store.Run) error) {
	t.Helper()
	if err := s.Update(t.Context(), key, change); err != nil {
		t.Errorf("update %.40q: %v", key, err)
	}
}

// Peek returns what Update hands out for a key, and saves nothing.
func Peek(t testing.TB, s store.Store, key string) (seen store.Run) {
	t.Helper()
	looked := errors.New("only looking")
	if err := s.Update(t.Context(), key, func(run *store.Run) error { seen = *run; return looked }); !errors.Is(err, looked) {
		t.Fatalf("peek %.40q: %v", key, err)
	}
	return seen
}

// IDs returns the ids of the records after a position, and the position after the last. None may be damaged.
func IDs(t testing.TB, s store.Store, from store.Position) (ids []string, next store.Position) {
	t.Helper()
	next = from
	for logged, err := range s.Records(t.Context(), from) {
		if err != nil {
			t.Fatal(err)
		}
		ids, next = append(ids, logged.ID), logged.Next
	}
	return ids, next
}

func allIDs(t *testing.T, s store.Store) []string {
	t.Helper()
	ids, _ := IDs(t, s, "")
	return ids
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %.300v\nwant %.300v", what, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func unknownKey(t *testing.T, s store.Store) {
	ctx := t.Context()
	equal(t, "entries", len(must(s.Messages(ctx, "k")))+len(must(s.Calls(ctx, "k")))+len(must(s.Notes(ctx, "k"))), 0)
	equal(t, "run", Peek(t, s, "k"), store.Run{})
	equal(t, "states", len(must(s.States(ctx))), 0)
	equal(t, "records", allIDs(t, s), nil)
	equal(t, "prune", s.Prune(ctx, time.Now()), nil)
}

func roundTrip(t *testing.T, s store.Store) {
	const awkward = "é\x00\r\n\u2028<&> {\"v\":1} \\"
	ctx, when := t.Context(), time.Date(2026, 3, 4, 5, 6, 7, 8, time.UTC)
	state := store.State{
		Host: "json", Run: awkward, Started: when, Cursor: history.Cursor{Offset: 1 << 40}, Breaker: store.Breaker{Streak: 2},
		Answered: store.Answers("").With(store.Answered{Request: "r", Decision: action.Decision{Verdict: action.Ask, Reason: awkward}}, 1),
	}
	messages := []history.Message{{Source: history.Typed, Text: awkward}, {Source: history.Answer, Text: strings.Repeat("long ", 100_000)}}
	calls := []history.Call{{ID: "1", Input: awkward}, {ID: "2", Blocked: true}}
	notes := []history.Note{{Kind: history.MadeFile, Name: awkward}, {Kind: history.MadeResource, Name: "A", Value: "b"}}
	records := []store.Record{{Format: store.Format, ID: "1", Time: when, Summary: awkward},
		{Format: store.Format, ID: "2", Reason: messages[1].Text}}
	for i := range 2 {
		Update(t, s, "k", func(run *store.Run) error {
			run.State = state
			run.NewMessages, run.NewCalls, run.NewNotes, run.NewRecords = messages[i:i+1], calls[i:i+1], notes[i:i+1], records[i:i+1]
			return nil
		})
	}

	run := Peek(t, s, "k")
	if time.Since(run.Updated).Abs() > time.Minute {
		t.Errorf("Updated is %v", run.Updated)
	}
	state.Updated = run.Updated
	equal(t, "run", run, store.Run{State: state})
	equal(t, "messages", must(s.Messages(ctx, "k")), messages)
	equal(t, "calls", must(s.Calls(ctx, "k")), calls)
	equal(t, "notes", must(s.Notes(ctx, "k")), notes)
	var got []store.Record
	for logged, err := range s.Records(ctx, "") {
		got = append(got, must(logged, err).Record)
	}
	equal(t, "records", got, records)
}

func resizing(t *testing.T, s store.Store) {
	for _, size := range []int{10, 11, 5000, 3, 5000, 200_000, 0, 70, 70, 71, 0} {
		prose := strings.Repeat("x", size)
		Update(t, s, "k", func(run *store.Run) error { run.Cursor.Prose = prose; return nil })
		equal(t, "prose", Peek(t, s, "k").Cursor.Prose, prose)
	}
}

func anyKey(t *testing.T, s store.Store) {
	keys := []string{"", ".", "..", "../../x", "/a/b", `C:\a`, "a", "A", "NUL", "a\x00b", "\xff", "\xfe", "'; --",
		store.ProjectPrefix + "/a", strings.Repeat("k", 10_000)}
	for i, key := range keys {
		Update(t, s, key, func(run *store.Run) error { run.Calls += i + 1; return nil })
	}
	for i, key := range keys {
		equal(t, "calls", Peek(t, s, key).Calls, i+1)
	}
}

func failedChange(t *testing.T, s store.Store) {
	Update(t, s, "k", Count("k"))
	failure := errors.New("no")
	err := s.Update(t.Context(), "k", func(run *store.Run) error { return errors.Join(Count("k")(run), failure) })
	equal(t, "the change's error is returned", errors.Is(err, failure), true)
	func() {
		defer func() { equal(t, "panic", recover(), any(failure)) }()
		Update(t, s, "k", func(run *store.Run) error { run.Calls = 99; panic(failure) })
	}()
	Update(t, s, "k", Count("k"))
	equal(t, "calls", len(must(s.Calls(t.Context(), "k"))), 2)
	equal(t, "records", allIDs(t, s), []string{"k/0", "k/1"})
}

func idleChange(t *testing.T, s store.Store) {
	idle := func(*store.Run) error { return nil }
	Update(t, s, "k", idle)
	equal(t, "states", len(must(s.States(t.Context()))), 0)
	Update(t, s, "k", Count("k"))
	before := Peek(t, s, "k")
	Update(t, s, "k", idle)
	equal(t, "run", Peek(t, s, "k"), before)
}

func parallelUpdates(t *testing.T, s store.Store) {
	const writers, each = 32, 10
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for range each {
				Update(t, s, "k", Count("k"))
				if _, err := s.Calls(t.Context(), "k"); err != nil {
					t.Errorf("a reader among writers: %v", err)
				}
			}
		})
	}
	group.Wait()
	Counted(t, s, "k", writers*each)
}

// Counted checks that the store holds exactly what want applications of Count(key) leave.
func Counted(t *testing.T, s store.Store, key string, want int) {
	t.Helper()
	var ids, calls []string
	for i := range want {
		ids = append(ids, fmt.Sprintf("%s/%d", key, i))
	}
	for _, call := range must(s.Calls(t.Context(), key)) {
		calls = append(calls, call.ID)
	}
	equal(t, "count", Peek(t, s, key).Calls, want)
	equal(t, "calls", calls, ids)
	equal(t, "records", allIDs(t, s), ids)
}

func lockWait(t *testing.T, s store.Store) {
	held, release := make(chan struct{}), make(chan struct{})
	var holder sync.WaitGroup
	holder.Go(func() {
		Update(t, s, "k", func(run *store.Run) error { close(held); <-release; return Count("k")(run) })
	})
	<-held
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	if err := s.Update(ctx, "k", Count("k")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
	Update(t, s, "other", func(run *store.Run) error { run.Calls++; return nil })
	close(release)
	holder.Wait()
	Update(t, s, "k", Count("k"))
	Counted(t, s, "k", 2)
}

func positions(t *testing.T, s store.Store) {
	for range 3 {
		Update(t, s, "k", func(run *store.Run) error { return errors.Join(Count("k")(run), Count("k")(run)) })
	}
	all := allIDs(t, s)
	equal(t, "records", len(all), 6)
	var from store.Position
	for i := range all {
		rest, _ := IDs(t, s, from)
		equal(t, "rest", rest, all[i:])
		for logged := range s.Records(t.Context(), from) {
			from = logged.Next
			break
		}
	}
	rest, _ := IDs(t, s, from)
	equal(t, "after the end", rest, nil)

	var failure error
	for _, failure = range s.Records(t.Context(), "nonsense") {
	}
	if failure == nil {
		t.Error("a made-up position was accepted")
	}
}

func follower(t *testing.T, s store.Store) {
	const writers, each = 16, 25
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			key := fmt.Sprint(i)
			for range each {
				Update(t, s, key, Count(key))
			}
		})
	}
	var seen, more []string
	var from store.Position
	for deadline := time.Now().Add(20 * time.Second); len(seen) < writers*each && time.Now().Before(deadline); {
		more, from = IDs(t, s, from)
		seen = append(seen, more...)
	}
	group.Wait()
	equal(t, "records followed", len(seen), writers*each)
	equal(t, "order", seen, allIDs(t, s))
}

func states(t *testing.T, s store.Store) {
	for _, key := range []string{"a", "b", store.ProjectPrefix + "p", "c", "a"} {
		Update(t, s, key, Count(key))
		time.Sleep(2 * time.Millisecond)
	}
	equal(t, "runs", runs(t, s), []string{"a", "c", "b"})
}

func runs(t *testing.T, s store.Store) (names []string) {
	for _, state := range must(s.States(t.Context())) {
		names = append(names, state.Run)
	}
	return names
}

func pruning(t *testing.T, s store.Store) {
	const project, tick = store.ProjectPrefix + "p", 30 * time.Millisecond // file times are coarse
	ctx := t.Context()
	Update(t, s, "old", Count("old"))
	Update(t, s, project, Count(project))
	time.Sleep(tick)
	between := time.Now()
	time.Sleep(tick)
	Update(t, s, "new", Count("new"))

	equal(t, "prune", s.Prune(ctx, between), nil)
	equal(t, "runs", runs(t, s), []string{"new"})
	equal(t, "a pruned run", Peek(t, s, "old"), store.Run{})
	equal(t, "its calls", len(must(s.Calls(ctx, "old"))), 0)
	equal(t, "a recent record stays", slices.Contains(allIDs(t, s), "new/0"), true)

	equal(t, "prune", s.Prune(ctx, time.Now().Add(time.Second)), nil)
	equal(t, "runs", runs(t, s), nil)
	equal(t, "records", allIDs(t, s), nil)
	equal(t, "the project's calls", len(must(s.Calls(ctx, project))), 1)
	Update(t, s, "new", Count("new"))
	Counted(t, s, "new", 1)
}
