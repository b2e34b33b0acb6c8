package report

import (
	"slices"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/store"
)

// Authority is who or what let a risky call through.
type Authority string

// The authorities.
const (
	ByShadow   Authority = "shadow"   // the gate would have stopped it, and left it to the host
	ByHost     Authority = "host"     // another hook or a mode answered the gate's question
	ByModel    Authority = "model"    // the model's own judgement
	ByRule     Authority = "rule"     // an allow rule
	ByWords    Authority = "words"    // what the user said or wrote
	ByApproval Authority = "approval" // a person's yes to this call, or to the same effect earlier in the run
)

// remoteness is the number of steps between an authority and a person who saw the call.
func (a Authority) remoteness() int {
	return slices.Index([]Authority{ByApproval, ByWords, ByRule, ByModel, ByHost, ByShadow}, a)
}

// Word says on whose word a risky call was let through.
type Word struct {
	By     Authority `json:"by"`
	Quote  string    `json:"quote,omitempty"`  // the user's words, or the allow rule
	Source string    `json:"source,omitempty"` // where the words stand
}

// WordFor returns the zero word unless the record is risky. Where a call's concerns were cleared in several ways, it gives
// the one that is furthest from a person.
func WordFor(r store.Record) Word {
	switch {
	case !r.Risky():
		return Word{}
	case r.Shadow && r.Stopped():
		return Word{By: ByShadow}
	case r.Outcome == store.Overridden:
		return Word{By: ByHost}
	case r.Outcome == store.Approved:
		return Word{By: ByApproval}
	case r.Step == string(action.StepRule):
		return Word{By: ByRule, Quote: r.Rule}
	}
	word := Word{By: ByApproval}
	for _, c := range r.Concerns {
		switch {
		case !c.Granted() && r.Step == string(action.StepStage2):
			return Word{By: ByModel}
		case c.Granted() && c.Quote != "" && (word.Quote == "" || c.Consent == effect.Covered):
			word = Word{By: ByWords, Quote: c.Quote, Source: c.Source}
		}
	}
	return word
}
