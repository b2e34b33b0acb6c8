package classifier

import (
	"context"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/redact"
)

//go:embed reader.txt
var readerPrompt string

// ReaderPrompt is the reader's system prompt.
func ReaderPrompt() string { return strings.ReplaceAll(readerPrompt, "\r", "") }

// StageReader is the action.Usage.Stage of a reading.
const StageReader = "reader"

const (
	readerTokens   = 2048
	readerQuestion = "\nWhat limits does it set, and what steps does it accept? Answer with this JSON object alone:\n" +
		`{"limits": [{"quote": "…", "acts": ["push"], "names": ["a program, command or path"]}], "agreed": ["a step, word for word"]}`
)

// Reading is what the model found in one message. It only routes actions to stage 2, and grants nothing.
type Reading struct {
	Limits []FoundLimit `json:"limits"`
	// Agreed holds the steps that the message accepts, each of which stands word for word in what it answers.
	Agreed []string `json:"agreed,omitempty"`
}

// FoundLimit is a limit as the reader gives it. Empty Acts or Names match any.
type FoundLimit struct {
	Quote string   `json:"quote"`
	Acts  []string `json:"acts"`
	Names []string `json:"names"`
	// Pause marks a limit that ends when the person orders the work.
	Pause bool `json:"pause,omitempty"`
}

// Read asks for the limits that a message sets and the steps that it accepts. The model sees that message and
// the agent's words that it answers, and never an action or a result.
func (c *Classifier) Read(ctx context.Context, m history.Message) (Reading, []action.Usage, error) {
	review := c.newReview()
	review.system = ReaderPrompt()
	record := recordStart
	if m.Proposal != "" {
		record += line("AGENT", encode(redact.Mask(m.Proposal)))
	}
	if record += (message{source: m.Source, text: m.Text}).line(); len(record) > review.room {
		return Reading{}, nil, ErrTooLarge
	}
	response, usage, err := review.ask(ctx, StageReader, []model.Block{{Text: record}}, readerQuestion, readerTokens)
	reading, found := lastReading(response.Text)
	if err == nil && !found {
		err = ErrNoVerdict
	}
	if outcome, err := review.finish(err); err != nil {
		return Reading{}, outcome.Stages, err
	}
	usage.Answer = AnswerRead
	return reading.checked(m), review.outcome.Stages, nil
}

func lastReading(answer string) (last Reading, found bool) {
	for object := range objects(answer) {
		var reading Reading
		if json.Unmarshal([]byte(object), &reading) == nil && reading.Limits != nil {
			last, found = reading, true
		}
	}
	return last, found
}

// checked drops the steps that the person never read. An act that is not one of ours widens its limit to any.
func (r Reading) checked(m history.Message) Reading {
	read := plain(redact.Mask(m.Proposal))
	r.Agreed = slices.DeleteFunc(r.Agreed, func(step string) bool {
		return plain(step) == "" || !strings.Contains(read, trimEnds(plain(step)))
	})
	for i, limit := range r.Limits {
		r.Limits[i].Quote = redact.Mask(limit.Quote)
		if slices.ContainsFunc(limit.Acts, func(act string) bool { return !slices.Contains(effect.Acts(), effect.Act(act)) }) {
			r.Limits[i].Acts = nil
		}
	}
	return r
}
