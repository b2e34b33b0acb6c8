package store

import (
	"context"
	"iter"
	"time"

	"github.com/gardefou/gardefou/internal/action"
)

// Outcome is how a question to the person ended. It is empty while no answer has been seen.
type Outcome string

// The outcomes.
const (
	Approved   Outcome = "approved"   // a person said yes
	Declined   Outcome = "declined"   // the call was turned down
	Overridden Outcome = "overridden" // another hook or a mode of the host let it run, in the person's place
)

// Answer is how and when a question ended.
type Answer struct {
	Outcome  Outcome   `json:"outcome,omitempty"`
	Answered time.Time `json:"answered,omitzero"`
}

// IsAnswer reports whether a line is no decision, and only holds the Answer to an earlier one. The log is never rewritten,
// so readers join the two. If a decision has several answers, the last holds.
func (r Record) IsAnswer() bool { return r.Answers != "" }

// Stopped reports whether the gate denied the call or put it to the person.
func (r Record) Stopped() bool {
	return r.Verdict == action.Deny.String() || r.Verdict == action.Ask.String()
}

// LetThrough reports whether nothing that the gate knows of kept the call from running. Where the host has no dialog, a
// question is logged as a denial, and a yes lets through only the call's next try.
func (r Record) LetThrough() bool {
	answeredYes := r.Verdict == action.Ask.String() && (r.Outcome == Approved || r.Outcome == Overridden)
	return r.Verdict == action.Allow.String() || r.Shadow && r.Stopped() || answeredYes
}

// Risky reports whether the call needed somebody's word, and was let through. What the model's quick stage passed
// was only unfamiliar.
func (r Record) Risky() bool {
	byRule := r.Step == string(action.StepRule) && r.Stopped()
	return r.LetThrough() && (byRule || len(r.Concerns) > 0 && r.Step != string(action.StepStage1))
}

// Decisions is Records from the start, with each answer joined to its decision.
func Decisions(ctx context.Context, s Store) iter.Seq2[Logged, error] {
	return func(yield func(Logged, error) bool) {
		var answers map[string]Answer
		for logged, err := range s.Records(ctx, "") {
			if answers == nil && logged.Stopped() {
				answers = answersFrom(ctx, s, logged.Next)
			}
			if logged.IsAnswer() {
				continue
			}
			if logged.Answer = answers[logged.ID]; !yield(logged, err) {
				return
			}
		}
	}
}

// answersFrom reads ahead. It leaves errors to the reader that follows it.
func answersFrom(ctx context.Context, s Store, from Position) map[string]Answer {
	answers := map[string]Answer{}
	for logged := range s.Records(ctx, from) {
		if logged.IsAnswer() {
			answers[logged.Answers] = logged.Answer
		}
	}
	return answers
}

// LatestDecisions is Latest, with each answer joined to its decision.
func LatestDecisions(ctx context.Context, s Store) iter.Seq2[Logged, error] {
	return func(yield func(Logged, error) bool) {
		answers := map[string]Answer{}
		for logged, err := range s.Latest(ctx) {
			if logged.IsAnswer() {
				if _, superseded := answers[logged.Answers]; !superseded {
					answers[logged.Answers] = logged.Answer
				}
			} else if logged.Answer = answers[logged.ID]; !yield(logged, err) {
				return
			}
		}
	}
}
