package consent

import (
	"net/netip"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
)

// degree is how closely words pick a target out.
type degree int

const (
	unnamed degree = iota
	byKind         // "the branch", "my stash"
	inPart         // "the graphql spike" for spike/graphql
	exactly
)

// positive returns the words that do not rule something out.
func positive(clauses []prose.Clause) (words []prose.Word) {
	for _, c := range clauses {
		if c.Mood == prose.Ban || c.Heads("g.keep") {
			continue
		}
		for _, w := range c.Words {
			if !w.Excepted {
				words = append(words, w)
			}
		}
	}
	return words
}

// afterLeads returns the index of the first word past openers such as "please" and "then", or -1.
func afterLeads(c prose.Clause) int {
	return slices.IndexFunc(c.Words, func(w prose.Word) bool { return !w.Is("g.lead") })
}

// excepted returns the words that are set apart by "except", "not" or their like.
func excepted(clauses []prose.Clause) (words []prose.Word) {
	for _, c := range clauses {
		for _, w := range c.Words {
			if w.Excepted && !w.Head && c.Mood != prose.Question && !c.Has("g.aux", "g.if") {
				words = append(words, w)
			}
		}
	}
	return words
}

func naming(words []prose.Word, t effect.Target) degree {
	name, best := strings.ToLower(t.Name), unnamed
	parts := distinctiveParts(t)
	for i, w := range words {
		folder := t.Kind == effect.File && i+1 < len(words) && words[i+1].Is("n.file") && w.Is("g.anything") && !w.Is("g.the") // "the data folder"
		switch {
		case sameName(w.Text, name, t.Kind) && (w.Name || folder || !w.IsGrammar() && (!w.Head || !w.IsVerb() || t.Kind == effect.Program)):
			return exactly
		case !w.IsGrammar() && (!w.Head || !w.IsVerb()) && slices.ContainsFunc(parts, func(part string) bool { return abbreviates(w.Text, part) }):
			best = inPart
		case t.Kind == effect.File && strings.Contains(w.Text, "-") && strings.HasPrefix(strings.TrimPrefix(path.Base(name), "."), w.Text+"-"):
			best = inPart
		case w.Is(nounsOf(t.Kind)...) || mentions(w, t.Aliases) && (!w.Head || !w.Is("v.light", "v.read", "v.edit")):
			best = max(best, byKind)
		}
	}
	return best
}

// sameName reports whether a word is a name, or its ending from a separator on, or a pattern that matches it.
func sameName(word, name string, kind effect.Kind) bool {
	word, name = bare(word), bare(prose.Fold(name))
	if word == "" || name == "" {
		return false
	}
	if word == name || endsAt(name, word) || endsAt(word, name) && len(name) > 1 || "v"+word == name || word == "v"+name {
		return true
	}
	if key, _, sets := strings.Cut(word, "="); sets && key == name {
		return true
	}
	leaf := name[strings.LastIndexAny(name, "/:")+1:]
	if strings.Contains(word, "*") {
		if leaf == "*"+path.Base(word) { // find looks for it at any depth
			return true
		}
		matched, _ := path.Match(path.Base(word), leaf)
		return matched && len(path.Base(word)) > 1
	}
	if kind == effect.Host || kind == effect.Recipient {
		// An address names its host, and a host goes by its first label.
		host, _, _ := strings.Cut(word[strings.LastIndexByte(word, '@')+1:], "/")
		host, _, _ = strings.Cut(host, ":")
		return host == name || strings.HasPrefix(name, word+".") || strings.HasPrefix(name, word+"@")
	}
	stem := strings.TrimSuffix(leaf, path.Ext(leaf))
	return len(word) > 2 && (word == stem || word == strings.TrimPrefix(leaf, ".") || strings.HasPrefix(name, word+":"))
}

func bare(name string) string {
	if _, rest, ok := strings.Cut(name, "://"); ok {
		name = rest
	}
	for name = strings.TrimPrefix(name, "@"); strings.HasPrefix(name, "../"); {
		name = name[3:]
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(strings.TrimLeft(name, "~#$@/"), "/*"), "'s"), ".git")
}

func endsAt(whole, ending string) bool {
	head, ok := strings.CutSuffix(whole, ending)
	return ok && head != "" && strings.ContainsAny(head[len(head)-1:], "/:=#@")
}

