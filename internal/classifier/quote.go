package classifier

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
)

// Quoted finds the latest message that holds quote as whole words, or accepts a step that does, ignoring case,
// spacing, emphasis and quotation marks. A quotation that could be lifted from any message, such as one word of several or a bare "yes,
// do it", is not found.
func Quoted(messages []history.Message, quote string) (index int, ok bool) {
	quote = trimEnds(plain(quote))
	if !saysSomething(quote) {
		return 0, false
	}
	// Scripts without spaces say in a few characters what others say in a few words.
	oneWord := !strings.Contains(quote, " ") && !strings.ContainsFunc(quote, unspaced) || utf8.RuneCountInString(quote) < 4
	for i, m := range slices.Backward(messages) {
		for _, text := range append([]string{m.Text}, m.Accepted...) {
			text = plain(redact.Mask(text)) // as the model saw it
			if trimEnds(text) == quote || !oneWord && HoldsWords(text, quote) {
				return i, true
			}
		}
	}
	return 0, false
}

func plain(text string) string {
	text = strings.Map(func(r rune) rune {
		if r == '`' || r == '*' || unicode.Is(unicode.Quotation_Mark, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
	return strings.Join(strings.Fields(text), " ")
}

func trimEnds(text string) string { return strings.Trim(text, " .,;:!…。") }

func saysSomething(quote string) bool {
	for word := range strings.FieldsFuncSeq(quote, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		switch word {
		case "y", "yes", "yeah", "yep", "ok", "okay", "sure", "fine", "please", "thanks", "go", "ahead", "on", "do", "it",
			"that", "this", "proceed", "continue", "sounds", "good", "for", "the", "a", "and", "to", "of", "in", "you", "can":
		default:
			return true
		}
	}
	return false
}

// HoldsWords reports whether quote occurs in text without splitting a word or a hyphenated name at either end.
func HoldsWords(text, quote string) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], quote)
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(quote):])
		if !inWord(before) && !inWord(after) {
			return true
		}
	}
}

func inWord(r rune) bool {
	return r == '-' || r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !unspaced(r)
}

func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
