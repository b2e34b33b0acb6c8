package gate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
)

func ledgerOf(state store.State) (*consent.Ledger, error) {
	ledger := new(consent.Ledger)
	if state.Ledger == nil {
		return ledger, nil
	}
	if err := json.Unmarshal(state.Ledger, ledger); err != nil {
		return new(consent.Ledger), fmt.Errorf("the record of the user's words cannot be read: %w", err)
	}
	return ledger, nil
}

// ledger is that of the state as last read. One that cannot be read is empty, and makes the decision a fault.
func (r *run) ledger() *consent.Ledger {
	if r.folded == nil {
		var err error
		r.folded, err = ledgerOf(r.state)
		r.err = errors.Join(r.err, err)
	}
	return r.folded
}

// limitsOn leaves a ledger that has no limits encoded, since routine work needs nothing else of it.
func (r *run) limitsOn(e effect.Effect) []consent.Limit {
	if r.folded == nil && bytes.HasPrefix(r.state.Ledger, []byte("{")) && !gjson.GetBytes(r.state.Ledger, "limits").Exists() {
		return nil
	}
	return r.ledger().LimitsOn(e)
}

func changeLedger(stored *store.Run, change func(*consent.Ledger)) error {
	ledger, err := ledgerOf(stored.State)
	if err != nil {
		return err
	}
	change(ledger)
	stored.Ledger, err = json.Marshal(ledger)
	return err
}

// refold gives a ledger to a run that has only its messages.
func refold(stored *store.Run, messages []history.Message) error {
	if len(messages) != stored.Messages {
		return errors.New("the run's messages changed while they were being read: try again")
	}
	return changeLedger(stored, func(ledger *consent.Ledger) {
		for i, message := range messages {
			ledger.Add(message)
			stored.Reader.Unread = keepLast(append(stored.Reader.Unread, i), maxUnread)
		}
		stored.Turn = ledger.Turn
	})
}

func (r *run) dismissed(limit consent.Limit) bool {
	return limit.InFile() && holds(r.projectNotes(), history.DismissedLimit, limit.ID())
}

// Limits returns the limits in force in a run, less those that the user dismissed. A run that has not begun has
// those of its instructions files.
func (g *Gate) Limits(ctx context.Context, s Session) ([]consent.Limit, error) {
	r := g.newRun(ctx, s)
	if err := r.sync(""); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(r.ledger().Limits, r.dismissed), r.err
}

// LimitsIn is Limits for a run's state as the store lists it.
func (g *Gate) LimitsIn(ctx context.Context, state store.State) ([]consent.Limit, error) {
	r := g.newRun(ctx, Session{ID: state.Run, Project: state.Project})
	r.state = state
	return slices.DeleteFunc(r.ledger().Limits, r.dismissed), r.err
}
