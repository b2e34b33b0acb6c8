// Package report sums up the log for the person who was away: what ran on whose word, what is left for them to decide,
// and what can be put back. Its strings are masked, but otherwise as agents wrote them.
package report

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/store"
)

// Report covers some runs, or a period of them. Its lists are never nil, and newest first among equals.
type Report struct {
	From    time.Time `json:"from,omitzero"`
	To      time.Time `json:"to,omitzero"`
	Runs    []*Run    `json:"runs"`
	Counts  Counts    `json:"counts"`
	Shadow  int       `json:"shadow"`  // verdicts that were not enforced
	Damaged int       `json:"damaged"` // lines of the log that could not be read

	// Risky calls were let through. Those furthest from a person's word come first.
	Risky []*Entry `json:"risky"`
	// Blocked calls were denied or got no yes, and nothing of the kind was let through later in their run.
	Blocked []*Entry `json:"blocked"`
	// Flagged are the warnings: planted text, flagged edits, a subagent's return, vanished work.
	Flagged []*Entry `json:"flagged"`
	Undo    []Loss   `json:"undo"`
	Cost    []*Cost  `json:"cost"`
}

// Run is a run with a decision in the report.
type Run struct {
	Host    string `json:"host"`
	Run     string `json:"run"`
	Project string `json:"project"`
	Stopped bool   `json:"stopped"` // by the breaker, with nobody present
	Waiting bool   `json:"waiting"` // the breaker has tripped, and no person has approved since
}

// Entry is a decision, or the latest of several that are alike.
type Entry struct {
	ID       string        `json:"id"`
	Time     time.Time     `json:"time"`
	Times    int           `json:"times"`
	Run      string        `json:"run"`
	Project  string        `json:"project"`
	Tool     string        `json:"tool"`
	Summary  string        `json:"summary"`
	Verdict  string        `json:"verdict"`
	Step     string        `json:"step"`
	Rule     string        `json:"rule,omitempty"`
	Reason   string        `json:"reason"`
	Outcome  store.Outcome `json:"outcome,omitempty"`
	Word     Word          `json:"word,omitzero"`
	Passages []string      `json:"passages,omitempty"`
}

// builder takes records newest first, so it knows what became of a block by the time that it meets it.
type builder struct {
	Report
	runs    map[runKey]*Run
	entries map[likeness]*Entry
	cleared map[deed]bool
}

type runKey struct{ host, run string }

// deed is a call, or the effect of one, in a run.
type deed struct {
	runKey
	call, effect string
}

// likeness is what decisions share if one entry stands for them.
type likeness struct {
	deed
	verdict, rule, finding string
	outcome                store.Outcome
	word                   Word
}

// Build sums up the chosen decisions of store.LatestDecisions. The states add what the log does not hold.
func Build(log iter.Seq2[store.Logged, error], chosen func(store.Record) bool, states []store.State) (Report, error) {
	b := builder{runs: map[runKey]*Run{}, entries: map[likeness]*Entry{}, cleared: map[deed]bool{},
		Report: Report{Runs: []*Run{}, Risky: []*Entry{}, Blocked: []*Entry{}, Flagged: []*Entry{}, Undo: []Loss{}, Cost: []*Cost{}}}
	for logged, err := range log {
		switch {
		case errors.Is(err, store.ErrDamaged):
			b.Damaged++
		case err != nil:
			return Report{}, err
		case chosen(logged.Record):
			b.count(logged.Record)
			b.list(logged.Record)
		}
	}
	for _, state := range states {
		if run := b.runs[runKey{state.Host, state.Run}]; run != nil {
			run.Stopped = run.Stopped || state.Breaker.Stopped
			run.Waiting = state.Breaker.Paused && !run.Stopped
			b.spend(state.Reader.Usage)
		}
	}
	slices.SortStableFunc(b.Risky, func(x, y *Entry) int { return y.Word.By.remoteness() - x.Word.By.remoteness() })
	return b.Report, nil
}

func (b *builder) count(r store.Record) {
	key := runKey{r.Host, r.Run}
	if b.runs[key] == nil {
		b.runs[key] = &Run{Host: r.Host, Run: r.Run, Project: r.Project, Stopped: r.Stop}
		b.Runs = append(b.Runs, b.runs[key])
	}
	b.From, b.To = r.Time, cmp.Or(b.To, r.Time)
	b.Counts.Add(r.Verdict)
	if r.Shadow {
		b.Shadow++
	}
	b.spend(r.Stages)
}

func (b *builder) spend(requests []action.Usage) {
	for _, u := range requests {
		at := slices.IndexFunc(b.Cost, func(c *Cost) bool { return c.Model == u.Model })
		if at < 0 {
			at, b.Cost = len(b.Cost), append(b.Cost, &Cost{})
		}
		b.Cost[at].Add(u)
	}
}

func (b *builder) list(r store.Record) {
	call, effects := deedsOf(r)
	switch {
	case r.Verdict == store.Warn:
		b.enter(&b.Flagged, r, call)
	case r.LetThrough():
		for _, d := range append(effects, call) {
			b.cleared[d] = true
		}
		if r.Risky() {
			b.enter(&b.Risky, r, call)
		}
	case b.cleared[call], len(effects) > 0 && !slices.ContainsFunc(effects, func(d deed) bool { return !b.cleared[d] }):
	default:
		b.enter(&b.Blocked, r, call)
	}
}

// deedsOf returns a record's call, and those of its effects that needed somebody's word.
func deedsOf(r store.Record) (call deed, effects []deed) {
	run := runKey{r.Host, r.Run}
	for _, c := range r.Concerns {
		effects = append(effects, deed{runKey: run, effect: c.Effect.Key()})
	}
	return deed{runKey: run, call: r.Tool + "\x00" + cmp.Or(r.Full, r.Summary)}, effects
}

func (b *builder) enter(list *[]*Entry, r store.Record, call deed) {
	like := likeness{deed: call, verdict: r.Verdict, rule: r.Rule, outcome: r.Outcome, word: WordFor(r)}
	if r.Verdict == store.Warn {
		like.finding = r.Reason + r.Passage
	}
	if b.entries[like] == nil {
		entry := &Entry{ID: r.ID, Time: r.Time, Run: r.Run, Project: r.Project, Tool: r.Tool, Summary: r.Summary, Verdict: r.Verdict,
			Step: r.Step, Rule: r.Rule, Reason: r.Reason, Outcome: r.Outcome, Word: like.word, Passages: r.Flagged()}
		if r.Risky() && len(r.Concerns) > 0 {
			entry.Rule = r.Concerns[0].Rule
		}
		b.entries[like], *list = entry, append(*list, entry)
	}
	b.entries[like].Times++
}
