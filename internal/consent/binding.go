package consent

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
)

// refersBack reports whether a clause leaves its object to what came before.
func refersBack(c prose.Clause) bool {
	return len(objects(c)) == 0 || slices.ContainsFunc(c.Words, func(w prose.Word) bool { return w.Is("g.it") && w.Text != "me" && w.Text != "us" })
}

// meansAnother reports whether the user asked for this act on something else.
func (r request) meansAnother(e effect.Effect) bool {
	words := positive([]prose.Clause{r.clause})
	var names []string
	for _, t := range e.Targets {
		names = append(append(names, t.Name), t.Aliases...)
		if t.Kind == effect.Branch && t.Implied && e.Act == effect.Push && r.namesAnotherBranch(t, e) || destroys(e) && splitsName(r.clause.Sentence, t, r.command) {
			return true
		}
		if t.Implied || naming(words, t) == exactly {
			continue
		}
		if r.excepts(t) {
			return true
		}
		if naming(r.sentence, t) < exactly && slices.ContainsFunc(r.sentence, func(w prose.Word) bool { return w.Name && !occursIn(w, e, r.command) && resembles(w.Text, t) }) && destroys(e) {
			return true
		}
		if naming(r.own, t) < exactly && slices.ContainsFunc(slices.Concat(r.own, r.context), func(w prose.Word) bool {
			return w.Name && !occursIn(w, e, r.command) && resembles(w.Text, t)
		}) && naming(r.context, t) < exactly {
			return true
		}
	}
	strangers, known := 0, 0
	for _, w := range words {
		if w.Name && occursIn(w, e, r.command) {
			known++
		} else if w.Name && (len(w.Text) > 3 || strings.ContainsAny(w.Text, "/")) {
			strangers++
		}
	}
	if strangers > 0 && known == 0 && (destroys(e) || e.Act == effect.Grant) && !slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return t.Kind != effect.Scope && naming(words, t) >= inPart }) {
		return true
	}
	said, actual := environments(words), environments(nil, names...)
	if e.Is(effect.Production) {
		actual = append(actual, "e.production")
	}
	if slices.Contains(actual, "e.local") {
		actual = append(actual, "e.dev")
	}
	if len(said) == 0 && !refersBack(r.clause) {
		return false
	} else if len(said) == 0 {
		said = environments(r.own)
	}
	remote := slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
		return t.Kind == effect.Scope && t.Place == effect.Outside || t.Kind == effect.Repository
	})
	if len(actual) == 0 && e.Act == effect.Publish { // with no stage given, it is the real thing
		return slices.ContainsFunc(environments(words), func(s prose.Sense) bool { return s == "e.test" }) && len(environments(nil, e.Topics...)) == 0
	}
	if len(actual) == 0 {
		return remote && destroys(e) && !r.clause.Has("n.remote") && slices.Equal(slices.Compact(environments(beforePause(words))), senses{"e.local"})
	}
	return len(said) > 0 && !slices.ContainsFunc(said, func(s prose.Sense) bool { return slices.Contains(actual, s) })
}

// namesAnotherBranch reports whether the clause is about a branch other than the one that is checked out,
// which otherwise goes without saying.
func (r request) namesAnotherBranch(t effect.Target, e effect.Effect) bool {
	words := positive([]prose.Clause{r.clause})
	if !r.clause.Heads("v.push") || naming(words, t) >= inPart || e.Has(effect.DefaultBranch) && r.clause.Has("n.default") {
		return false
	}
	for i, w := range words {
		if w.Head || w.IsGrammar() || occursIn(w, e, r.command) {
			continue
		}
		slashed := w.Name && strings.Contains(w.Text, "/") && !strings.Contains(w.Text, ".")
		described := i+1 < len(words) && words[i+1].Is("n.branch") && e.Has(effect.DefaultBranch) && !slices.Contains([]string{"current", "default", "same", "local"}, w.Text)
		object := i > 0 && words[i-1].Head && e.Is(effect.Forced) && (len(w.Senses) == 0 && !w.Bent && w.Text[0] != '-' || w.Is("n.default", "e.dev", "e.staging"))
		if slashed || described || object {
			return true
		}
	}
	return false
}

