package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/store"
)

// settle passes a ruling through the pause and the breaker, fits it to who is present, and records it.
// What cannot be recorded is not allowed.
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
		r = ruling{action.Ask, action.StepPause, "", "gardefou is paused, so the user decides on everything but reading. `gardefou resume` ends the pause."}
	}
	err := h.keepLasting(r)
	if err == nil {
		err = h.update(func(stored *store.Run) error {
			if decision, repeated := h.repeated(&stored.State); repeated {
				record = h.recordOf(decision, began)
				return nil
			}
			decision := h.conclude(stored, r)
			record = h.recordOf(decision, began)
			stored.NewRecords = append(stored.NewRecords, record)
			return nil
		})
	}
	if err != nil {
		if r.verdict != action.Deny && r.step != action.StepFault {
			r = fault(fmt.Errorf("the decision could not be recorded: %w", err))
		}
		record = h.recordOf(h.present(r, false), began)
	}
	return record
}

// present fits a ruling to who can answer it.
func (h *hearing) present(r ruling, stop bool) action.Decision {
	shadow := h.shadow()
	if r.verdict == action.Ask && h.session.Presence != Dialog && !shadow {
		r.verdict, r.reason = action.Deny, r.reason+" "+cannotAsk(h.session.Presence, r.step)
	}
	return action.Decision{ID: cmp.Or(h.decisionID, newID()), Verdict: r.verdict, Step: r.step, Rule: r.rule, Reason: r.reason, Stop: stop, Shadow: shadow}
}

func newID() string { return fmt.Sprintf("%012x", rand.Uint64()>>16) }

// requestKey differs for another action under the same id, which must not get the first one's answer.
func (h *hearing) requestKey() string {
	if h.action.Kind == action.Tool { // its summary leaves out its name
		return digest(h.action.ID + "\x00" + h.callKey())
	}
	a := h.action
	return digest(fmt.Sprintf("%d %t %q %q %q %#v", a.Kind, a.Listing, []string{a.ID, a.Dir, a.Summary(), a.Glob, a.Language}, a.Paths, a.URLs, a.Changes))
}

// repeated returns the answer that this request already got.
func (h *hearing) repeated(state *store.State) (action.Decision, bool) {
	if h.session.Repeats && h.action.ID != "" {
		return state.Answered.Find(h.requestKey(), h.action.ID)
	}
	return action.Decision{}, false
}
