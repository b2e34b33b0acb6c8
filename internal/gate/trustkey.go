package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
)

// operationMark stands in every key that the trust list is given now. The keys of the first release lack it.
const operationMark = " by:"

func trustKey(e effect.Effect) string { return e.ActKey() + operationMark + e.Operation }

// trusts reports whether any of the notes makes an effect routine.
func trusts(notes []history.Note, e effect.Effect) bool {
	return slices.ContainsFunc(notes, func(note history.Note) bool {
		if note.Kind != history.TrustedEffect {
			return false
		}
		return slices.Contains(keysOf(e), strings.TrimSuffix(note.Name, operationMark)) ||
			!strings.Contains(note.Name, operationMark) && fitsFirstKey(note.Name, e)
	})
}

// fitsFirstKey reports whether a key of the first release stands for an effect. That release named targets otherwise, often
// after the command, so the two are compared by their words, both ways: the key says nothing that the effect or its command
// does not, and it holds every aggravation and all that the command names.
func fitsFirstKey(key string, e effect.Effect) bool {
	act, rest, _ := strings.Cut(key, " ")
	onFiles := slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return t.Kind == effect.File })
	if act != string(e.Act) || strings.Contains(" "+rest, " file:") != onFiles {
		return false
	}
	stored, typed := keyWords(rest), strings.Fields(strings.Join(slices.Concat(e.Command, e.Via), " "))
	known := slices.Concat(typed, strings.Split(e.Operation, "-"))
	for _, a := range e.Aggravations {
		if known = append(known, string(a)); !slices.Contains(stored, string(a)) {
			return false
		}
	}
	for _, t := range e.Targets {
		for word := range strings.FieldsSeq(t.Name) {
			if known = append(known, word); !namedIn(stored, word, t) && mustBeNamed(e, t, namedIn(typed, word, t)) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(stored, func(word string) bool { return !slices.Contains(known, word) })
}

// keyWords returns the words of a key's parts, less the kinds of its targets.
func keyWords(parts string) (words []string) {
	for word := range strings.FieldsSeq(parts) {
		kind, name, found := strings.Cut(word, ":")
		if found && strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz") == "" && !strings.HasPrefix(name, "//") {
			word = name
		}
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// namedIn reports whether a word of a target's name is among some, alone, as a flag's value or, as in "deployment/api", after its noun.
func namedIn(words []string, word string, t effect.Target) bool {
	return slices.ContainsFunc(words, func(other string) bool {
		return other == word || strings.HasSuffix(other, "="+word) || t.Kind == effect.Resource && t.Noun != "" && path.Base(other) == word
	})
}

// mustBeNamed tells a target that was chosen from one that only the catalog's wording, or the context in force, gives.
func mustBeNamed(e effect.Effect, t effect.Target, typed bool) bool {
	switch t.Kind {
	case effect.File, effect.Branch, effect.Tag, effect.Host, effect.Recipient:
		return true
	case effect.Program:
		return e.Act == effect.Unknown || len(e.Targets) == 1
	case effect.Scope, effect.Repository:
		return !t.Implied || t.Kind == effect.Repository && e.Act == effect.Push
	}
	phrase := strings.Contains(t.Name, " ") && e.Origin == effect.InCall
	return !t.Implied && (typed || !phrase)
}
