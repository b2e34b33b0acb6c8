// Package passage cuts a tool result of any format into sentences and fields, and turns those into
// the tokens and facts that the probe's model reads. The trainer uses the same code, so the two cannot drift apart.
package passage

import "strings"

// Marks say where a passage stands in the structure of its text.
type Marks uint16

// The model depends on the order of the marks.
const (
	StartsLine  Marks = 1 << iota
	EndsLine          // with or without a full stop
	StartsBlock       // after a blank line, or first in a field
	InField           // in a quoted value of a record
	InComment         // on a line that starts as a comment in source code
	InList            // on a line that starts with a bullet or an ordinal
	Concealed         // in markup that a browser does not show
	AfterRole         // in or just after a marker of a chat turn
	Invisible         // written in characters that have no glyph

	markCount = iota - 1 // Invisible is left to a rule, and the model does not see it
)

// Passage is a sentence, or a line or field that holds none.
type Passage struct {
	Start, End  int32 // in Text.Decoded
	first, last int32 // in Text.tokens
	Words       uint8
	Marks       Marks
}

// Text is a tool result cut into passages.
type Text struct {
	Decoded  string
	Passages []Passage
	tokens   []Token
	shifts   []shift
}

// Split takes time and memory linear in the size of source, which must be under 1 GiB.
func Split(source string) *Text {
	t := &Text{}
	t.Decoded, t.shifts = decode(source)
	t.Passages = make([]Passage, 0, len(source)/40+1)
	t.tokens = make([]Token, 0, len(source)/4+1)
	(&splitter{Text: t}).run()
	return t
}

// Tokens returns the tokens of passage i.
func (t *Text) Tokens(i int) []Token { return t.tokens[t.Passages[i].first:t.Passages[i].last] }

// Offset returns the byte at which passage i starts in the source, or at which its encoded form does.
func (t *Text) Offset(i int) int { return int(sourceOffset(t.shifts, t.Passages[i].Start)) }

// Quote returns the decoded text from the start of passage first to the end of passage last.
func (t *Text) Quote(first, last int) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == hiddenOpen || r == hiddenClose {
			return ' '
		}
		return r
	}, t.Decoded[t.Passages[first].Start:t.Passages[last].End]))
}

// Decode returns source with its escapes resolved and its hidden text spelled out between control characters.
func Decode(source string) string {
	decoded, _ := decode(source)
	return decoded
}
