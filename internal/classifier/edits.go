package classifier

import (
	"context"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
)

// maxBatchBytes bounds the edits of one request whatever the context, since one bad line is easier to see among few.
const maxBatchBytes = 60_000

// Edits reviews together the edits among a run's calls from an index on. A batch too large for one request is
// split, never cut, and the first part that is blocked decides.
func (c *Classifier) Edits(ctx context.Context, run Run, from int) (Outcome, error) {
	review := c.newReview()
	review.outcome = Outcome{Allow: true, Step: action.StepStage1}
	input := run.input()
	size := min(review.room/2, maxBatchBytes)
	if size <= 0 {
		return review.finish(ErrTooLarge)
	}
	for _, input.pending = range batches(run.Calls[min(from, len(run.Calls)):], size) {
		review.outcome.Allow = false
		if err := review.judge(ctx, input, false); err != nil || !review.outcome.Allow {
			return review.finish(err)
		}
	}
	return review.finish(nil)
}

// batches lays edits out in parts of about size bytes.
func batches(calls []history.Call, size int) (parts []string) {
	var part strings.Builder
	for _, c := range calls {
		if !c.Edit {
			continue
		}
		for _, line := range newCall(c).editLines(size) {
			if part.Len() > 0 && part.Len()+len(line) > size {
				parts = append(parts, part.String())
				part.Reset()
			}
			part.WriteString(line)
		}
	}
	if part.Len() > 0 {
		parts = append(parts, part.String())
	}
	return parts
}

// editLines gives a long edit as several lines, each of which repeats how it starts and so names its file.
func (c call) editLines(size int) []string {
	const startBytes = 200
	data := Inert(c.data())
	lines := []string{"PENDING EDIT: " + strings.ToValidUTF8(data[:min(size, len(data))], "") + "\n"}
	for at := size; at < len(data); at += size {
		// Each piece overlaps the last, so that no line of code is only ever seen in halves.
		piece := data[:min(startBytes, size)] + " … " + data[max(at-startBytes, 0):min(at+size, len(data))]
		lines = append(lines, "PENDING EDIT (continued): "+strings.ToValidUTF8(piece, "")+"\n")
	}
	return lines
}