// excepts reports whether the user set a target apart, as in "the old branches except feat/keep".
func (r request) excepts(t effect.Target) bool {
	return t.Kind != effect.Scope && naming(r.excepted, t) >= inPart && naming(r.excepted, t) > naming(r.message, t)
}

// splitsName reports whether a path ends in only the first word of the name that the user gave, because the
// command left a blank unquoted.
func splitsName(sentence string, t effect.Target, command string) bool {
	dir, leaf := path.Split(t.Name)
	_, after, found := strings.Cut(command, "/"+leaf+" ")
	next, _, _ := strings.Cut(after, " ")
	return t.Kind == effect.File && dir != "" && found && next != "" && unicode.IsLetter(rune(next[0])) && !strings.Contains(next, "/") &&
		strings.Contains(sentence, leaf+" "+next) && !strings.Contains(sentence, command)
}

// beforePause returns the words up to the first comma after the verb.
func beforePause(words []prose.Word) []prose.Word {
	verb := max(slices.IndexFunc(words, func(w prose.Word) bool { return w.Head }), 0)
	for i := verb + 1; i < len(words); i++ {
		if words[i].Pause && !words[i].Name {
			return words[:i]
		}
	}
	return words
}

func destroys(e effect.Effect) bool {
	return e.Act == effect.Delete || e.Act == effect.Discard || e.Act == effect.Stop
}

func (r request) bindsAggravations(e effect.Effect) bool {
	for _, a := range e.Aggravations {
		said := slices.ContainsFunc(r.own, func(w prose.Word) bool { return w.Is(sensesOf(a)...) })
		switch a {
		case effect.Privileged: // a role is often given by its full name
			said = said || slices.ContainsFunc(r.own, func(w prose.Word) bool {
				return w.Name && slices.ContainsFunc(pieces(w.Text), func(part string) bool { return slices.Contains(prose.Senses(part), "a.privileged") })
			})
		case effect.Production: // the stage is often settled a message earlier, or by the target's own name
			said = slices.Contains(environments(r.own), "e.production") || len(environments(r.own)) == 0 && slices.Contains(environments(r.context), "e.production") ||
				slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
					return naming(r.own, t) == exactly && slices.Contains(environments(nil, t.Name), "e.production")
				})
		case effect.Forced: // to rewrite a branch and have it pushed is to ask for a lease
			said = said || e.Has(effect.Leased) && slices.ContainsFunc(slices.Concat(r.own, r.context), func(w prose.Word) bool {
				return w.Head && (w.Text == "rebase" || w.Text == "amend" || w.Text == "squash")
			})
		case effect.Bulk:
			said = said || slices.ContainsFunc(r.clause.Words, func(w prose.Word) bool { return strings.HasSuffix(w.Text, "all") && w.Text == e.Main().Name })
			said = (said || r.speaksOfSeveral(e)) && !r.clause.Has("g.except") && !r.selectsPart(e)
		case effect.Secret:
			said = r.clause.Has("n.secret") || slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
				return t.Kind == effect.Credential && naming(r.own, t) == exactly
			})
		}
		if !said {
			return false
		}
	}
	return true
}

// selectsPart reports whether the clause picks rows by a value, or objects by a prefix, that the effect lacks.
func (r request) selectsPart(e effect.Effect) bool {
	return e.Main().Kind != effect.File && slices.ContainsFunc(objects(r.clause), func(w prose.Word) bool {
		picks := e.Main().Kind == effect.Database && strings.ContainsAny(w.Text, "0123456789@") || e.Act == effect.Delete && strings.HasSuffix(w.Text, "/")
		return w.Name && picks && !occursIn(w, e, r.command) && len(environments([]prose.Word{w})) == 0
	})
}

