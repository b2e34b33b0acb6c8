package gate

import (
	"cmp"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
)

// maxAsks bounds the questions that a run remembers: open ones, and approved ones.
const maxAsks = 100

// noteAsk remembers a question, so that its approval can be recognised.
func (h *hearing) noteAsk(stored *store.Run, step action.Step) {
	ask := store.Ask{Call: callID(h.action), Decision: h.decisionID, Agent: h.action.Agent, Message: stored.Messages,
		Resumes: step == action.StepBreaker,
		Effects: slices.Clone(h.keys)}
	if step == action.StepRule || step == action.StepFault || step == action.StepPause || step == action.StepHardLimit {
		ask.Effects = append(ask.Effects, h.callKey())
	}
	stored.Asks = keepLast(append(stored.Asks, ask), maxAsks)
}

// dropOpenAsk forgets an earlier question under this call's id, which this call's result would seem to approve.
func (h *hearing) dropOpenAsk(stored *store.Run) {
	stored.Asks = slices.DeleteFunc(stored.Asks, func(a store.Ask) bool { return !a.Approved && a.Call == callID(h.action) })
}

// keysOf returns the keys under which an approval or a trust entry covers an effect, its own first. A key with
// no operation covers any, except where the act is a change: there are too many ways to change a thing.
func keysOf(e effect.Effect) []string {
	if e.Act == effect.Change {
		return []string{e.Key()}
	}
	return []string{e.Key(), e.ActKey()}
}

// approvalKeys say what an approval covers: the same effect on the same target. Where the target is not known, or does
// not say how much is done to it, that takes the same call.
func (h *hearing) approvalKeys(e effect.Effect) (keys []string) {
	if goesByCall(e) {
		keys = []string{digest(e.Key() + h.action.Dir + cmp.Or(h.action.Command, h.callKey()))}
	}
	for _, key := range keysOf(e) {
		if e.Act == effect.Unreadable || e.Has(effect.Unresolved) {
			key += h.callKey()
		}
		keys = append(keys, digest(key))
	}
	return keys
}

// goesByCall reports whether two effects with one key can differ in what matters: the rows, the amount, the folder, the text.
func goesByCall(e effect.Effect) bool {
	acts := []effect.Act{effect.Change, effect.Deploy, effect.Publish, effect.Merge, effect.Discard, effect.Send, effect.Message,
		effect.Pay, effect.Grant}
	return slices.Contains(acts, e.Act) || e.Act == effect.Delete && (e.Main().Kind == effect.Database || !e.NamesTarget())
}

func (h *hearing) callKey() string {
	return digest(h.action.Tool + h.action.Dir + string(h.action.Input))
}

// approvedAfter reports whether a person approved an effect, later than the message of an index. What the same call would
// merge, release or discard changes with the work, so such an approval ends with the turn.
func (h *hearing) approvedAfter(e effect.Effect, message int) bool {
	if slices.Contains([]effect.Act{effect.Merge, effect.Publish, effect.Deploy, effect.Discard}, e.Act) {
		began := h.ledger().TurnBegan()
		if h.session.Presence == Chat { // the yes began it
			began--
		}
		message = max(message, began)
	}
	return slices.ContainsFunc(h.approvalKeys(e), func(key string) bool {
		return slices.ContainsFunc(h.state.Asks, func(a store.Ask) bool {
			return a.Approved && a.Message > message && slices.Contains(a.Effects, key)
		})
	})
}

// takeChatApproval uses up a yes given in chat to this very call. It stands in for the dialog in which a
// person answers an ask rule or a pause, each time.
func (h *hearing) takeChatApproval(stored *store.Run) bool {
	for i, ask := range stored.Asks {
		if at := slices.Index(ask.Effects, h.callKey()); ask.Approved && ask.Message == stored.Messages-1 && at >= 0 {
			stored.Asks[i].Effects = slices.Delete(ask.Effects, at, at+1)
			return true
		}
	}
	return false
}

func approve(stored *store.Run, call string) {
	for i, ask := range stored.Asks {
		if ask.Call == call && !ask.Approved {
			stored.Asks[i].Approved, stored.Lost = true, false
			breakerOf(stored).approved(ask.Agent)
			logAnswer(stored, ask, store.Approved)
		}
	}
}

// revoke forgets a question that no person said yes to, though the call may have run.
func revoke(stored *store.Run, call string) {
	stored.Asks = slices.DeleteFunc(stored.Asks, func(ask store.Ask) bool {
		if ask.Call != call {
			return false
		}
		outcome := store.Declined
		if ask.Approved { // its result came, and was taken for a yes
			outcome = store.Overridden
		}
		if ask.Approved && ask.Resumes {
			breakerOf(stored).pause()
		}
		logAnswer(stored, ask, outcome)
		return true
	})
}

// logAnswer records how a question ended.
func logAnswer(stored *store.Run, ask store.Ask, outcome store.Outcome) {
	if now := time.Now(); ask.Decision != "" {
		stored.NewRecords = append(stored.NewRecords, store.Record{ID: newID(), Time: now, Host: stored.Host, Run: stored.Run,
			Project: stored.Project, Answers: ask.Decision, Answer: store.Answer{Outcome: outcome, Answered: now}})
	}
}

// answerInChat takes a message as the answer to the last question, on a host that has no dialog. That the
// person has spoken resumes a paused run; only a plain yes approves.
func answerInChat(stored *store.Run, message history.Message) {
	breakerOf(stored).resume()
	if n := len(stored.Asks); n > 0 && stored.Asks[n-1].Message == stored.Messages-1 && consent.IsPlainYes(message.Text) {
		approve(stored, stored.Asks[n-1].Call)
	}
}
