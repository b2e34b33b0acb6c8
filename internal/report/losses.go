package report

import (
	"context"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/undo"
)

// Loss is what one save can put back, as people are shown it.
type Loss struct {
	Save  undo.Save  `json:"save"`
	Items []Item     `json:"items"`
	Refs  []undo.Ref `json:"refs,omitempty"`
}

// Item is a file or a folder that can be put back.
type Item struct {
	undo.Item
	// After is the last call that could have done it, where a turn's save leaves that open.
	After *undo.Origin `json:"after,omitempty"`
	Diff  string       `json:"diff,omitempty"` // only a dry run has one
}

// disorder is more than the time by which a record can be logged out of turn.
const disorder = 5 * time.Minute

// Losses puts each loss down to a call in the log, as far as that can be read. The losses come newest first.
func Losses(ctx context.Context, log store.Store, losses []undo.Loss) (listed []Loss) {
	calls := callsOfTurns(ctx, log, losses)
	for _, loss := range losses {
		shown := Loss{Save: loss.Save, Refs: loss.Refs}
		for _, item := range loss.Items() {
			shown.Items = append(shown.Items, Item{Item: item, After: lastCall(calls[loss.Save.Run], loss.Save, item.Since)})
		}
		listed = append(listed, shown)
	}
	return listed
}

// callsOfTurns returns, by run and newest first, the calls that may have changed something since the saves of turns.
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
		mayHaveRun := logged.LetThrough() || logged.Verdict == action.Ask.String() && logged.Outcome == ""
		if _, wanted := calls[run]; wanted && mayHaveRun && logged.Step != string(action.StepTier1) {
			calls[run] = append(calls[run], logged.Record)
		}
	}
	return calls
}

// lastCall returns the last call since a turn's save that was answered before a moment.
func lastCall(calls []store.Record, turn undo.Save, moment time.Time) *undo.Origin {
	for _, call := range calls {
		if at := call.Ended(); turn.Reason == undo.ForTurn && !at.Before(turn.Time) && at.Before(moment.Add(undo.FileClockLag)) {
			return &undo.Origin{ID: call.ID, Call: call.Tool + ": " + call.Summary}
		}
	}
	return nil
}
