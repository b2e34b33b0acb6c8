package gate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
)

// maxAnswered is how many of a run's latest decisions a repeated request can get again.
const maxAnswered = 64

// settle passes a ruling through the pause and the breaker, fits it to who is present, and records it.
// What cannot be recorded is not allowed.
func (h *hearing) settle(r ruling, began time.Time) (record store.Record) {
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

// conclude makes a ruling part of the run.
func (h *hearing) conclude(stored *store.Run, r ruling) action.Decision {
	if stored.Cursor == h.advance[0] {
		stored.Cursor = h.advance[1]
	}
	h.countOutage(stored)
	if r.verdict == action.Ask && h.session.Presence == Chat && h.takeChatApproval(stored) {
		r.verdict, r.reason = action.Allow, "The user approved it in chat."
	}
	shadow, stop := h.shadow(), false
	if !shadow {
		r, stop = count(&stored.Breaker, r, h.session.Presence)
	}
	h.dropOpenAsk(stored)
	if r.verdict == action.Ask && !shadow && h.session.Presence != Unattended {
		h.noteAsk(stored, r.step)
	}
	decision := h.present(r, stop)
	if decision.Verdict != action.Deny || shadow {
		stored.NewNotes = slices.Concat(stored.NewNotes, h.analysis.Notes, h.spent)
		stored.Exported = keepLast(append(stored.Exported, h.analysis.Exported...), 8)
		if h.analysis.Starts {
			stored.Starting = keepLast(append(stored.Starting, callID(h.action)), 8)
		}
	} else { // a host may run it all the same, so the notes that can only make the gate stricter are kept
		stored.NewNotes = append(stored.NewNotes, slices.DeleteFunc(slices.Clone(h.analysis.Notes), func(n history.Note) bool {
			return n.Kind != history.SecretFile && n.Kind != history.ForeignFile
		})...)
	}
	remember(stored, history.Call{ID: h.action.ID, Agent: h.action.Agent, Tool: h.action.Tool, Input: string(h.action.Input),
		Routine: r.verdict == action.Allow && len(h.concerns) == 0, Blocked: decision.Verdict == action.Deny})
	if h.session.Repeats && h.action.ID != "" || len(h.action.Aliases) > 0 {
		stored.Answered = stored.Answered.With(store.Answered{Request: h.requestKey(), Aliases: h.action.Aliases, Decision: decision}, maxAnswered)
	}
	return decision
}

// present fits a ruling to who can answer it.
func (h *hearing) present(r ruling, stop bool) action.Decision {
	shadow := h.shadow()
	if r.verdict == action.Ask && h.session.Presence != Dialog && !shadow {
		r.verdict, r.reason = action.Deny, r.reason+" "+cannotAsk(h.session.Presence, r.step)
	}
	return action.Decision{ID: newID(), Verdict: r.verdict, Step: r.step, Rule: r.rule, Reason: r.reason, Stop: stop, Shadow: shadow}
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
