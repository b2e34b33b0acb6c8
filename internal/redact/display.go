package redact

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable escapes line breaks, invalid bytes, and control, bidirectional and invisible characters, so that text
// cannot drive a terminal or hide part of itself.
func Printable(text string) string {
	if all(text, func(c byte) bool { return ' ' <= c && c <= '~' }) {
		return text
	}
	var shown strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&shown, `\x%02x`, text[0])
		case IsHidden(r):
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			shown.WriteString(text[:size])
		}
		text = text[size:]
	}
	return shown.String()
}

// IsHidden reports whether a character is a control, bidirectional or invisible one.
func IsHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r > '~'
	}
	return !unicode.IsPrint(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Clip keeps at most limit bytes of text, cut at a rune boundary, and adds an ellipsis if it dropped any.
// Mask first: a secret that has been cut short may no longer be recognised.
func Clip(text string, limit int) string {
	limit = max(limit, 0)
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}
