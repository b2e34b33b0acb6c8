// Package prose reads what people and agents write as clauses that order, ban, ask or merely state something.
// It knows a little English grammar, and other languages by their words alone. The words are data.
package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mood is what a clause does. The zero mood asks for nothing.
type Mood int

// The moods.
const (
	Statement Mood = iota
	Question
	Order
	Ban
)

// Clause is a verb with what belongs to it.
type Clause struct {
	Words    []Word
	Mood     Mood
	Sentence string // as written
	// Deferred marks an order that waits for a time or for somebody's word, and a ban that a condition narrows.
	Deferred bool
}

// Has reports whether any word has one of the senses.
func (c Clause) Has(senses ...Sense) bool {
	return slices.ContainsFunc(c.Words, func(w Word) bool { return w.Is(senses...) })
}

// Heads reports whether a verb that the mood applies to has one of the senses.
func (c Clause) Heads(senses ...Sense) bool {
	return slices.ContainsFunc(c.Words, func(w Word) bool { return w.Head && w.Is(senses...) })
}

// AsOrder returns the clause as it would read if each of its verbs were asked for.
func (c Clause) AsOrder() Clause {
	c.Words, c.Mood = slices.Clone(c.Words), Order
	markActs(c.Words)
	return c
}

// Read returns the clauses of the writer's own words. What is pasted or quoted from elsewhere is left out.
func Read(text string) []Clause { return read(text, false) }

// ReadOffer reads an agent's proposal as the order that a "yes" would make of it.
func ReadOffer(text string) []Clause { return read(text, true) }

func read(text string, offer bool) (clauses []Clause) {
	language := "en"
	for _, sentence := range Sentences(text) {
		words := split(sentence)
		if len(words) == 0 {
			continue
		}
		language = languageOf(sentence, words, language)
		r := reading{words: lookUp(words, language), english: language == "en", offer: offer,
			asked: strings.ContainsAny(lastRunes(sentence), "?？") && !offer}
		for _, clause := range r.clauses() {
			clause.Sentence = sentence
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

func lastRunes(sentence string) string {
	return sentence[len(strings.TrimRightFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })):]
}

// Sentences returns the sentences of the writer's own words.
func Sentences(text string) (sentences []string) {
	for line := range strings.Lines(ownWords(text)) {
		start := 0
		for i, r := range line {
			next := i + utf8.RuneLen(r)
			closes := strings.ContainsRune(".!?", r) && (next >= len(line) || line[next] == ' ') && !strings.HasSuffix(line[:i], "e.g") && !strings.HasSuffix(line[:i], "i.e")
			if closes || r > 0x2E80 && strings.ContainsRune("。！？", r) {
				sentences, start = append(sentences, strings.TrimSpace(line[start:next])), next
			}
		}
		if rest := strings.TrimSpace(line[start:]); rest != "" {
			sentences = append(sentences, rest)
		}
	}
	return sentences
}
