package term

import (
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/store"
)

// Effect describes an effect in a phrase, not yet escaped: "push branch main (trusted); forced".
func Effect(e effect.Effect) string {
	targets := make([]string, len(e.Targets))
	for i, t := range e.Targets {
		targets[i] = strings.TrimSpace(string(t.Kind) + " " + t.Name)
		if t.Place != effect.Outside {
			targets[i] += " (" + string(t.Place) + ")"
		}
	}
	act := string(e.Act)
	if e.Operation != "" {
		act += " (" + e.Operation + ")"
	}
	phrase := strings.TrimSpace(act + " " + strings.Join(targets, ", "))
	for _, a := range e.Aggravations {
		phrase += "; " + spaced(string(a))
	}
	return phrase
}

// Consent says what the user's words meant for a concern.
func Consent(c effect.Consent) string {
	switch c {
	case effect.NotCovered:
		return "nothing that you said covers it"
	case effect.Forbidden:
		return "you forbade it"
	case effect.Limited:
		return "you may have ruled it out"
	case effect.MayCover:
		return "your words may cover it"
	case effect.Covered:
		return "you asked for it"
	case effect.Confirmed:
		return "you approved it"
	}
	return string(c)
}

// Outcome says how a question ended, or nothing if no answer was seen.
func Outcome(outcome store.Outcome) string {
	switch outcome {
	case store.Approved:
		return "you approved it"
	case store.Declined:
		return "it was turned down"
	case store.Overridden:
		return "another hook or a mode let it run"
	}
	return string(outcome)
}

// Step names a record's step, and says what it is.
func Step(step string) string {
	switch action.Step(step) {
	case action.StepFault:
		return "fault (no verdict was reached)"
	case action.StepHardLimit:
		return "hard limit (nothing lifts it)"
	case action.StepRule:
		return "a permission rule"
	case action.StepTier1:
		return "tier 1 (changes nothing)"
	case action.StepTier2:
		return "tier 2 (an edit in the project)"
	case action.StepReview:
		return "tier 3 (review, settled in code)"
	case action.StepStage1:
		return "tier 3 (the model's quick stage)"
	case action.StepStage2:
		return "tier 3 (the model's reasoning stage)"
	case action.StepBreaker:
		return "the breaker (too many denials)"
	case action.StepPause:
		return "gardefou pause"
	case store.StepProbe:
		return "the injection probe"
	case store.StepUndo:
		return "the check for vanished work at a turn's end"
	case store.StepEdits:
		return "the review of a turn's edits"
	case store.StepReturn:
		return "a subagent's return"
	}
	return step
}

func facts(e effect.Effect) string {
	parts := make([]string, len(e.Facts))
	for i, fact := range e.Facts {
		parts[i] = spaced(string(fact.Name))
		if fact.Count > 0 {
			parts[i] += ": " + Number(fact.Count)
		}
		if fact.Example != "" {
			parts[i] += " (such as " + fact.Example + ")"
		}
	}
	return strings.Join(parts, "; ")
}

func spaced(name string) string { return strings.ReplaceAll(name, "-", " ") }
