package consent

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
)

// LimitsOn returns the limits that an effect falls under, each with Literal set only if it is literal for this
// effect. An effect with no act stands for a bare command.
func (l *Ledger) LimitsOn(e effect.Effect) (found []Limit) {
	for _, limit := range l.Limits {
		applies, wholly := limit.fits(e)
		if applies && !l.asksFor(limit, e) {
			limit.Literal = limit.Literal && wholly && !l.spokeAgain(limit, e)
			found = append(found, limit)
		}
	}
	return found
}

// asksFor reports whether a later order needs an act that is limited to when the person asks: a pull request needs a push.
func (l *Ledger) asksFor(limit Limit, e effect.Effect) bool {
	return !limit.Literal && !limit.ByModel && len(limit.Names) == 0 && slices.ContainsFunc(l.Grants, func(g Grant) bool {
		return g.Message > limit.Message && slices.Contains(strings.Fields(meaning(cmp.Or(g.deed(), g.Verb), entails)), string(e.Act))
	})
}

// spokeAgain reports whether the person has since used the limit's verb or names, or agreed to something, in words
// that prove nothing. They may have lifted it.
func (l *Ledger) spokeAgain(limit Limit, e effect.Effect) bool {
	own, _ := operation(e)
	again := slices.Concat([]string{limit.Verb, own}, limit.Names)
	for word, act := range english().sections[deed] {
		if act == limit.Verb {
			again = append(again, word)
		}
	}
	return slices.ContainsFunc(l.Hand, func(t Topics) bool {
		return t.Message > limit.Message && t.Turn == l.Turn &&
			(t.Open || slices.Contains(t.Acts, e.Act) && has(limit.Verb, outwardVerb) || slices.ContainsFunc(again, t.mentions) ||
				t.mentionsTarget(e))
	})
}

func (l Limit) fits(e effect.Effect) (applies, wholly bool) {
	switch {
	case len(l.Command) > 0:
		return runs(e.Command, l.Command), true
	case l.ByModel:
		return l.fitsAsRead(e), false
	case e.Act == "" || !l.reaches(e):
		return false, false
	case l.Confines:
		inside := slices.ContainsFunc(l.Names, func(name string) bool { return bears(name, e) })
		return !inside && e.Main().Place != effect.Scratch && e.Main().Name != "", false
	}
	return l.fitsByNames(e)
}

func (l Limit) fitsByNames(e effect.Effect) (applies, wholly bool) {
	var telling, loose, unmatched int
	for _, name := range l.Names {
		switch {
		case bears(name, e):
			if telling++; e.Main().Kind == effect.File && !isAmong(name, e) {
				loose++
			}
		case describes(name, e) || has(l.Verb, outwardVerb) && has(name, of(noun, effect.Branch)):
		case isSpecific(name):
			return false, false
		default:
			unmatched++
		}
	}
	spoken := l.Source == history.Typed || l.Source == history.Answer
	return unmatched == 0 || spoken && (telling > 0 && e.Act != effect.Run || has(l.Verb, outwardVerb)), unmatched+loose == 0
}

// isSpecific reports whether a word narrows a limit for certain: a path, a branch, an environment or an aggravation.
func isSpecific(name string) bool {
	return isPath(name) || has(name, place) || hasForm(name, aggravation) && !has(name, of(aggravation, effect.Bulk))
}

func (l Limit) reaches(e effect.Effect) bool {
	if len(l.Names) == 0 && e.Main().Place == effect.Scratch {
		return false // the agent's own plans and temporary files
	}
	own, _ := operation(e)
	return slices.Contains(l.Acts, string(e.Act)) || slices.Contains(l.Acts, ":"+own)
}

func (l Limit) fitsAsRead(e effect.Effect) bool {
	if len(l.Acts) > 0 && e.Act != effect.Unknown && e.Act != effect.Unreadable && !l.reaches(e) {
		return false
	}
	return len(l.Names) == 0 && e.Act != "" || slices.ContainsFunc(l.Names, func(name string) bool {
		name = lower(name)
		return bears(name, e) || describes(name, e) || runs(e.Command, strings.Fields(name))
	})
}

// bears reports whether an effect has a name of a limit: as a target, a piece of one, a folder above one, its
// operation or its program. It is generous, where names is exact.
func bears(name string, e effect.Effect) bool {
	own := slices.Concat(pieces(e.Operation), e.Via)
	if e.Act == effect.Run || e.Act == effect.Unknown {
		own = slices.Concat(own, e.Command, strings.Fields(strings.Join(e.Via, " ")))
	}
	for _, t := range e.Targets {
		if t.Kind != effect.Repository && t.Kind != effect.Branch {
			own = slices.Concat(own, pieces(t.Name), pieces(t.Noun))
		}
	}
	return isAmong(name, e) || slices.ContainsFunc(own, func(piece string) bool { return singular(piece) == singular(name) })
}

// isAmong reports whether a name is a whole target of an effect, or a folder above one.
func isAmong(name string, e effect.Effect) bool {
	return slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
		return names(name, t) || t.Kind == effect.File && overlaps(name, lower(t.Name), e.Act)
	})
}

// overlaps reports whether a file lies in what a pattern names, at any depth, or is removed along with it.
func overlaps(pattern, file string, act effect.Act) bool {
	pattern = strings.Trim(path.Clean(strings.TrimPrefix(pattern, "@")), "/")
	if strings.HasPrefix(pattern, ".") && strings.HasSuffix(file, pattern) {
		return true // an ending
	}
	inside, _ := doublestar.Match("**/"+pattern+"/**", strings.TrimPrefix(file, "/"))
	return inside || act != effect.Read && act != effect.Write && strings.HasPrefix(pattern, file+"/")
}

// runs reports whether a command has the program and all the words of one that a limit names.
func runs(command, named []string) bool {
	if len(command) == 0 || len(named) == 0 || !strings.EqualFold(path.Base(command[0]), path.Base(named[0])) {
		return false
	}
	for _, w := range named[1:] {
		if !slices.ContainsFunc(command[1:], func(arg string) bool { return strings.EqualFold(arg, w) }) {
			return false
		}
	}
	return true
}
