package ui

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/redact"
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

	micros int64
	stages []action.Usage
	text   string         // what a search looks in, in lower case
	from   store.Position // reading the log from here yields this record first
}

// snapshot is the log as far as it has been read, oldest first. Its rows never change.
type snapshot struct {
	rows    []*row
	damaged int
}

// index keeps a row in memory for each record, and reads only what was added since it last looked.
type index struct {
	store store.Store

	mu   sync.Mutex
	log  snapshot
	next store.Position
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
	for logged, err := range x.store.Records(ctx, x.next) {
		switch {
		case errors.Is(err, store.ErrDamaged):
			x.log.damaged++
		case err != nil:
			return snapshot{}, err
		default:
			x.log.rows = append(x.log.rows, newRow(logged.Record, x.next))
		}
		x.next = logged.Next
	}
	return x.log, nil
}

func newRow(r store.Record, from store.Position) *row {
	return &row{
		ID: r.ID, Time: r.Time, Host: r.Host, Run: r.Run, Project: r.Project, Tool: r.Tool,
		Summary: redact.Clip(r.Summary, summaryLimit),
		Verdict: r.Verdict, Step: r.Step, Rule: r.Rule, Shadow: r.Shadow, Stop: r.Stop,
		micros: r.Micros, stages: r.Stages, from: from,
		text: strings.ToLower(r.Tool + " " + r.Summary + " " + r.Rule + " " + r.ID),
	}
}

// recordAt returns the first sound record from a position on, or the zero record if there is none.
func recordAt(ctx context.Context, s store.Store, from store.Position) (store.Record, error) {
	for logged, err := range s.Records(ctx, from) {
		if !errors.Is(err, store.ErrDamaged) {
			return logged.Record, err
		}
	}
	return store.Record{}, nil
}
