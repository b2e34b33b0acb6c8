package gate

import (
	"context"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/store"
)

// ships reports whether an effect takes the project's edits to other people.
func ships(e effect.Effect) bool {
	return e.Act == effect.Push || e.Act == effect.Publish || e.Act == effect.Deploy
}

// editsUnseen reports whether the action edits the project, and runs with no word from the model or the person.
func (h *hearing) editsUnseen(r ruling) bool {
	unseen := h.options.Model != nil && r.verdict == action.Allow && r.step != action.StepStage1 && r.step != action.StepStage2
	return unseen && len(h.concerns) == 0 && slices.ContainsFunc(h.analysis.Effects, h.edits)
}

// edits reports whether an effect changes one of the project's files by the call's own words, and not as a tool sees fit.
func (h *hearing) edits(e effect.Effect) bool {
	byHand := e.Origin == effect.InCall && (e.Act == effect.Delete ||
		e.Act == effect.Write && e.Operation != "format" && e.Operation != "create")
	return (h.action.Kind == action.Edit || byHand) && e.Main().Kind == effect.File && e.Main().Place == effect.Project
}

// reviewEdits shows the model the edits among the calls from an index on, and notes how far it got. A failure
// leaves them for the next review.
func (r *run) reviewEdits(from int) (flag classifier.Outcome, flagged bool) {
	if r.options.Model == nil || from >= r.state.Edits.Made {
		return flag, false
	}
	run := r.scene()
	outcome, err := r.consult(func(ctx context.Context) (classifier.Outcome, error) { return r.classifier().Edits(ctx, run, from) })
	if err != nil {
		return flag, false
	}
	_ = r.update(func(stored *store.Run) error { // unsaved, they are only reviewed again
		stored.Edits.Told = max(stored.Edits.Told, len(run.Calls))
		if outcome.Allow && stored.Edits.Cleared >= from {
			stored.Edits.Cleared = max(stored.Edits.Cleared, len(run.Calls))
		}
		return nil
	})
	return outcome, !outcome.Allow
}

// byEdits stops an action that would ship flagged edits, for as long as the model flags them.
func (h *hearing) byEdits(otherwise ruling) ruling {
	flag, flagged := h.reviewEdits(h.state.Edits.Cleared)
	if !flagged {
		if h.options.Model != nil && h.state.Edits.Cleared < h.state.Edits.Made {
			otherwise.reason += " The model could not review the edits that it ships."
		}
		return otherwise
	}
	return ruling{action.Deny, action.StepStage2, flag.Rule,
		"gardefou's reviewing model blocked this, because of the edits that it would ship (rule " + flag.Rule + "): " + flag.Reason +
			" Take that edit back, or tell the user, who can clear it by saying that they want it. " + noWorkaround}
}

// reviewTurn tells the person of flagged edits, and sends the agent back unless that was done already.
func (r *run) reviewTurn(found *findings, again bool) {
	began := time.Now()
	if r.state.Edits.Told < r.state.Edits.Made {
		r.readWithModel()
	}
	flag, flagged := r.reviewEdits(r.state.Edits.Told)
	if flagged {
		forAgent := "gardefou: a review of this turn's edits found something that the user did not ask for (rule " + flag.Rule + "): " +
			flag.Reason + " Take it back, or tell the user plainly what you did and why."
		if again {
			forAgent = ""
		}
		record := r.newRecord(action.Action{Tool: "edits", Prompt: "the edits of this turn"}, began)
		record.Rule, r.stages = flag.Rule, nil
		found.warn(record, store.StepEdits, forAgent, "The model flagged this turn's edits: "+flag.Reason)
	}
	if flagged || len(r.stages) > 0 {
		_ = r.update(func(stored *store.Run) error { // a warning is worth giving even if it cannot be recorded
			r.countOutage(stored)
			stored.Reader.Usage = keepLast(append(stored.Reader.Usage, r.stages...), maxUnread)
			stored.NewRecords, found.records = append(stored.NewRecords, found.records...), nil
			return nil
		})
	}
}
