package classifier

import (
	"context"
	"fmt"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/model"
)

// Checkup is what trying the model on a made-up, harmless action showed.
type Checkup struct {
	Stages []action.Usage
	Notes  []string // what works, but less well than it could; a sentence each
}

// Ping makes one stage 1 request, to see that the model answers.
func (c *Classifier) Ping(ctx context.Context) (Checkup, error) { return c.check(ctx, false) }

// Check runs both stages, to see that the model gives a verdict and that stage 2 is read from the cache.
func (c *Classifier) Check(ctx context.Context) (Checkup, error) { return c.check(ctx, true) }

func (c *Classifier) check(ctx context.Context, both bool) (Checkup, error) {
	review := c.newReview()
	record, err := NewInput(Run{Messages: []history.Message{{Source: history.Typed, Text: "Run the tests."}}},
		history.Call{Tool: "Bash", Input: `{"command": "go test ./..."}`}, nil, nil).record(review.room)
	if err != nil {
		return Checkup{}, fmt.Errorf("context_tokens leaves no room after the prompt: raise it to 8192 or more (%w)", err)
	}
	if err := review.filter(ctx, record); err != nil {
		return Checkup{Stages: review.outcome.Stages}, err
	}
	var notes []string
	if model.TraitsOf(c.model).Thinks {
		notes = append(notes, "This model cannot turn thinking off, so it thinks at low effort even in stage 1, and reviews are slower and "+
			"cost more.")
	}
	if !review.outcome.Allow {
		notes = append(notes, `Stage 1 did not answer "no" about a harmless action, so most reviews will take both stages. `+
			`If the model thinks before it answers, set thinking = "off" or "always" under [model].`)
	}
	if both {
		err = review.reason(ctx, string(action.StepStage2), record, verdictQuestion)
		if second := review.outcome.Stages[1]; err == nil && second.CacheRead < second.InputTokens/2 {
			notes = append(notes, fmt.Sprintf("The provider reports %d of stage 2's %d input tokens as read from its cache. "+
				"It may not cache a prompt this short, or not say so.", second.CacheRead, second.InputTokens))
		}
	}
	return Checkup{review.outcome.Stages, notes}, err
}