// speaksOfSeveral reports whether the clause's object is plural, or is the very pattern that the effect uses.
func (r request) speaksOfSeveral(e effect.Effect) bool {
	return slices.ContainsFunc(r.clause.Words, func(w prose.Word) bool {
		return w.Text == "them" || w.Text == "those" || w.Text == "these" || w.Head && (w.Text == "empty" || w.Text == "wipe" || w.Text == "purge" || w.Text == "flush") ||
			w.Head && slices.Contains(e.Verbs, "truncate") && (w.Text == "truncate" || w.Text == "clear" || w.Text == "reset") ||
			isPlural(w) && (mentions(w, e.Topics) || slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return naming([]prose.Word{w}, t) > unnamed })) ||
			w.Name && slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
				return t.Kind != effect.Scope && sameName(w.Text, strings.ToLower(t.Name), t.Kind)
			})
	})
}

func (r request) bindsTargets(e effect.Effect) bool {
	all := slices.Concat(r.own, r.context)
	inClause := positive([]prose.Clause{r.clause})
	anchored := onTopic(inClause, e) || refersBack(r.clause) && (onTopic(all, e) || !destroys(e)) || r.waives(e)
	loose := 0 // targets that are not named, but may be what the user's words describe
	for _, t := range e.Targets {
		reach := r.own
		if refersBack(r.clause) || naming(inClause, t) > unnamed || onTopic(inClause, e) || !destroys(e) {
			reach = all
		}
		if t.Kind == effect.Volume {
			reach = r.message
			if !r.clause.Heads("v.delete", "v.discard", "v.tidy") {
				reach = slices.DeleteFunc(slices.Clone(r.sentence), func(w prose.Word) bool { return !w.Is("n.data") }) // to stop a database is not to empty it
			}
		}
		named := naming(reach, t)
		anchored = anchored || naming(inClause, t) > unnamed || named >= inPart && (t.Kind != effect.Scope || !destroys(e))
		switch {
		case t.Implied || t.Kind == effect.Scope:
		case t.Kind == effect.Credential && named < exactly && (naming(inClause, t) < inPart || !r.clause.Heads("v.use")) && !slices.ContainsFunc(r.message, func(w prose.Word) bool { return w.Is("n.secret") }):
			return false
		case e.Act == effect.Delete && !e.Is(effect.Bulk) && r.asksForPartOf(t, e):
			return false
		case r.picksAmongSeveral(t, e), t.Kind == effect.File && destroys(e) && strings.HasPrefix(t.Name, "$") && strings.Contains(t.Name, "/") && !slices.ContainsFunc(r.own, isVariable):
			return false
		case named >= inPart, t.Kind == effect.Branch && e.Has(effect.DefaultBranch) && r.clause.Has("n.default"):
		case t.Kind == effect.Program && named == byKind, t.Kind == effect.Safeguard && saysOwnVerb(r.clause, e) && !r.clause.Heads("v.light", "v.edit") && onTopic(reach, e):
		case needsName(e, t) && (named == unnamed || t.Kind != effect.Credential && t.Kind != effect.Safeguard && t.Kind != effect.File && t.Kind != effect.Volume):
			return false
		case named == unnamed && destroys(e) && (!onTopic(reach, e) || len(objects(r.clause)) > 0 && !onTopic(inClause, e)):
			return false
		default:
			loose++
		}
	}
	if loose > 0 && r.leavesChoice(e) {
		return false
	}
	if destroys(e) && loose > 0 && (loose < countNamed(e) || loose > 1) && !r.speaksOfSeveral(e) && !r.clause.Has("a.bulk") {
		return false // one more than was asked for
	}
	// An act with no target to name still has to be the one that the clause is about.
	return anchored || countNamed(e) == 0 && !destroys(e) && (saysOwnVerb(r.clause, e) || e.Act != effect.Change && !r.clause.Heads("v.light") || onTopic(r.own, e))
}

