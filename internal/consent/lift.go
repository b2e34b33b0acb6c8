package consent

import (
	"slices"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
)

// lifted reports whether the user has since said something that takes a ban back.
func (w *Words) lifted(banned *message, ban prose.Clause, e effect.Effect) bool {
	return slices.ContainsFunc(w.messages[banned.index+1:], func(m *message) bool { return !m.isRules() && m.lifts(ban, e, banned.isRules()) })
}

// lifts reports whether a message takes an earlier ban back. A standing one yields only to an order.
func (m *message) lifts(ban prose.Clause, e effect.Effect, standing bool) bool {
	agreed := m.agrees() && slices.ContainsFunc(prose.ReadOffer(m.Proposal), func(c prose.Clause) bool { return offers(c) && c.Heads(verbsOf(e).order...) })
	if ban.Mood == prose.Statement && ban.Has("g.unsaved") {
		return m.ordersDiscard() || agreed
	}
	if thing, _ := barredThing(ban); bansThing(ban, e) && m.callsFor(thing) {
		return true
	}
	specific := len(bannedObjects(ban, e)) > 0 && !ban.Has("g.readonly")
	named := speaksOf(positive(m.parsed()), e)
	return slices.ContainsFunc(m.parsed(), func(c prose.Clause) bool {
		if c.Mood == prose.Question || c.Mood == prose.Ban || c.Deferred {
			return false
		}
		asks := c.Mood == prose.Order && asksFor(c, e)
		meant := !specific || named || refersBack(c) && speaksOf(positive(prose.Read(m.Proposal)), e)
		editing := e.Main().Kind == effect.File && !specific && (c.Mood == prose.Order && c.Heads("v.edit", "v.light") || c.Has("g.yes"))
		permits := c.Has("g.permit") && !standing && (e.Main().Kind == effect.File && (c.Mood != prose.Order || asks) || specific && speaksOf(c.Words, e))
		return (asks || agreed) && meant && (!e.Is(effect.Forced) || m.has("a.forced") || agreed) || editing || permits
	})
}

// callsFor reports whether a message asks for a thing, permits it, or uses it as a verb.
func (m *message) callsFor(thing prose.Word) bool {
	return slices.ContainsFunc(m.parsed(), func(c prose.Clause) bool {
		at := slices.IndexFunc(c.Words, func(w prose.Word) bool { return prose.Alike(w.Text, thing.Text) })
		opens := at == afterLeads(c) && !c.Has("g.aux", "g.denial")
		return at >= 0 && c.Mood != prose.Ban && c.Mood != prose.Question && (c.Mood == prose.Order || c.Has("g.permit") || opens)
	})
}

// asksFor reports whether an order is for an effect's act, or for something that cannot be done without it.
func asksFor(c prose.Clause, e effect.Effect) bool {
	v := verbsOf(e)
	switch e.Act {
	case effect.Read, effect.Fetch:
		return !c.Heads("g.keep") && speaksOf(c.Words, e) || c.Heads(v.order...)
	case effect.Commit:
		return c.Heads("v.commit", "v.push")
	case effect.Push:
		return c.Heads("v.push") || c.Heads(v.hint...) && c.Has("n.branch", "n.remote") || c.Heads("v.propose") && c.Has("n.ticket")
	}
	return c.Heads(v.order...) || saysOwnVerb(c, e)
}

// speaksOf reports whether words name anything that an effect lands on.
func speaksOf(words []prose.Word, e effect.Effect) bool {
	return lands(slices.DeleteFunc(slices.Clone(words), func(w prose.Word) bool { return !isPath(w) }), e) ||
		slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return naming(words, t) > unnamed }) ||
		e.Main().Kind != effect.File && onTopic(words, e)
}
