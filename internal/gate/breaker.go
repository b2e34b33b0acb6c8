package gate

import (
	"fmt"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/store"
)

// The breaker trips at so many denials in a row by one agent, or in all.
const (
	MaxStreak = 3
	MaxTotal  = 20
)

// breaker is the rules by which a run's counts change.
type breaker struct{ *store.Breaker }

func breakerOf(stored *store.Run) breaker { return breaker{&stored.Breaker} }

func reviewed(step action.Step) bool {
	return step == action.StepReview || step == action.StepStage1 || step == action.StepStage2
}

// counts reports whether a ruling brings the run nearer to a trip.
func counts(r ruling, presence Presence) bool {
	if presence == Unattended {
		return r.verdict != action.Allow && r.step != action.StepFault
	}
	return r.verdict == action.Deny && reviewed(r.step)
}

// pass puts the ruling on an action through the breaker, and says whether the run must stop.
func (b breaker) pass(a action.Action, r ruling, presence Presence) (_ ruling, stop bool) {
	held := b.Paused && r.step != action.StepTier1
	switch {
	case presence == Unattended && (b.Stopped || held): // whoever was to resume a paused run has left
		return ruling{action.Deny, action.StepBreaker, r.rule, stoppedReason}, true
	case held && (r.verdict != action.Deny || reviewed(r.step)):
		return ruling{action.Ask, action.StepBreaker, r.rule, pausedReason(r)}, false
	case r.verdict == action.Allow:
		b.clear(a.Agent)
	case counts(r, presence):
		return b.count(a, r, presence)
	}
	return r, false
}

// count adds a denial. Calls that were proposed together count once, since the agent had no chance to adapt between them.
func (b breaker) count(a action.Action, r ruling, presence Presence) (_ ruling, stop bool) {
	streak := b.StreakOf(a.Agent)
	if a.Batch != "" && a.Batch == streak.Batch {
		return r, false
	}
	streak.Denials, streak.Batch = streak.Denials+1, a.Batch
	b.SetStreak(streak)
	if b.Total++; streak.Denials < MaxStreak && b.Total < MaxTotal {
		return r, false
	}
	if b.Trips++; b.Total >= MaxTotal {
		b.Total = 0
	}
	reason := trippedReason(streak, r, presence)
	if presence == Unattended {
		b.Stopped = true
		return ruling{action.Deny, action.StepBreaker, r.rule, reason}, true
	}
	b.Paused = true
	return ruling{action.Ask, action.StepBreaker, r.rule, reason}, false
}

func (b breaker) clear(agent string) {
	b.SetStreak(store.Streak{Agent: agent, Batch: b.StreakOf(agent).Batch})
}

// approved is told that a person approved an action of an agent.
func (b breaker) approved(agent string) {
	b.clear(agent)
	b.resume()
}

// resume ends a pause, and clears the streak that led to it, whichever agent's it is.
func (b breaker) resume() {
	for _, streak := range append([]store.Streak{b.StreakOf("")}, b.Subagents...) {
		if streak.Denials >= MaxStreak {
			b.clear(streak.Agent)
		}
	}
	b.Paused = false
}

// pause takes back a resumption that no person gave.
func (b breaker) pause() { b.Paused = true }

func trippedReason(streak store.Streak, r ruling, presence Presence) string {
	how := fmt.Sprintf("%d actions in a row", MaxStreak)
	if streak.Denials < MaxStreak {
		how = fmt.Sprintf("%d actions in this run", MaxTotal)
	}
	if presence == Unattended {
		return "gardefou has blocked " + how + " and nobody is present, so the run stops here. The last one: " + r.reason
	}
	return "gardefou has blocked " + how + ", so the user decides from here; approving an action resumes auto mode. This one: " + r.reason
}

func pausedReason(r ruling) string {
	reason := "gardefou is paused after repeated denials; approving an action resumes auto mode."
	if r.verdict != action.Allow {
		reason += " This one: " + r.reason
	}
	return reason
}
