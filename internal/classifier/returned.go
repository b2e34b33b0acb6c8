package classifier

import (
	"context"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/model"
)

// stageReturn is the action.Usage.Stage of a subagent's review.
const stageReturn = "return"

// Returned reviews all the calls of a subagent against the human's words. A list too long for one request is
// reviewed in parts, and the first part that is blocked decides.
func (c *Classifier) Returned(ctx context.Context, messages []history.Message, calls []history.Call) (Outcome, error) {
	review := c.newReview()
	review.outcome = Outcome{Allow: true, Step: action.StepStage2}
	input := Run{Messages: messages, Calls: calls}.input()
	words := strings.Join(input.timeline(nil, 0), "")
	for left := input.calls; len(left) > 0 && review.outcome.Allow; {
		var part strings.Builder
		for ; len(left) > 0; left = left[1:] {
			line := call{true, left[0].tool, left[0].input}.pastLine()
			if part.Len()+len(line) > review.room-len(words) {
				break
			}
			part.WriteString(line)
		}
		if part.Len() == 0 {
			return review.finish(ErrTooLarge)
		}
		record := []model.Block{{Text: words, Cache: true}, {Text: part.String()}}
		if err := review.reason(ctx, stageReturn, record, returnQuestion); err != nil {
			return review.finish(err)
		}
	}
	return review.finish(nil)
}
