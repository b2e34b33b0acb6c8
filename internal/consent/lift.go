package consent

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
)

// ease lifts the limits that the latest message is plainly about. One that it may be about stays, but is literal no more.
func (l *Ledger) ease(m history.Message, all []passage, grants []Grant) {
	begins := slices.ContainsFunc(l.Limits, Limit.pausesWork) && beginsWork(m, all)
	l.Limits = slices.DeleteFunc(l.Limits, func(old Limit) bool {
		return !old.Lasting && (begins && old.pausesWork() || slices.ContainsFunc(grants, old.isLiftedBy))
	})
	said := l.Hand[len(l.Hand)-1]
	for i, old := range l.Limits {
		if !old.Lasting && (old.pausesWork() && !strings.HasSuffix(m.Text, "?") || said.mentions(old.Verb)) {
			l.Limits[i].Literal, l.Limits[i].Stated = false, true
		}
	}
}

// pausesWork reports whether a limit is on all edits, and so ends when the person orders the work.
func (l Limit) pausesWork() bool {
	onEdits := slices.Contains(l.Acts, string(effect.Write))
	if l.ByModel {
		return l.Pause && (onEdits || len(l.Acts) == 0)
	}
	return onEdits && len(l.Names) == 0
}

// beginsWork reports whether the person asks for work on the code, or agrees to it.
func beginsWork(m history.Message, all []passage) bool {
	opening := split(m.Text[:min(len(m.Text), 40)])
	if m.Source == history.Plan || IsPlainYes(m.Text) && opening.has(goAhead) {
		return true
	}
	closing, _ := closingOf(passages(m.Proposal))
	agrees := closing.question && len(opening) > 0 && opening[0].is(agreement) && !opening.has(retraction)
	if offered := phrased(closing.words).after(offer); agrees && len(offered) > 0 && (offered[0].is(goAhead) || offered[0].edits()) {
		return true
	}
	return slices.ContainsFunc(slices.Concat(all, acceptedSteps(m)), func(p passage) bool {
		return !p.quoted && !p.fenced && slices.ContainsFunc(sentences(p.text), ordersEdits)
	})
}

func (w word) edits() bool { return w.is(editingVerb) && !w.is(vagueVerb) }

func ordersEdits(s sentence) bool {
	return slices.ContainsFunc(s.clauses(), func(clause words) bool {
		head := phrased(clause).after(conjunction, opener)
		_, limits := findForm(clause)
		return len(head) > 0 && head[0].edits() && !limits
	})
}

// isLiftedBy reports whether an order is about this limit and nothing else. "Delete it" is about one thing, and so
// does not lift "don't delete anything".
func (l Limit) isLiftedBy(g Grant) bool {
	if g.deed() != "" {
		return g.deed() == l.Verb && len(l.Names) == 0
	}
	sameVerb := g.Verb == l.Verb || l.ByModel && slices.Equal(l.Acts, []string{g.Verb})
	if g.Verb == "" || !sameVerb {
		return false
	}
	if len(l.Names) == 0 {
		return has(g.Verb, completeVerb) && !slices.ContainsFunc(g.words(), func(w string) bool {
			return !hasForm(w, of(noun, effect.Branch), of(noun, effect.Repository))
		})
	}
	return slices.Equal(slices.Sorted(slices.Values(g.words())), slices.Sorted(slices.Values(l.Names)))
}

// Overrides reports whether an order that proves an effect sets a limit on it aside. It must be the later of the two, or the
// limit a file's, and it must name what the limit names: "push" says nothing about "never push to main".
func (g Grant) Overrides(l Limit) bool {
	said := append(g.words(), strings.Fields(lower(g.Command))...)
	return (l.InFile() || g.Message > l.Message) && !slices.ContainsFunc(l.Names, func(name string) bool {
		return has(name, place, of(aggravation, effect.Production)) && !slices.Contains(said, name)
	})
}
