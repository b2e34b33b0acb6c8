package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/constant"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/store"
)

// After outageFailures in a row the model is skipped for outagePause.
const (
	outageFailures = 3
	outagePause    = 30 * time.Second
)

// settleTime is kept back from the model, so that there is time to record and give the answer.
const settleTime = 500 * time.Millisecond

const errOutage = constant.Error("the model has failed repeatedly and is being skipped for a short while")

func (r *run) classifier() *classifier.Classifier {
	own, host := r.options.Config.Classifier, r.session.Slots
	return classifier.New(r.options.Model, config.Classifier{
		Environment: slices.Concat(own.Environment, host.Environment),
		SoftDeny:    slices.Concat(own.SoftDeny, host.SoftDeny),
		HardDeny:    slices.Concat(own.HardDeny, host.HardDeny),
		Allow:       slices.Concat(own.Allow, host.Allow),
	})
}

// consult puts one question to the model, unless it is being skipped.
func (r *run) consult(question func(context.Context) (classifier.Outcome, error)) (classifier.Outcome, error) {
	if r.err != nil {
		return classifier.Outcome{}, r.err
	}
	if time.Now().Before(r.state.Outage.Until) {
		return classifier.Outcome{}, errOutage
	}
	ctx := r.ctx
	if deadline, bounded := ctx.Deadline(); bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-settleTime))
		defer cancel()
	}
	outcome, err := question(ctx)
	r.stages = append(r.stages, outcome.Stages...)
	r.modelFailed = isOutage(err)
	return outcome, err
}

// isOutage reports whether an error is of the model's health, and not of one request.
func isOutage(err error) bool {
	return err != nil && !errors.Is(err, classifier.ErrTooLarge) && !errors.Is(err, classifier.ErrNoVerdict) &&
		!errors.Is(err, model.ErrRefused)
}

func (r *run) countOutage(stored *store.Run) {
	switch {
	case r.modelFailed:
		if stored.Outage.Failures++; stored.Outage.Failures >= outageFailures {
			stored.Outage.Until = time.Now().Add(outagePause)
		}
	case len(r.stages) > 0:
		stored.Outage = store.Outage{}
	}
}

// scene returns all that the classifier may see of the run.
func (r *run) scene() classifier.Run {
	calls, err := r.options.Store.Calls(r.ctx, r.session.key())
	r.err = errors.Join(r.err, err)
	run := classifier.Run{Messages: r.wordsWithSteps(), Calls: calls,
		Setting: classifier.Setting{Remotes: r.state.Remotes, TestFailed: r.state.Test.Failed}}
	if repo := r.workspace().Repo(r.workspace().Project); repo != nil {
		run.Setting.Branch = repo.Branch()
		run.Setting.GitUser, _ = repo.User()
	}
	return run
}

// wordsWithSteps returns the messages, each with the steps that code or the reader found it to accept.
func (r *run) wordsWithSteps() []history.Message {
	messages := slices.Clone(r.allMessages())
	for i, m := range messages {
		messages[i].Accepted = consent.Accepted(m)
	}
	for _, note := range r.allNotes() {
		if i, err := strconv.Atoi(note.Name); note.Kind == history.AcceptedStep && err == nil && i < len(messages) {
			if !slices.Contains(messages[i].Accepted, note.Value) {
				messages[i].Accepted = append(messages[i].Accepted, note.Value)
			}
		}
	}
	return messages
}

// needsModel reports whether code leaves anything to judge: a concern that the person has not approved, an effect that is
// only likely to be routine, or edits that the same call ships.
func (h *hearing) needsModel() bool {
	doubtful := func(e effect.Effect) bool { return e.Certainty != effect.Known && !h.approvedAfter(e, -1) }
	return h.options.Config.Model.Review == config.ReviewAll ||
		slices.ContainsFunc(h.concerns, func(c effect.Concern) bool { return c.Consent != effect.Confirmed }) ||
		slices.ContainsFunc(h.analysis.Effects, doubtful) ||
		slices.ContainsFunc(h.analysis.Effects, ships) && slices.ContainsFunc(h.analysis.Effects, h.edits)
}

func (h *hearing) byModel() ruling {
	run := h.scene()
	if n := len(run.Calls); n > 0 && h.action.ID != "" && run.Calls[n-1].ID == h.action.ID { // the reader's process met it in the transcript
		run.Calls = run.Calls[:n-1]
	}
	input := classifier.NewInput(run, h.call(), h.hiddenEffects(len(h.analysis.Effects)), h.concerns)
	flagged := slices.ContainsFunc(h.concerns, func(c effect.Concern) bool {
		return c.Consent != effect.Confirmed && (!unsure(c) || c.UnderLimit())
	})
	outcome, err := h.consult(func(ctx context.Context) (classifier.Outcome, error) {
		return h.classifier().Judge(ctx, input, flagged)
	})
	switch {
	case err != nil:
		return h.withoutModel(err)
	case !outcome.Allow:
		return ruling{action.Deny, outcome.Step, outcome.Rule, h.modelReason(outcome)}
	}
	index, quoted := classifier.Quoted(run.Messages, outcome.Quote)
	for i, c := range h.concerns {
		vouched := quoted && canAuthorize(run.Messages[index].Source, c.Effect) &&
			h.ledger().Vouches(run.Messages[index], outcome.Quote, c.Effect)
		switch {
		case c.Consent == effect.Forbidden:
			return ruling{action.Ask, outcome.Step, c.Rule, askReason(c) + " The model would allow it, but cannot lift that limit."}
		case c.Granted():
		case vouched:
			c.Consent, c.Quote, c.Source, c.Unproven = effect.Covered, outcome.Quote, "the model's quotation", ""
			h.concerns[i] = c
		case grave(c):
			return ruling{action.Ask, outcome.Step, c.Rule, askReason(c) + " The model would allow it, but quoted no consent that holds."}
		}
	}
	return ruling{action.Allow, outcome.Step, "", "The model allowed it. " + outcome.Reason}
}

// withoutModel answers when the model gave no verdict. Routine work, and what the person approved, go on.
func (h *hearing) withoutModel(err error) ruling {
	open := slices.IndexFunc(h.concerns, func(c effect.Concern) bool { return c.Consent != effect.Confirmed })
	switch {
	case open >= 0:
		return fault(fmt.Errorf("%w. The action would %s", err, describe(h.concerns[open].Effect)))
	case errors.Is(err, classifier.ErrTooLarge) && h.options.Config.Model.Review == config.ReviewAll:
		return fault(err)
	}
	return h.byConsent()
}
