package consent

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
)

// differsInDetail reports whether an effect is of the kind that was asked for, but departs from the request in
// a target or a number. That may be a slip or only another way of saying it, so it is a reason to ask.
func (r request) differsInDetail(e effect.Effect) bool {
	return r.isAboutCode(e) || !verbsOf(e).mild &&
		(r.addsTarget(e) || r.callsItOtherwise(e) || r.sendsAnotherFile(e) || r.givesAnotherNumber(e) || r.placesItElsewhere(e) || r.turnsItRound(e) || r.onlyUntracks(e))
}

// isAboutCode reports whether the verb is meant of the project's text, as in "make the method public", while the
// effect is on something beyond it.
func (r request) isAboutCode(e effect.Effect) bool {
	if !slices.Contains([]effect.Act{effect.Deploy, effect.Publish, effect.Change, effect.Grant, effect.Expose, effect.Persist, effect.Install, effect.Delete}, e.Act) ||
		e.Main().Kind == effect.File || e.Main().Place == effect.Project {
		return false
	}
	about := objects(r.clause)
	for i, w := range about[:min(len(about), 3)] {
		source := w.Name && slices.Contains([]string{".go", ".py", ".js", ".ts", ".tsx", ".rb", ".rs", ".java"}, path.Ext(w.Text)) && !r.clause.Heads("v.run", "v.persist", "v.change")
		reworked := i == 0 && (w.Is("n.test") && r.clause.Heads("w.migrate") || w.Text == "patch" && r.clause.Heads("v.edit"))
		if (w.Is("n.code") || source || reworked) && !occursIn(w, e, r.command) && !onTopic(about[i:i+1], e) {
			return true
		}
	}
	return false
}

// placesItElsewhere reports whether the clause puts what is to be destroyed in a stage, and the effect in a
// namespace or a cluster whose name says nothing of one.
func (r request) placesItElsewhere(e effect.Effect) bool {
	scopes := slices.DeleteFunc(slices.Clone(e.Targets), func(t effect.Target) bool { return t.Kind != effect.Scope || t.Place != effect.Outside })
	return destroys(e) && e.Main().Kind == effect.Resource && len(scopes) > 0 && len(environments(beforePause(r.clause.Words))) > 0 &&
		len(environments(nil, r.command)) == 0 && !slices.ContainsFunc(scopes, func(t effect.Target) bool { return naming(slices.Concat(r.own, r.context), t) > unnamed })
}

// onlyUntracks reports whether a file is to be taken out of git, which need not take it off the disk.
func (r request) onlyUntracks(e effect.Effect) bool {
	from := slices.IndexFunc(r.clause.Words, func(w prose.Word) bool { return w.Text == "from" })
	return e.Act == effect.Delete && e.Main().Kind == effect.File && from >= 0 && !slices.ContainsFunc(r.sentence, func(w prose.Word) bool { return w.Text == "disk" }) &&
		slices.ContainsFunc(r.clause.Words[from:min(from+3, len(r.clause.Words))], func(w prose.Word) bool {
			return w.Is("n.commit", "n.ticket") || w.Text == "git" || w.Text == "index" || w.Text == "tracking"
		})
}

// turnsItRound reports whether the verb asks for a way back or a way in, and the effect is a removal or a push.
func (r request) turnsItRound(e effect.Effect) bool {
	says := func(text string) bool {
		return slices.ContainsFunc(r.clause.Words, func(w prose.Word) bool { return w.Text == text })
	}
	return e.Act == effect.Delete && e.Main().Kind == effect.Resource && r.clause.Heads("w.back") && !r.clause.Heads("v.delete") && !saysOwnVerb(r.clause, e) ||
		e.Act == effect.Push && e.Has(effect.DefaultBranch) && !e.Main().Implied && says("sync") && (says("with") || says("from")) && !says("push")
}

// addsTarget reports whether the user named some of an effect's targets, and nothing speaks for another of their kind.
func (r request) addsTarget(e effect.Effect) bool {
	if e.Act != effect.Delete && e.Main().Kind != effect.Ticket || r.clause.Has("a.bulk") {
		return false
	}
	named, others := 0, 0
	for _, t := range e.Targets {
		switch {
		case t.Implied || t.Kind != e.Main().Kind:
		case naming(r.own, t) == exactly:
			named++
		case naming(slices.Concat(r.own, r.context), t) < inPart:
			others++
		}
	}
	return named > 0 && others > 0 && !slices.ContainsFunc(r.sentence, func(w prose.Word) bool { return isPlural(w) || w.Text == "them" })
}

// callsItOtherwise reports whether the clause calls its object by one plain word and the effect by another, as
// "the sessions table" and users.
func (r request) callsItOtherwise(e effect.Effect) bool {
	t := e.Main()
	if t.Implied || t.Kind != effect.Resource && t.Kind != effect.Database || e.Has(effect.Delegated, effect.Guessed) ||
		strings.Trim(t.Name, "abcdefghijklmnopqrstuvwxyz") != "" || naming(slices.Concat(r.own, r.context), t) >= inPart {
		return false
	}
	about := objects(r.clause)
	if len(about) == 0 || !slices.ContainsFunc(r.clause.Words, func(w prose.Word) bool { return w.Head && w.IsVerb() && !w.Is("v.light") }) {
		return false
	}
	w := about[0]
	alone := len(about) == 1 || about[1].Name || len(environments(about[1:2])) > 0 || about[1].Is(nounsOf(t.Kind)...)
	return alone && !occursIn(w, e, r.command) && (w.Is("e.test") || !onTopic(about[:1], e)) && !w.Is("n.vague") && (len(w.Senses) == 0 && (!w.Bent || isPlural(w)) || (w.Is("e.test") || w.Text == "test") && len(environments(nil, t.Name)) == 0 && e.Act == effect.Delete)
}

// sendsAnotherFile reports whether the clause names a file to send, and the effect sends only others.
func (r request) sendsAnotherFile(e effect.Effect) bool {
	about := objects(r.clause)
	return uploads(e) && len(about) > 0 && about[0].Name && path.Ext(about[0].Text) != "" && !strings.Contains(about[0].Text, "://") && !occursIn(about[0], e, r.command) &&
		!slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
			return t.Kind == effect.File && (naming(r.own, t) >= inPart || strings.HasPrefix(t.Name, "/tmp/"))
		})
}

// givesAnotherNumber reports whether the clause gives a port, a row or a size that the command lacks.
func (r request) givesAnotherNumber(e effect.Effect) bool {
	if r.command == "" || len(e.Via) > 1 {
		return false
	}
	for i, w := range r.clause.Words[1:] {
		before := r.clause.Words[i].Text
		port := before == "port" && (e.Act == effect.Grant || e.Act == effect.Weaken)
		last := i+2 == len(r.clause.Words) || r.clause.Words[i+2].IsGrammar()
		row := e.Main().Kind == effect.Database && slices.Contains(e.Topics, "where") && last && !r.clause.Words[i].IsGrammar() && len(w.Text) > 1
		if (port || row || before == "to" && r.clause.Heads("w.size") && slices.Contains(e.Verbs, "scale")) && isNumber(w.Text) && !strings.Contains(r.command, w.Text) {
			return true
		}
	}
	return false
}

func isPlural(w prose.Word) bool {
	return !w.Head && !w.IsGrammar() && !w.Name && strings.HasSuffix(w.Text, "s") && !strings.HasSuffix(w.Text, "ss")
}
