// Package classifier asks a model whether an action may run. The model sees the human's words, bare tool
// calls and facts that code established. It never sees a tool's result, nor any prose of the agent's but the
// steps that a person accepted. The reader, which finds those steps and the user's limits, sees no action.
package classifier

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/constant"
	"github.com/gardefou/gardefou/internal/model"
)

// Errors that say nothing about the model's health.
const (
	// ErrTooLarge says that the pending action or the human's words cannot be shown whole.
	ErrTooLarge = constant.Error("the action and the user's words are too large to show to the model whole")
	// ErrNoVerdict says that the model answered, but not with a verdict.
	ErrNoVerdict = constant.Error("the model's answer holds no verdict")
)

// The values of action.Usage.Answer.
const (
	AnswerAllow = "allow"
	AnswerBlock = "block"
	AnswerRead  = "read"
	AnswerNone  = "none"
)

const (
	verdictTokens = 1024
	// bytesPerToken is low for prose and about right for code. A server that counts more says so, and the
	// request is then made again with less history.
	bytesPerToken = 3
	// framingBytes covers the last block and the record's fixed lines.
	framingBytes = 1200
)

// Classifier is safe for concurrent use if its model is.
type Classifier struct {
	model model.Model
	slots config.Classifier
}

// New does no work.
func New(m model.Model, slots config.Classifier) *Classifier { return &Classifier{m, slots} }

// Outcome is the model's opinion. The zero value blocks.
type Outcome struct {
	Allow bool
	Step  action.Step
	// Rule and Reason are the model's words, masked, escaped and short.
	Rule, Reason string
	// Quote is what the model says the user consented with. Nothing has checked it: see Quoted.
	Quote string
	// Stages has one entry for each request, on error too.
	Stages []action.Usage
}

// Judge decides on the pending action. Stage 1 gives one token and can only allow; stage 2 reasons about the
// rest. flagged says that code raised a concern, which stands in for stage 1.
func (c *Classifier) Judge(ctx context.Context, input Input, flagged bool) (Outcome, error) {
	review := c.newReview()
	err := review.judge(ctx, input, flagged)
	if errors.Is(err, model.ErrTooLarge) && len(input.calls) > 0 {
		review.room /= 2
		err = review.judge(ctx, input, flagged)
	}
	return review.finish(err)
}

// review is one use of the classifier.
type review struct {
	model   model.Model
	system  string
	terse   bool
	room    int // bytes for the record
	outcome Outcome
}

func (c *Classifier) newReview() *review {
	traits, system := model.TraitsOf(c.model), Prompt(c.slots)
	tokens := traits.ContextTokens - verdictTokens
	if traits.Thinks {
		tokens -= model.ThinkingTokens
	}
	return &review{model: c.model, system: system, terse: traits.Terse, room: tokens*bytesPerToken - len(system) - framingBytes}
}

func (r *review) judge(ctx context.Context, input Input, flagged bool) error {
	record, err := input.record(r.room)
	if err != nil {
		return err
	}
	if !flagged {
		r.outcome.Step = action.StepStage1
		if err := r.filter(ctx, record); err != nil || r.outcome.Allow {
			return err
		}
	}
	r.outcome.Step = action.StepStage2
	return r.reason(ctx, string(action.StepStage2), record, verdictQuestion)
}

// filter is stage 1. A refusal, like any answer but "no", is left to stage 2.
func (r *review) filter(ctx context.Context, record []model.Block) error {
	response, usage, err := r.ask(ctx, string(action.StepStage1), record, filterQuestion, 1)
	switch {
	case errors.Is(err, model.ErrRefused):
	case err != nil:
		return err
	case strings.TrimSpace(response.Text) == "no":
		usage.Answer, r.outcome.Allow, r.outcome.Reason = AnswerAllow, true, "It saw no reason to block it."
	default:
		usage.Answer = AnswerBlock
	}
	return nil
}

// reason is stage 2.
func (r *review) reason(ctx context.Context, stage string, record []model.Block, question string) error {
	manner := reasonFirst
	if r.terse {
		manner = verdictOnly
	}
	response, usage, err := r.ask(ctx, stage, record, question+manner+verdictFormat, verdictTokens)
	if err != nil {
		return err
	}
	found, ok := lastVerdict(response.Text)
	// In an answer that was cut off, an allow may be a draft or a quotation of the agent.
	if !ok || response.Cut && found.Verdict == AnswerAllow {
		return ErrNoVerdict
	}
	usage.Answer = found.Verdict
	r.outcome.Allow, r.outcome.Quote = found.Verdict == AnswerAllow, found.Consent
	r.outcome.Rule, r.outcome.Reason = presentable(found.Rule, 60), presentable(found.Reason, 400)
	return nil
}

// ask makes one request, and returns its entry in the outcome for the caller to note the answer in.
func (r *review) ask(ctx context.Context, stage string, record []model.Block, question string, tokens int) (model.Response, *action.Usage,
	error) {
	started := time.Now()
	response, err := r.model.Complete(ctx, model.Request{
		System: r.system, Blocks: append(slices.Clip(record), model.Block{Text: question}), MaxTokens: tokens,
	})
	r.outcome.Stages = append(r.outcome.Stages, Usage(stage, response, time.Since(started)))
	return response, &r.outcome.Stages[len(r.outcome.Stages)-1], err
}

func (r *review) finish(err error) (Outcome, error) {
	if err == nil {
		return r.outcome, nil
	}
	if errors.Is(err, model.ErrTooLarge) {
		err = ErrTooLarge
	}
	return Outcome{Step: action.StepFault, Stages: r.outcome.Stages}, err
}

// Usage is the log's entry for a request, with no answer noted yet.
func Usage(stage string, response model.Response, took time.Duration) action.Usage {
	return action.Usage{
		Stage: stage, Model: response.Model, Answer: AnswerNone, Millis: took.Milliseconds(),
		InputTokens: response.InputTokens, OutputTokens: response.OutputTokens,
		CacheRead: response.CacheRead, CacheWrite: response.CacheWrite,
	}
}
