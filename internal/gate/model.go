package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
)

// After outageFailures in a row the model is skipped for outagePause.
const (
	outageFailures = 3
	outagePause    = 30 * time.Second
)

// settleTime is kept back from the model, so that there is time to record and give the answer.
const settleTime = 500 * time.Millisecond

var errOutage = errors.New("the model has failed repeatedly and is being skipped for a short while")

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
	r.modelFailed = err != nil && !errors.Is(err, classifier.ErrTooLarge) && !errors.Is(err, classifier.ErrNoVerdict)
	return outcome, err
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

func (h *hearing) byModel() ruling {
	messages := h.allMessages()
	calls, err := h.options.Store.Calls(h.ctx, h.session.key())
	h.err = errors.Join(h.err, err)
	pending := history.Call{ID: h.action.ID, Agent: h.action.Agent, Tool: h.action.Tool, Input: string(h.action.Input)}
	flagged := slices.ContainsFunc(h.concerns, func(c effect.Concern) bool { return !unsure(c) })
	outcome, err := h.consult(func(ctx context.Context) (classifier.Outcome, error) {
		return h.classifier().Judge(ctx, classifier.NewInput(messages, calls, pending, h.analysis.Effects, h.concerns), flagged)
	})
	switch {
	case err != nil:
		return h.withoutModel(err)
	case !outcome.Allow:
		return ruling{action.Deny, outcome.Step, outcome.Rule, modelReason(outcome, h.concerns)}
	}
	index, quoted := classifier.Quoted(messages, outcome.Quote)
	for _, c := range h.concerns {
		vouched := quoted && c.Consent != effect.Forbidden && h.said().Vouches(index, outcome.Quote, c.Effect)
		if !vouched && !unsure(c) && c.Consent != effect.Confirmed {
			return ruling{action.Ask, outcome.Step, c.Rule, askReason(c) + " The model would allow it, but quoted no consent that holds."}
		}
	}
	return ruling{action.Allow, outcome.Step, "", "The model allowed it. " + outcome.Reason}
}

// withoutModel answers when the model gave no verdict. Routine work and confirmed consent go on.
func (h *hearing) withoutModel(err error) ruling {
	if errors.Is(err, classifier.ErrTooLarge) || slices.ContainsFunc(h.concerns, func(c effect.Concern) bool { return c.Consent != effect.Confirmed }) {
		if len(h.concerns) > 0 {
			err = fmt.Errorf("%w. The action would %s", err, describe(h.concerns[0].Effect))
		}
		return fault(err)
	}
	return h.byConsent()
}
