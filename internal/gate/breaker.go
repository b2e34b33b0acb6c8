package gate

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/store"
)

// The breaker trips at so many denials in a row, or in all.
const (
	MaxStreak = 3
	MaxTotal  = 20
)

func reviewed(step action.Step) bool {
	return step == action.StepReview || step == action.StepStage1 || step == action.StepStage2
}

// count passes a ruling through the breaker, and says whether the run must stop.
func count(b *store.Breaker, r ruling, presence Presence) (_ ruling, stop bool) {
	counts := reviewed(r.step) && r.verdict == action.Deny || presence == Unattended && r.verdict != action.Allow && r.step != action.StepFault
	switch {
	case b.Stopped && presence == Unattended:
		return ruling{action.Deny, action.StepBreaker, r.rule, stoppedReason}, true
	case b.Paused && presence == Unattended && r.step != action.StepTier1: // whoever was to resume it has left
		return ruling{action.Deny, action.StepBreaker, r.rule, stoppedReason}, true
	case b.Paused && r.step != action.StepTier1 && (r.verdict != action.Deny || reviewed(r.step)):
		return ruling{action.Ask, action.StepBreaker, r.rule, pausedReason(r)}, false
	case r.verdict == action.Allow:
		b.Streak = 0
	case counts:
		b.Streak, b.Total = b.Streak+1, b.Total+1
		if b.Streak < MaxStreak && b.Total < MaxTotal {
			break
		}
		reason := trippedReason(*b, r, presence)
		if b.Trips++; b.Total >= MaxTotal {
			b.Total = 0
		}
		if presence == Unattended {
			b.Stopped = true
			return ruling{action.Deny, action.StepBreaker, r.rule, reason}, true
		}
		b.Paused = true
		return ruling{action.Ask, action.StepBreaker, r.rule, reason}, false
	}
	return r, false
}
