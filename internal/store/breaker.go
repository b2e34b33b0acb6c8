package store

import "slices"

// maxStreaks bounds the subagents that a breaker follows. The one denied longest ago is forgotten first.
const maxStreaks = 64

// Breaker counts a run's denials. Each agent has a streak of its own, and all share the total.
type Breaker struct {
	Streak    int      `json:"streak,omitempty"` // the main agent's
	Batch     string   `json:"batch,omitempty"`  // the main agent's
	Subagents []Streak `json:"subagents,omitempty"`

	Total   int  `json:"total,omitempty"`
	Trips   int  `json:"trips,omitempty"`
	Paused  bool `json:"paused,omitempty"`  // everything past tier 1 asks until a person approves
	Stopped bool `json:"stopped,omitempty"` // it tripped with nobody present
}

// Streak is one agent's denials in a row.
type Streak struct {
	Agent   string `json:"agent"` // empty for the main agent
	Denials int    `json:"denials,omitempty"`
	Batch   string `json:"batch,omitempty"` // that of the latest denial counted
}

// StreakOf returns an agent's streak.
func (b Breaker) StreakOf(agent string) Streak {
	if agent == "" {
		return Streak{Denials: b.Streak, Batch: b.Batch}
	}
	if at := slices.IndexFunc(b.Subagents, func(s Streak) bool { return s.Agent == agent }); at >= 0 {
		return b.Subagents[at]
	}
	return Streak{Agent: agent}
}

// SetStreak replaces an agent's streak. It leaves copies of the breaker as they were.
func (b *Breaker) SetStreak(streak Streak) {
	if streak.Agent == "" {
		b.Streak, b.Batch = streak.Denials, streak.Batch
		return
	}
	var kept []Streak
	for _, other := range b.Subagents {
		if other.Agent != streak.Agent {
			kept = append(kept, other)
		}
	}
	if streak.Denials > 0 || streak.Batch != "" {
		kept = append(kept, streak)
	}
	b.Subagents = kept[max(len(kept)-maxStreaks, 0):]
}

// LongestStreak returns the denials of the agent that is nearest to a trip.
func (b Breaker) LongestStreak() int {
	longest := b.Streak
	for _, streak := range b.Subagents {
		longest = max(longest, streak.Denials)
	}
	return longest
}
