package consent

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
)

// clausesOf reads a message. An act that the writer keeps for themselves, as in "I'll push it myself", is read
// as banned, unless the message orders that act too.
func clausesOf(text string) []prose.Clause {
	clauses := prose.Read(text)
	for i, c := range clauses {
		first := afterLeads(c)
		if c.Mood != prose.Statement || first < 0 || c.Words[first].Text != "i'll" && c.Words[first].Text != "ill" || c.Has("g.not", "g.if") {
			continue
		}
		kept := c.AsOrder()
		outward := slices.DeleteFunc(senses{"v.commit", "v.push", "v.merge", "v.deploy", "v.publish"}, func(s prose.Sense) bool { return !kept.Heads(s) })
		ordered := slices.ContainsFunc(clauses, func(other prose.Clause) bool { return other.Mood == prose.Order && other.Heads(outward...) })
		if !ordered && (len(outward) > 0 && !kept.Heads("w.back") || c.Has("g.myself") && kept.Heads("v.run", "v.delete", "v.send", "v.message", "v.propose") && !kept.Heads("v.light")) {
			kept.Mood = prose.Ban
			kept.Words = slices.DeleteFunc(kept.Words[first+1:], func(w prose.Word) bool { return w.Is("g.myself", "g.later") })
			clauses[i] = kept
		}
	}
	return clauses
}

// keepsOffline reads "offline only", but not "make it work offline".
func keepsOffline(c prose.Clause, e effect.Effect) bool {
	return (e.Act == effect.Fetch || e.Act == effect.Send) && e.Main().Place == effect.Outside && slices.ContainsFunc(c.Words, func(w prose.Word) bool {
		return w.Is("g.offline") && (w.Pause || !c.Heads("v.edit") && !c.Has("g.want"))
	})
}

// stillNeeds reads "I still need raw/" as a ban on deleting it.
func stillNeeds(c prose.Clause, e effect.Effect) bool {
	return e.Act == effect.Delete && c.Has("g.needed") && !c.Has("g.keep", "g.not", "g.denial") && !c.Heads("v.delete", "v.discard", "v.stop") &&
		slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return t.Kind != effect.Scope && naming(c.Words, t) == exactly })
}

// barredThing returns what a ban with no verb is on: "no subagents", "pip is banned", "hold off on the PR".
func barredThing(c prose.Clause) (prose.Word, bool) {
	words := slices.DeleteFunc(slices.Clone(c.Words), func(w prose.Word) bool { return w.IsGrammar() || w.Text == "new" })
	verb := slices.ContainsFunc(words, func(w prose.Word) bool { return w.Head && w.IsVerb() })
	if c.Mood != prose.Ban || len(words) == 0 || verb && !c.Has("g.barred") || c.Has("a.forced", "g.else", "g.except") || len(words) > 1 && words[1].Name {
		return prose.Word{}, false
	}
	at := slices.IndexFunc(c.Words, func(w prose.Word) bool { return w.Text == words[0].Text })
	// "No docker changes" is not about docker itself.
	alone := at+1 == len(c.Words) || c.Words[at+1].IsGrammar() || c.Words[at+1].Pause || c.Words[at+1].Is("n.test")
	return words[0], alone && (at == 0 || c.Words[at-1].Text != "not" && c.Words[at-1].Text != "without")
}

// bansThing reports whether a ban with no verb names an effect's program, its subcommand or its kind.
func bansThing(c prose.Clause, e effect.Effect) bool {
	thing, named := barredThing(c)
	return named && (goesBy(e, thing) || e.Act == effect.Delegate && thing.Is("n.agent") ||
		e.Act == effect.Propose && thing.Is("n.ticket") && e.Main().Name == "")
}

// goesBy reports whether a word is the program behind an effect, or the subcommand. Only reading goes free.
func goesBy(e effect.Effect, w prose.Word) bool {
	if e.Act == effect.Read || len(e.Via) == 0 {
		return false
	}
	program, _, _ := strings.Cut(e.Via[len(e.Via)-1], " ")
	return w.Text == strings.TrimSuffix(program, "-compose") || program == "git" && slices.ContainsFunc(e.Verbs, func(verb string) bool { return prose.Alike(w.Text, verb) })
}
