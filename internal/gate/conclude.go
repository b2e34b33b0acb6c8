package gate

import (
	"slices"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
)

// maxAnswered is how many of a run's latest decisions a repeated request can get again.
const maxAnswered = 64

// conclude makes a ruling part of the run.
func (h *hearing) conclude(stored *store.Run, r ruling) action.Decision {
	if stored.Cursor == h.advance[0] {
		stored.Cursor = h.advance[1]
	}
	h.countOutage(stored)
	h.stages, stored.Reader.Usage = append(stored.Reader.Usage, h.stages...), nil
	if r.verdict == action.Ask && h.session.Presence == Chat && h.takeChatApproval(stored) {
		r.verdict, r.reason = action.Allow, "The user approved it in chat."
	}
	shadow, stop := h.shadow(), false
	if !shadow {
		r, stop = breakerOf(stored).pass(h.action, r, h.session.Presence)
	}
	h.dropOpenAsk(stored)
	if r.verdict == action.Ask && !shadow && h.session.Presence != Unattended {
		h.noteAsk(stored, r.step)
	}
	decision := h.present(r, stop)
	if decision.Verdict != action.Deny || shadow {
		stored.NewNotes = append(stored.NewNotes, h.analysis.Notes...)
		if slices.ContainsFunc(h.analysis.Effects, runsTests) {
			stored.Test = store.Test{Call: callID(h.action)}
		}
		stored.Exported = keepLast(append(stored.Exported, h.analysis.Exported...), 8)
		if h.analysis.Starts {
			stored.Starting = keepLast(append(stored.Starting, callID(h.action)), 8)
		}
	} else { // a host may run it all the same, so the notes that can only make the gate stricter are kept
		stored.NewNotes = append(stored.NewNotes, slices.DeleteFunc(slices.Clone(h.analysis.Notes), func(n history.Note) bool {
			return n.Kind != history.SecretFile && n.Kind != history.ForeignFile
		})...)
	}
	call := h.call()
	call.Routine, call.Blocked = r.verdict == action.Allow && len(h.concerns) == 0, decision.Verdict == action.Deny
	call.Edit = h.editsUnseen(r)
	remember(stored, call)
	if h.session.Repeats && h.action.ID != "" || len(h.action.Aliases) > 0 {
		stored.Answered = stored.Answered.With(store.Answered{Request: h.requestKey(), Aliases: h.action.Aliases, Decision: decision},
			maxAnswered)
	}
	return decision
}
