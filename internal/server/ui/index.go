package ui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
)

const summaryLimit = 240

// row is the part of a record that lists, filters and charts need. The evidence stays in the store.
type row struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Host    string    `json:"host"`
	Run     string    `json:"run"`
	Project string    `json:"project"`
	Tool    string    `json:"tool"`
	Summary string    `json:"summary"`
	Verdict string    `json:"verdict"`
	Step    string    `json:"step"`
	Rule    string    `json:"rule"`
	Shadow  bool      `json:"shadow"`
	Stop    bool      `json:"stop"`

	Outcome store.Outcome `json:"outcome,omitempty"`
	Word    *report.Word  `json:"word,omitempty"` // nil unless it is risky

	cause  string
	micros int64
	stages []action.Usage
	text   string         // what a search looks in, in lower case
	from   store.Position // reading the log from here yields this record first
}

func (r *row) isRisky() bool { return r.Word != nil }

// snapshot is the log as far as it has been read, oldest first. Its rows never change.
type snapshot struct {
	rows    []*row
	damaged int
}

// find returns the place of a decision, or -1.
func (s snapshot) find(id string) int {
	if id == "" {
		return -1
	}
	return slices.IndexFunc(s.rows, func(r *row) bool { return r.ID == id })
}

// index keeps a row in memory for each record, and reads only what was added since it last looked.
type index struct {
	store store.Store

	mu      sync.Mutex
	log     snapshot
	next    store.Position
	stopped map[string]stoppedCall // by id: the decisions that may yet get an answer
}

type stoppedCall struct {
	store.Record
	at int // in the rows
}

// current catches up with the store.
func (x *index) current(ctx context.Context) (snapshot, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.log.rows) > 0 {
		oldest, err := recordAt(ctx, x.store, "")
		if err != nil {
			return snapshot{}, err
		}
		if oldest.ID != x.log.rows[0].ID { // the log was pruned
			x.log, x.next = snapshot{}, ""
		}
	}
	if x.next == "" {
		x.stopped = map[string]stoppedCall{}
	}
	lent := true // to earlier snapshots
	for logged, err := range x.store.Records(ctx, x.next) {
		switch {
		case errors.Is(err, store.ErrDamaged):
			x.log.damaged++
		case err != nil:
			return snapshot{}, err
		case logged.IsAnswer():
			if lent {
				x.log.rows, lent = slices.Clone(x.log.rows), false
			}
			if call, known := x.stopped[logged.Answers]; known {
				call.Answer = logged.Answer
				x.log.rows[call.at] = newRow(call.Record, x.log.rows[call.at].from)
			}
		default:
			if logged.Stopped() {
				x.stopped[logged.ID] = stoppedCall{logged.Record, len(x.log.rows)}
			}
			x.log.rows = append(x.log.rows, newRow(logged.Record, x.next))
		}
		x.next = logged.Next
	}
	return x.log, nil
}

func newRow(r store.Record, from store.Position) *row {
	made := &row{
		ID: r.ID, Time: r.Time, Host: r.Host, Run: r.Run, Project: r.Project, Tool: r.Tool,
		Summary: redact.Clip(r.Summary, summaryLimit),
		Verdict: r.Verdict, Step: r.Step, Rule: r.Rule, Shadow: r.Shadow, Stop: r.Stop, Outcome: r.Outcome,
		micros: r.Micros, stages: r.Stages, from: from, cause: r.Cause(), text: searchable(r),
	}
	if r.Risky() {
		word := report.WordFor(r)
		made.Word = &word
	}
	return made
}

// searchable leaves out the reason, whose stock phrases would match most searches.
func searchable(r store.Record) string {
	parts := append([]string{r.Tool, cmp.Or(r.Full, r.Summary), r.Rule, r.Step, r.ID, r.Run, r.Agent, string(r.Outcome)}, r.Flagged()...)
	for _, c := range r.Concerns {
		parts = append(append(parts, c.Rule, c.Quote), c.Effect.Via...)
		for _, target := range c.Effect.Targets {
			parts = append(parts, target.Name)
		}
	}
	return strings.ToLower(strings.Join(parts, " "))
}

// recordAt returns the first sound decision from a position on, or the zero record if there is none.
func recordAt(ctx context.Context, s store.Store, from store.Position) (store.Record, error) {
	for logged, err := range s.Records(ctx, from) {
		if !errors.Is(err, store.ErrDamaged) && !logged.IsAnswer() {
			return logged.Record, err
		}
	}
	return store.Record{}, nil
}
