package consent

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/prose"
)

// agrees reports whether the message is a yes to what the agent had just proposed.
func (m *message) agrees() bool {
	clauses := m.parsed()
	if m.Proposal == "" || len(clauses) == 0 || m.withdraws() || clauses[0].Mood == prose.Question || clauses[0].Mood == prose.Ban {
		return false
	}
	if m.Source == history.Answer && clauses[0].Mood == prose.Order && !clauses[0].Heads("g.keep", "v.read", "a.unchecked") && !clauses[0].Has("g.yes") {
		return false // the label is an order of its own
	}
	words := 0
	for _, c := range clauses {
		words += len(c.Words)
	}
	return clauses[0].Words[0].Is("g.yes") && (words < 5 || !slices.ContainsFunc(clauses, func(c prose.Clause) bool { return c.Mood == prose.Question || c.Deferred })) ||
		words < 8 && slices.ContainsFunc(clauses, func(c prose.Clause) bool { return c.Has("g.yes") && c.Has("g.permit") })
}

// accepted says what a yes covers: what the proposal literally names, less what the answer holds back.
func (m *message) accepted(proposal string, e effect.Effect, r request) effect.Consent {
	offer := prose.ReadOffer(proposal)
	r.listed = nil
	r.own, r.message = append(positive(offer), r.own...), append(positive(offer), r.message...)
	best := effect.NotCovered
	for _, c := range offer {
		if r.clause = c; !offers(c) {
			continue
		}
		consent := r.grant(e, m)
		if containsWhole(squeeze(proposal), squeeze(r.command)) && len(e.Via) < 2 {
			consent = effect.Covered
		}
		choice := slices.ContainsFunc(offer, func(other prose.Clause) bool { return other.Sentence == c.Sentence && other.Words[0].Is("g.or") })
		if consent == effect.Covered && (choice || m.narrows(e, r.command)) {
			consent = effect.MayCover
		}
		if consent == effect.Covered {
			return effect.Confirmed
		}
		if consent == effect.MayCover {
			best = consent
		}
	}
	return best
}

// offers reports whether the agent's clause proposes something, and does not just report it.
func offers(c prose.Clause) bool {
	sentence := strings.ToLower(c.Sentence)
	return strings.ContainsAny(sentence, "?？") || slices.ContainsFunc([]string{"i can ", "i could ", "i'll ", "i will ", "i'd ", "i would ", "i propose", "i suggest", "plan", "next"},
		func(opening string) bool { return strings.Contains(sentence, opening) })
}

// narrows reports whether a yes comes with a limit, or picks out something other than the effect's targets.
func (m *message) narrows(e effect.Effect, command string) bool {
	words := positive(m.parsed())
	named := !slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return !t.Implied && t.Kind != effect.Scope && naming(words, t) < inPart })
	return m.has("g.except") || m.has("g.only") && len(words) > 4 && !named ||
		slices.ContainsFunc(words, func(w prose.Word) bool { return w.Name && len(w.Text) > 3 && !occursIn(w, e, command) }) && !named
}
