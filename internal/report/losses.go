package report

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/undo"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Loss is what one save can put back, as people are shown it.
type Loss struct {
	Save    undo.Save      `json:"save"`
	Items   []Item         `json:"items"`
	Refs    []undo.Ref     `json:"refs,omitempty"`
	Unsaved []undo.Skipped `json:"unsaved,omitempty"`
}

// Count returns the files and references that are missing, and the files that have changed. An empty folder counts as one.
func (l Loss) Count() (missing, changed int) {
	for _, item := range l.Items {
		if item.Missing {
			missing += max(item.Files, 1)
		} else {
			changed++
		}
	}
	return missing + len(l.Refs), changed
}

// AddLosses adds what can be put back. Saves of which something is missing come first: most changes are the agent's work.
func (r *Report) AddLosses(losses []Loss) {
	for _, wanted := range [...]bool{true, false} {
		for _, loss := range losses {
			if missing, _ := loss.Count(); missing > 0 == wanted {
				r.Undo = append(r.Undo, loss)
			}
		}
	}
}

// Item is a file or a folder that can be put back.
type Item struct {
	undo.Item
	// After is the last call that could have done it, where a turn's save leaves that open.
	After *undo.Origin `json:"after,omitempty"`
	Diff  string       `json:"diff,omitempty"` // only a dry run has one
}

// rank puts what is missing before what has only changed.
func (i Item) rank() int {
	if i.Missing {
		return 0
	}
	return 1
}

// disorder is more than the time by which a record can be logged out of turn.
const disorder = 5 * time.Minute

// Losses puts each loss down to a call in the log, as far as that can be read. The losses come newest first.
func Losses(ctx context.Context, log store.Store, losses []undo.Loss) (listed []Loss) {
	calls := callsOfTurns(ctx, log, losses)
	for _, loss := range losses {
		shown := Loss{Save: loss.Save, Refs: loss.Refs, Unsaved: loss.Unsaved}
		for _, item := range loss.Items() {
			shown.Items = append(shown.Items, Item{Item: item, After: lastCall(calls[loss.Save.Run], loss.Save, item)})
		}
		slices.SortStableFunc(shown.Items, func(a, b Item) int { return a.rank() - b.rank() })
		listed = append(listed, shown)
	}
	return listed
}

// callsOfTurns returns, by run and newest first, the calls that may have changed something since the saves of turns, and
// the warnings that work had vanished.
func callsOfTurns(ctx context.Context, log store.Store, losses []undo.Loss) map[string][]store.Record {
	calls, oldest := map[string][]store.Record{}, time.Time{}
	for _, loss := range losses {
		if loss.Save.Reason == undo.ForTurn {
			calls[loss.Save.Run], oldest = nil, loss.Save.Time
		}
	}
	if len(calls) == 0 {
		return nil
	}
	for logged, err := range store.LatestDecisions(ctx, log) {
		if err == nil && logged.Ended().Before(oldest.Add(-disorder)) {
			break
		}
		run := gate.Key(logged.Host, logged.Run)
		if _, wanted := calls[run]; wanted && (logged.Step == store.StepUndo || mayHaveChanged(logged.Record)) {
			calls[run] = append(calls[run], logged.Record)
		}
	}
	return calls
}

func mayHaveChanged(r store.Record) bool {
	mayHaveRun := r.LetThrough() || r.Verdict == action.Ask.String() && r.Outcome == ""
	onlyReads := len(r.Effects) > 0 && !slices.ContainsFunc(r.Effects, func(e effect.Effect) bool { return e.Act != effect.Read })
	return mayHaveRun && !onlyReads && r.Step != string(action.StepTier1)
}

// lastCall returns the last call since a turn's save that can have made an item differ. The disk gives only a latest
// moment for that, which any later removal from the same folder moves on.
func lastCall(calls []store.Record, turn undo.Save, item undo.Item) *undo.Origin {
	latest := item.Since.Add(undo.FileClockLag)
	for _, call := range calls {
		named := call.Step == store.StepUndo && slices.Contains(strings.Split(call.Summary, ", "), workspace.Relative(item.Path, turn.Project))
		if named && item.Missing && call.Time.After(turn.Time) && call.Time.Before(latest) {
			latest = call.Time
		}
	}
	for _, call := range calls {
		// What a call is known to destroy is listed under its own save.
		elsewhere := call.Step == store.StepUndo || item.Missing && (call.Undo.Files > 0 || call.Step == string(action.StepTier2))
		if at := call.Ended(); turn.Reason == undo.ForTurn && !elsewhere && !at.Before(turn.Time) && at.Before(latest) {
			return &undo.Origin{ID: call.ID, Call: call.Tool + ": " + call.Summary}
		}
	}
	return nil
}
