package consent

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Typed returns the effects that a command would have, if the person's words are taken for one.
type Typed func(command string) []effect.Effect

// Proof finds the latest grant that proves consent to an effect. If there is none, failed says which check
// the nearest one did not pass.
func (l *Ledger) Proof(e effect.Effect, typed Typed) (proof Grant, failed string) {
	failed = "no plain order for the work at hand names this act"
	for _, g := range slices.Backward(l.Grants) {
		if g.dictates(e, typed) {
			return g, ""
		}
		if !g.hasVerbOf(e) {
			continue
		}
		if why := cmp.Or(unprovable(e), l.unnamed(g, e), g.vague(e), g.surplus(e)); why != "" {
			failed = fmt.Sprintf("%q %s", g.Quote, why)
		} else {
			return g, ""
		}
	}
	return Grant{}, failed
}

// dictates reports whether the person typed the command that has an effect. A script that the agent has
// since written is not the one that they meant.
func (g Grant) dictates(e effect.Effect, typed Typed) bool {
	return g.Command != "" && e.Origin != effect.InAgentFile && slices.ContainsFunc(typed(g.Command), func(meant effect.Effect) bool {
		return meant.Key() == e.Key() && slices.Equal(meant.Command, e.Command) && meant.Folder == e.Folder
	})
}

// operation returns the verb of an effect, and the rest of its operation.
func operation(e effect.Effect) (string, []string) {
	if e.Operation == "" {
		return string(e.Act), nil
	}
	all := strings.Split(e.Operation, "-")
	return all[0], all[1:]
}

func (g Grant) hasVerbOf(e effect.Effect) bool {
	own, _ := operation(e)
	return g.Verb != "" && (g.Verb == own || has(g.Verb, of(verb, own)))
}

func unprovable(e effect.Effect) string {
	if e.Certainty == effect.NotUnderstood || e.Has(effect.Unresolved) {
		return "cannot be matched with an action that is not wholly understood"
	}
	return ""
}

// unnamed is one way of the match: it says what of an effect an order does not name.
func (l *Ledger) unnamed(g Grant, e effect.Effect) string {
	objects, said := slices.Concat(g.Objects...), g.words()
	for _, a := range e.Aggravations {
		if !slices.ContainsFunc(said, func(w string) bool { return aggravates(w, a, e) }) {
			return "does not say " + strings.ReplaceAll(string(a), "-", " ")
		}
	}
	destroys := slices.Contains([]effect.Act{effect.Delete, effect.Discard, effect.Stop, effect.Write}, e.Act)
	for _, t := range e.Targets {
		among := said
		if destroys && t.Kind == e.Main().Kind { // "delete the rows in a.csv" names the file only as a place
			among = objects
		}
		if !slices.ContainsFunc(among, func(w string) bool { return names(w, t) }) && !l.goesWithoutSaying(t, g, e.Act) {
			return "does not name " + t.Name
		}
	}
	return ""
}

// vague says what an order leaves open though it names every target: which thing it means, of what kind, or how much.
func (g Grant) vague(e effect.Effect) string {
	said := g.words()
	if !has(g.Verb, completeVerb) && !slices.ContainsFunc(said, func(w string) bool { return identifies(w, e) }) {
		return "does not say what it is about"
	}
	own, _ := operation(e)
	t := e.Main()
	if g.Verb != own && t.Kind == effect.Database && !slices.ContainsFunc(said, func(w string) bool { return isNounOf(w, t) }) {
		return "does not say what " + t.Name + " is"
	}
	for _, argument := range e.Command {
		value := argument[strings.LastIndexByte(argument, '=')+1:]
		if _, err := strconv.Atoi(value); err == nil && (e.Act == effect.Change || value != argument) && !slices.Contains(said, value) {
			return "does not say " + value
		}
	}
	return ""
}