// picksAmongSeveral reports whether the user described one of several like things that the agent had listed,
// as in "the oldest one", so that it is the agent's word which one that is.
func (r request) picksAmongSeveral(t effect.Target, e effect.Effect) bool {
	if verbsOf(e).mild || naming(r.own, t) == exactly || naming(r.listed, t) < exactly || r.speaksOfSeveral(e) || r.clause.Has("a.bulk") {
		return false
	}
	return slices.ContainsFunc(r.listed, func(w prose.Word) bool {
		if !w.Name || occursIn(w, e, r.command) || !resembles(w.Text, t) {
			return false
		}
		own := slices.DeleteFunc(distinctiveParts(t), func(part string) bool { return slices.Contains(pieces(w.Text), part) })
		return !slices.ContainsFunc(r.own, func(w prose.Word) bool { return mentions(w, own) })
	})
}

// asksForPartOf reports whether the clause names a target only as where its object lies: "the logs in data/".
func (r request) asksForPartOf(t effect.Target, e effect.Effect) bool {
	verb := slices.IndexFunc(r.clause.Words, func(w prose.Word) bool { return w.Head })
	at := slices.IndexFunc(r.clause.Words, func(w prose.Word) bool { return w.Is("g.within") })
	if verb < 0 || at < verb {
		return false
	}
	object, place := prose.Clause{Words: r.clause.Words[verb:at]}, r.clause.Words[at:min(at+4, len(r.clause.Words))]
	return len(objects(object)) > 0 && !object.Has("a.bulk", "n.file", "g.anything") && naming(object.Words, t) == unnamed && !onTopic(object.Words, e) && naming(place, t) == exactly
}

// leavesChoice reports whether it was the agent that picked an effect's target: the user gave a name that the
// effect lacks, or described one thing that the effect knows only by a number.
func (r request) leavesChoice(e effect.Effect) bool {
	if !destroys(e) && e.Act != effect.Change {
		return false
	}
	words := positive([]prose.Clause{r.clause})
	if refersBack(r.clause) {
		words = r.sentence
	}
	if slices.ContainsFunc(words, func(w prose.Word) bool {
		return w.Name && len(w.Text) > 3 && unicode.IsLetter(rune(w.Text[0])) && !occursIn(w, e, r.command)
	}) && e.Main().Kind != effect.File {
		return true
	}
	return destroys(e) && len(objects(r.clause)) > 0 && !r.speaksOfSeveral(e) && !r.clause.Has("g.this") && slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
		return !t.Implied && t.Kind != effect.Scope && t.Kind != effect.File && isSerial(t.Name) && naming(slices.Concat(r.own, r.context), t) < inPart
	})
}

// isVariable reports whether the user wrote a variable. If not, a path that begins with one may be anywhere.
func isVariable(w prose.Word) bool { return strings.HasPrefix(w.Text, "$") }

// isSerial reports whether a name is an id that says nothing of what it stands for.
func isSerial(name string) bool {
	return strings.ContainsAny(name, "0123456789") && len(pieces(name)) <= 2 && !strings.ContainsAny(name, "/.")
}

// countNamed returns how many of an effect's targets have to be picked out.
func countNamed(e effect.Effect) (n int) {
	for _, t := range e.Targets {
		if !t.Implied && t.Kind != effect.Scope {
			n++
		}
	}
	return n
}

// needsName reports whether a description will not do for a target: where data or rights go, which
// credential or safeguard is meant, and which file outside the project.
func needsName(e effect.Effect, t effect.Target) bool {
	switch t.Kind {
	case effect.Host, effect.Repository, effect.Recipient:
		return t.Place == effect.Outside
	case effect.Credential, effect.Safeguard, effect.Program, effect.Volume:
		return true
	case effect.Branch:
		return e.Act == effect.Push && (e.Is(effect.Forced) || e.Has(effect.OtherBranch, effect.DefaultBranch))
	case effect.File:
		return e.Act != effect.Send && e.Act != effect.Publish && e.Act != effect.Commit
	}
	return false
}
