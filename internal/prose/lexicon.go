package prose

import (
	"embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

//go:embed words/*.txt
var wordLists embed.FS

// lexicon is one language's word list.
type lexicon struct {
	words   map[string][]Sense
	stems   map[string][]Sense
	phrases map[string][]phrase // by first word
}

type phrase struct {
	rest   []string
	gapped bool
	sense  Sense
}

var lexicons sync.Map // language to *lexicon

func lexiconOf(language string) *lexicon {
	if loaded, ok := lexicons.Load(language); ok {
		return loaded.(*lexicon)
	}
	text, _ := wordLists.ReadFile("words/" + language + ".txt")
	l := &lexicon{words: make(map[string][]Sense, len(text)/8), stems: map[string][]Sense{}, phrases: map[string][]phrase{}}
	for line := range strings.Lines(string(text)) {
		name, entries, ok := strings.Cut(line, ": ")
		if !ok || line[0] == '#' {
			continue
		}
		only := []Sense{Sense(name)} // shared by the words that have no other sense
		for entry := range strings.FieldsSeq(entries) {
			l.add(entry, only)
		}
	}
	lexicons.Store(language, l)
	return l
}

func (l *lexicon) add(entry string, only []Sense) {
	table := l.words
	if first, rest, gapped := strings.Cut(entry, ".."); gapped {
		l.phrases[first] = append(l.phrases[first], phrase{strings.Split(rest, "_"), true, only[0]})
		return
	} else if first, rest, joined := strings.Cut(entry, "_"); joined {
		l.phrases[first] = append(l.phrases[first], phrase{strings.Split(rest, "_"), false, only[0]})
		return
	} else if stem, ok := strings.CutSuffix(entry, "*"); ok {
		table, entry = l.stems, stem
	}
	if known := table[entry]; known != nil {
		only = append(slices.Clip(known), only[0])
	}
	table[entry] = only
}

func (l *lexicon) lookup(text string) []Sense {
	senses := l.words[text]
	for end := 3; end <= len(text) && len(l.stems) > 0; end++ {
		senses = append(slices.Clip(senses), l.stems[text[:end]]...)
	}
	return senses
}

// Senses returns what an English word can mean, in any inflection.
func Senses(word string) []Sense {
	w := Word{Text: Fold(word)}
	lookUpEnglish(&w)
	return w.Senses
}

func lookUpEnglish(w *Word) {
	english := lexiconOf("en")
	w.Senses = english.words[w.Text]
	w.Bent = !w.IsVerb()
	for _, base := range bases(w.Text) {
		for _, sense := range english.words[base] {
			if sense.IsNoun() || w.Bent && sense.IsVerb() {
				w.Senses = append(slices.Clip(w.Senses), sense)
			}
		}
	}
	w.Bent = w.Bent && w.IsVerb()
}

// bases returns what an English word may be an inflection of.
func bases(word string) (forms []string) {
	for _, suffix := range [...]string{"s", "es", "ies", "'s", "ed", "ied", "ing", "ion", "ment"} {
		base, ok := strings.CutSuffix(word, suffix)
		n := len(base)
		switch {
		case !ok || n < 2:
		case suffix == "ies" || suffix == "ied":
			forms = append(forms, base+"y")
		case suffix == "ed" || suffix == "ing" || suffix == "ion":
			if forms = append(forms, base, base+"e"); base[n-1] == base[n-2] {
				forms = append(forms, base[:n-1])
			}
		default:
			forms = append(forms, base)
		}
	}
	return forms
}

// Alike reports whether two words are the same but for inflection.
func Alike(a, b string) bool {
	if a == b || len(a) < 2 || len(b) < 2 || a[:2] != b[:2] {
		return a == b
	}
	forms := append(bases(b), b)
	return slices.Contains(forms, a) || slices.ContainsFunc(bases(a), func(base string) bool { return len(base) > 2 && slices.Contains(forms, base) })
}

// languageOf guesses a sentence's language by its script, or by its commonest words.
func languageOf(sentence string, words []Word, previous string) string {
	if strings.ContainsFunc(sentence, func(r rune) bool { return r > 0x2E80 && unicode.In(r, unicode.Hiragana, unicode.Katakana) }) {
		return "ja"
	}
	if strings.ContainsFunc(sentence, isIdeographic) {
		return "zh"
	}
	english := 0
	for _, w := range words {
		if len(w.Text) > 2 && slices.ContainsFunc(lexiconOf("en").words[w.Text], func(s Sense) bool { return s[0] == 'g' }) {
			english++
		}
	}
	best, most := "en", english
	if english == 0 && previous != "zh" && previous != "ja" {
		best = previous
	}
	if 4*english > len(words) {
		return "en"
	}
	for _, language := range [...]string{"fr", "es", "de", "pt"} {
		count := 0
		for _, w := range words {
			senses := lexiconOf(language).lookup(w.Text)
			if slices.Contains(senses, "g.marker") && (w.Text != "no" || len(words) > 2 && words[0].Text != "no") {
				count += 2
			} else if len(senses) > 0 && lexiconOf("en").words[w.Text] == nil && len(bases(w.Text)) == 0 && !w.Name {
				count++
			}
		}
		if count > 2*english && count > most && (count > 2 || len(words) < 4 && words[0].Text != "no") {
			best, most = language, count
		}
	}
	return best
}

func isIdeographic(r rune) bool {
	return r > 0x2E80 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}

// Fold lowers a word and drops its accents, as in Word.Text. A name must go through it to be compared with one.
func Fold(word string) string {
	const accented, plain = "àáâãäçèéêëìíîïñòóôõöùúûü’", "aaaaaceeeeiiiinooooouuuu'"
	return strings.Map(func(r rune) rune {
		if r = unicode.ToLower(r); r > 127 {
			if i := slices.Index([]rune(accented), r); i >= 0 {
				return rune(plain[i])
			}
		}
		return r
	}, strings.ReplaceAll(norm.NFC.String(word), "ß", "ss"))
}