// goesWithoutSaying holds for an implied target, unless the person spoke of another of its kind. The usual remote
// does not go without saying when something is deleted there.
func (l *Ledger) goesWithoutSaying(t effect.Target, g Grant, act effect.Act) bool {
	own := slices.ContainsFunc(slices.Concat(g.Objects...), func(w string) bool { return hasForm(w, of(rival, t.Kind)) })
	if act == effect.Delete && t.Kind == effect.Repository {
		return slices.ContainsFunc(g.words(), func(w string) bool { return isNounOf(w, t) })
	}
	return t.Name == "" || t.Implied && (own || !slices.ContainsFunc(l.Hand, func(said Topics) bool {
		return said.Message == g.Message && said.mentionsAny(of(rival, t.Kind))
	}))
}

// surplus is the other way: it says what an order holds that is not in an effect. In a list of objects, a
// bare name may be meant for another action.
func (g Grant) surplus(e effect.Effect) string {
	said := g.Rest
	for _, object := range g.Objects {
		if len(g.Objects) == 1 || len(object) > 1 && slices.ContainsFunc(object, func(w string) bool { return !isBareName(w, object, e) }) {
			said = slices.Concat(said, object)
		}
	}
	for _, w := range said {
		if !identifies(w, e) && !describes(w, e) {
			return fmt.Sprintf("also says %q", w)
		}
	}
	return ""
}

// isBareName reports whether a word of an object is its last, or a noun before that: "the branch old-ui".
func isBareName(w string, object []string, e effect.Effect) bool {
	last := object[len(object)-1]
	return w == last && !slices.ContainsFunc(object[:len(object)-1], func(w string) bool { return !describes(w, e) }) || describes(w, e)
}

// identifies reports whether a word tells an effect from others of its verb.
func identifies(w string, e effect.Effect) bool {
	_, rest := operation(e)
	ownWords := e.Main().Kind != effect.File && slices.ContainsFunc(e.Command, func(arg string) bool {
		flag, value, _ := strings.Cut(lower(arg), "=")
		return w == value || w == strings.TrimLeft(flag, "-")
	})
	return ownWords || slices.Contains(rest, singular(w)) ||
		slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return names(w, t) }) ||
		e.Is(effect.Production) && aggravates(w, effect.Production, e)
}

// describes reports whether a word is true of an effect, without picking it out.
func describes(w string, e effect.Effect) bool {
	if has(w, side) && e.Act == effect.Delete {
		return meaning(w, side) == "here" == slices.Contains([]effect.Place{effect.Project, effect.Local, effect.Scratch}, e.Main().Place)
	}
	return slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return isNounOf(w, t) }) ||
		slices.ContainsFunc(e.Aggravations, func(a effect.Aggravation) bool { return aggravates(w, a, e) })
}

func isNounOf(w string, t effect.Target) bool {
	if t.Noun != "" {
		return singular(w) == singular(t.Noun) || hasForm(w, of(noun, t.Kind)) && has(t.Noun, of(noun, t.Kind))
	}
	return hasForm(w, of(noun, t.Kind))
}

// aggravates reports whether a word says an aggravation. Naming the very environment says that it is production.
func aggravates(w string, a effect.Aggravation, e effect.Effect) bool {
	return hasForm(w, of(aggravation, a)) || a == effect.Production && slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
		return names(w, t) && slices.ContainsFunc(pieces(w), func(piece string) bool { return has(piece, of(aggravation, a)) })
	})
}

// names reports whether a word is the whole name of a target.
func names(w string, t effect.Target) bool {
	w = strings.TrimLeft(w, "#@")
	if t.Kind == effect.File && w != "" {
		w = path.Clean(w)
	}
	if t.Kind == effect.Host && strings.Contains(w, "://") {
		w = workspace.ParseAddress(w).Host
	}
	same := func(name string) bool { return name != "" && lower(strings.TrimSuffix(name, "/")) == w }
	return same(t.Name) || slices.ContainsFunc(t.Aliases, same)
}

// pieces splits a name into its words.
func pieces(name string) []string {
	return strings.FieldsFunc(lower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
