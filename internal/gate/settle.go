package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/constant"
	"github.com/gardefou/gardefou/internal/store"
)

// settle passes a ruling through the pause and the breaker, fits it to who is present, saves what the call may
// destroy, and records it. What cannot be recorded is not allowed.
func (h *hearing) settle(r ruling, began time.Time) (record store.Record) {
	h.decisionID = newID()
	if errors.Is(h.ctx.Err(), context.Canceled) { // the caller has left, and if it asks again must not get this cut-short answer
		return h.recordOf(h.present(fault(h.ctx.Err()), false), began)
	}
	if h.ctx.Err() != nil { // a late answer is still worth a moment to record
		var cancel context.CancelFunc
		h.ctx, cancel = context.WithTimeout(context.WithoutCancel(h.ctx), settleTime/2)
		defer cancel()
	}
	if h.options.Paused && r.verdict == action.Allow && r.step != action.StepTier1 {
		r = ruling{action.Ask, action.StepPause, "",
			"gardefou is paused, so the user decides on everything but reading. `gardefou resume` ends the pause."}
	}
	err := h.keepLasting(r)
	if err == nil {
		record, err = h.recordAfterSaving(r, began)
	}
	if err != nil {
		if r.verdict != action.Deny && r.step != action.StepFault {
			r = fault(fmt.Errorf("the decision could not be recorded: %w", err))
		}
		decision, saved := h.present(r, false), record.Undo
		if h.mustSave(&h.state, decision) { // the person may approve it all the same
			saved = h.save(decision).logged
		}
		record = h.recordOf(decision, began)
		record.Undo = saved
	}
	return record
}

// errUnsaved interrupts an update whose decision lets a call run before undo has its copies.
const errUnsaved = constant.Error("the call's targets are not saved yet")

// recordAfterSaving concludes and logs a ruling. Whether the call may run is known only under the run's lock, and saving
// takes too long to hold that, so an update that finds something to save is dropped and made again afterwards.
func (h *hearing) recordAfterSaving(r ruling, began time.Time) (record store.Record, err error) {
	var decision action.Decision
	var saved *saving
	change := func(stored *store.Run) error {
		var repeated bool
		if decision, repeated = h.repeated(&stored.State); repeated {
			record = h.recordOf(decision, began)
			return nil
		}
		if decision = h.conclude(stored, r); saved == nil && h.mustSave(&stored.State, decision) {
			return errUnsaved
		}
		if record = h.recordOf(decision, began); saved != nil {
			record.Undo, stored.Undo.Saved = saved.logged, saved.turn
		}
		stored.NewRecords = append(stored.NewRecords, record)
		return nil
	}
	if err = h.update(change); errors.Is(err, errUnsaved) {
		if saved = h.save(decision); decision.Verdict == action.Ask {
			r.reason += saved.caveat()
		}
		err = h.update(change)
	}
	return record, err
}

// present fits a ruling to who can answer it.
func (h *hearing) present(r ruling, stop bool) action.Decision {
	shadow := h.shadow()
	if r.verdict == action.Ask && h.session.Presence != Dialog && !shadow {
		r.verdict, r.reason = action.Deny, r.reason+" "+cannotAsk(h.session.Presence, r.step)
	}
	return action.Decision{ID: cmp.Or(h.decisionID, newID()), Verdict: r.verdict, Step: r.step, Rule: r.rule,
		Reason: r.reason, Stop: stop, Shadow: shadow}
}

func newID() string { return fmt.Sprintf("%012x", rand.Uint64()>>16) }

// requestKey differs for another action under the same id, which must not get the first one's answer.
func (h *hearing) requestKey() string {
	if h.action.Kind == action.Tool { // its summary leaves out its name
		return digest(h.action.ID + "\x00" + h.callKey())
	}
	a := h.action
	return digest(fmt.Sprintf("%d %t %q %q %q %#v",
		a.Kind, a.Listing, []string{a.ID, a.Dir, a.Summary(), a.Glob, a.Language}, a.Paths, a.URLs, a.Changes))
}

// repeated returns the answer that this request already got.
func (h *hearing) repeated(state *store.State) (action.Decision, bool) {
	if h.session.Repeats && h.action.ID != "" {
		return state.Answered.Find(h.requestKey(), h.action.ID)
	}
	return action.Decision{}, false
}