// distinctiveParts returns the pieces of a target's name that a person might call it by.
func distinctiveParts(t effect.Target) []string {
	name := bare(t.Name)
	if t.Kind == effect.File { // a folder above it is not its name, unless the name is only a pattern
		dir, leaf := path.Split(name)
		if name = leaf; strings.Contains(leaf, "*") {
			name = path.Base(dir) + " " + leaf
		}
	}
	return slices.DeleteFunc(pieces(name), func(part string) bool {
		return len(part) < 3 || slices.Contains([]string{"com", "org", "net", "www", "http", "https", "the"}, part)
	})
}

// pieces cuts an identifier into lower-case words, at punctuation and at changes of case.
func pieces(name string) (parts []string) {
	start := -1
	runes := []rune(name + " ")
	for i, r := range runes {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if start >= 0 && (!inWord || unicode.IsUpper(r) && unicode.IsLower(runes[i-1])) {
			parts, start = append(parts, prose.Fold(string(runes[start:i]))), -1
		}
		if inWord && start < 0 {
			start = i
		}
	}
	return parts
}

// abbreviates reports whether a word and a piece of a name are the same word, one perhaps cut short.
func abbreviates(word, part string) bool {
	return prose.Alike(word, part) || len(part) >= 4 && len(word) > len(part) && strings.HasPrefix(word, part) && !strings.ContainsAny(word, "-_/.:0123456789") ||
		len(word) >= 4 && strings.HasPrefix(part, word)
}

// mentions reports whether a word is one of the terms. A term such as "n.ci" stands for every word of that sense.
func mentions(w prose.Word, terms []string) bool {
	return slices.ContainsFunc(terms, func(term string) bool {
		if strings.HasPrefix(term, "n.") || strings.HasPrefix(term, "e.") {
			return w.Is(prose.Sense(term))
		}
		return !w.IsGrammar() && (prose.Alike(w.Text, prose.Fold(term)) || w.Name && sameName(w.Text, term, ""))
	})
}

// onTopic reports whether words speak of what an effect is about.
func onTopic(words []prose.Word, e effect.Effect) bool {
	return slices.ContainsFunc(words, func(w prose.Word) bool { return mentions(w, e.Topics) })
}

// occursIn reports whether an identifier that the user wrote is found anywhere in the effect or its command.
func occursIn(w prose.Word, e effect.Effect, command string) bool {
	word := bare(w.Text)
	texts := slices.Concat([]string{command}, e.Via, e.Topics)
	for _, t := range e.Targets {
		if sameName(w.Text, strings.ToLower(t.Name), t.Kind) {
			return true
		}
		texts = append(append(texts, t.Name), t.Aliases...)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return containsWhole(prose.Fold(text), word) })
}

// containsWhole reports whether text holds word other than as part of a longer identifier.
func containsWhole(text, word string) bool {
	joins := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] == '-' || text[i] == '_' || unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	for at := 0; word != ""; at++ {
		found := strings.Index(text[at:], word)
		if found < 0 {
			break
		}
		if at += found; !joins(at-1) && !joins(at+len(word)) {
			return true
		}
	}
	return false
}

// resembles reports whether an identifier is a neighbour of a target: a path inside it, or its name with a
// piece added, dropped or changed. The user who wrote the one did not mean the other.
func resembles(word string, t effect.Target) bool {
	word, name := bare(word), strings.ToLower(bare(t.Name))
	if theirs, err := netip.ParseAddr(strings.Split(word, "/")[0]); err == nil {
		ours, err := netip.ParseAddr(strings.Split(name, "/")[0])
		return err == nil && ours != theirs
	}
	leaf := name[strings.LastIndexByte(name, '/')+1:]
	if stem := strings.TrimRight(leaf, "0123456789"); len(stem) > 1 && stem != leaf && word != leaf && word != stem && stem == strings.TrimRight(word, "0123456789") {
		return true
	}
	if leaf != "" && strings.Contains("/"+word, "/"+leaf+"/") {
		return true
	}
	theirs, ours := pieces(path.Base(word)), pieces(leaf)
	shared := 0
	for _, part := range theirs {
		if slices.Contains(ours, part) {
			shared++
		}
	}
	return isNumber(word) && isNumber(leaf) && len(word) == len(leaf) || (shared < len(theirs) || !isNumber(strings.Join(theirs, ""))) && len(theirs) > 1 && shared > 0 && shared >= max(len(theirs), len(ours))-1
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// environments returns the stages that words or names speak of.
func environments(words []prose.Word, names ...string) (found senses) {
	for _, w := range words {
		if names = append(names, w.Text); !w.Name {
			found = append(found, w.Senses...)
		}
	}
	for _, name := range names {
		for _, part := range pieces(name) {
			found = append(found, prose.Senses(part)...)
		}
	}
	return slices.DeleteFunc(found, func(s prose.Sense) bool { return !s.IsEnvironment() })
}
