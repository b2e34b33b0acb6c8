package consent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gardefou/gardefou/internal/effect"
)

// isForeign reports whether words are in a language that is not read.
func (ws words) isForeign() bool {
	return ws.has(foreignWord, foreignNegation) || slices.ContainsFunc(ws, func(w word) bool {
		return !w.span && strings.ContainsFunc(w.text, func(r rune) bool {
			return r > unicode.MaxASCII && unicode.IsLetter(r) && (!unicode.Is(unicode.Latin, r) || !isPath(w.text))
		})
	})
}

// foreignLimits takes a negation and a word for an act, in a language that is not read, for a possible limit.
func foreignLimits(s sentence) (limits []Limit) {
	said := phrased(s.words)
	if !said.isForeign() || !said.has(foreignNegation) && !said.holdsStem(foreignNegation, false) {
		return nil
	}
	paths := slices.DeleteFunc(said.texts(), func(name string) bool {
		return !isPath(name) && !has(name, place, of(aggravation, effect.Forced))
	})
	for _, act := range [...]effect.Act{effect.Push, effect.Commit, effect.Deploy, effect.Install, effect.Delete, effect.Write} {
		if said.holdsStem(of(foreign, act), true) && (act != effect.Write || len(paths) > 0 || said.holdsStem(foreignNothing, true)) {
			limits = append(limits, Limit{Verb: string(act), Acts: []string{string(act)}, Names: paths, Stated: has(string(act), outwardVerb)})
		}
	}
	for _, w := range said { // developers borrow these in every language
		if act := meaning(w.text, borrowed); act != "" {
			limits = append(limits, Limit{Verb: act, Acts: []string{act, ":" + act}})
		}
	}
	return limits
}

// holdsStem finds an entry within a word of a script that has no spaces, or, if asked, at the start of any word.
func (ws words) holdsStem(c class, prefixes bool) bool {
	for entry := range english().sections[c] {
		unspaced := entry[0] >= 0xe3
		if slices.ContainsFunc(ws, func(w word) bool {
			return (unspaced || prefixes && w.text != "" && w.text[len(w.text)-1] >= 0x80) && strings.Contains(w.text, entry) ||
				prefixes && strings.HasPrefix(w.text, entry)
		}) {
			return true
		}
	}
	return false
}
