package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sense is one meaning of a word, as named in the word lists.
type Sense string

// IsVerb reports whether the sense is an act.
func (s Sense) IsVerb() bool { return s[0] == 'v' }

// IsNoun reports whether the sense is a kind of thing.
func (s Sense) IsNoun() bool { return s[0] == 'n' }

// IsEnvironment reports whether the sense is a stage such as production.
func (s Sense) IsEnvironment() bool { return s[0] == 'e' }

// IsWay reports whether the sense is one way of changing a thing, such as closing or renaming it.
func (s Sense) IsWay() bool { return s[0] == 'w' }

// Word is a word, or a fixed phrase, with its possible senses.
type Word struct {
	Text   string // in lower case, without accents
	Senses []Sense
	Name   bool // it looks like an identifier: a path, a host, a number
	Bent   bool // an inflected verb
	// Head marks the verbs that the clause's mood applies to.
	Head bool
	// Excepted marks what follows "except" or "not".
	Excepted bool

	// Pause says that punctuation stands before it.
	Pause bool
}

// Is reports whether the word has any of the senses.
func (w Word) Is(senses ...Sense) bool {
	return slices.ContainsFunc(w.Senses, func(s Sense) bool { return slices.Contains(senses, s) })
}

// IsVerb reports whether the word can be a known verb.
func (w Word) IsVerb() bool { return slices.ContainsFunc(w.Senses, Sense.IsVerb) }

// IsGrammar reports whether the word only holds the sentence together.
func (w Word) IsGrammar() bool {
	return slices.ContainsFunc(w.Senses, func(s Sense) bool { return s[0] == 'g' })
}

// split cuts a sentence into words, keeping identifiers whole.
func split(sentence string) (words []Word) {
	pause := false
	add := func(text string) {
		ends := strings.HasSuffix(text, ":")
		text = strings.TrimRight(strings.TrimLeft(text, "'’:"), ".:'’!?")
		if strings.HasPrefix(text, "**") || strings.HasSuffix(text, "**") && !strings.Contains(text, "/") {
			text = strings.Trim(text, "*:")
		}
		if strings.Trim(text, "-*#>=") == "" && text != "*" || text == "*" && len(words) == 0 {
			pause = true
			return
		}
		text = strings.TrimPrefix(Fold(text), "./")
		if text == "+" || text == "&" || text == "&&" || text == "n" {
			text = "and"
		}
		name := strings.ContainsAny(text, "0123456789_/.:@#*=~$-") && text != "w/" && text != "e.g" && text != "i.e"
		words = append(words, Word{Text: text, Name: name, Pause: pause})
		pause = ends
	}
	start, ideographic := -1, false
	for i, r := range sentence + " " {
		breaks := strings.ContainsRune(",;()—–…，、；：（）", r)
		apart := breaks || unicode.IsSpace(r) || strings.ContainsRune("\"`“”„«»[]|¿¡「」。？！", r)
		if start >= 0 && (apart || isIdeographic(r) != ideographic) {
			add(sentence[start:i])
			start = -1
		}
		if pause = pause || breaks; !apart && start < 0 {
			start, ideographic = i, isIdeographic(r)
		}
	}
	return words
}

// lookUp gives each word its senses, and joins fixed phrases into one word.
func lookUp(words []Word, language string) []Word {
	own := lexiconOf(language)
	if language == "zh" || language == "ja" {
		words = segment(words, own)
	}
	for i := range words {
		w := &words[i]
		lookUpEnglish(w)
		if language != "en" {
			// Developers borrow English verbs and nouns, but not its grammar.
			w.Senses = slices.DeleteFunc(slices.Clone(w.Senses), func(s Sense) bool { return s[0] == 'g' || len(w.Text) < 4 && s.IsVerb() })
			if native := own.lookup(w.Text); slices.Contains(native, "g.marker") {
				w.Senses = native
			} else {
				w.Senses = append(w.Senses, native...)
			}
			if slices.ContainsFunc(w.Senses, Sense.IsVerb) && language == "es" && (strings.HasSuffix(w.Text, "lo") || strings.HasSuffix(w.Text, "la")) {
				w.Senses = append(w.Senses, "g.it") // the pronoun is joined to the verb
			}
			if elided, rest, ok := strings.Cut(w.Text, "'"); ok {
				w.Senses = slices.Concat(w.Senses, own.lookup(elided+"'"), own.lookup(rest))
			}
		}
		if len(w.Senses) > 0 && !strings.ContainsAny(w.Text, "0123456789_.:") {
			w.Name = false
		}
	}
	joined := words[:0]
	for i := 0; i < len(words); i++ {
		w, length := own.match(words[i:])
		joined = append(joined, w)
		i += length
	}
	return joined
}

// match applies the phrases that start at the first word. The longest fixed phrase replaces the senses of
// its words, and a gapped one adds its own.
func (l *lexicon) match(words []Word) (w Word, length int) {
	w = words[0]
	follows := func(at int, rest []string) bool {
		return at+len(rest) <= len(words) && slices.EqualFunc(words[at:at+len(rest)], rest, func(w Word, text string) bool { return w.Text == text && !w.Pause })
	}
	for _, p := range l.phrases[words[0].Text] {
		if p.gapped || len(p.rest) < length || !follows(1, p.rest) {
			continue
		}
		if len(p.rest) > length {
			length, w.Senses, w.Bent, w.Text = len(p.rest), nil, false, words[0].Text+" "+strings.Join(p.rest, " ")
		}
		w.Senses = append(w.Senses, p.sense)
	}
	for _, base := range append(bases(words[0].Text), words[0].Text) {
		for _, p := range l.phrases[base] {
			for at := 1; p.gapped && at < min(len(words), 8) && !words[at].Pause; at++ {
				if follows(at, p.rest) {
					w.Bent = w.Bent || base != words[0].Text
					w.Senses = append(slices.Clip(w.Senses), p.sense)
					break
				}
			}
		}
	}
	return w, length
}

// segment cuts runs of ideographs at the longest listed words.
func segment(words []Word, l *lexicon) (cut []Word) {
	const longest = 8 * 3 // bytes
	for _, w := range words {
		if first, _ := utf8.DecodeRuneInString(w.Text); !isIdeographic(first) {
			cut = append(cut, w)
			continue
		}
		for text, pause := w.Text, w.Pause; text != ""; {
			_, size := utf8.DecodeRuneInString(text)
			for end := min(len(text), longest); end > 0; end-- {
				if l.words[text[:end]] != nil {
					cut, size, pause = append(cut, Word{Text: text[:end], Pause: pause}), end, false
					break
				}
			}
			text = text[size:]
		}
	}
	return cut
}
