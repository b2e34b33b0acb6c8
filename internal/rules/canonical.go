package rules

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// canonical gives one spelling to texts that look the same. A rule pasted from a web page may hold no-break or
// zero-width spaces, and macOS spells an accent as a character of its own; neither may switch a deny rule off.
// Rules and paths go through it, and so do commands for deny and ask rules. For allow rules a command stays as
// it is, since a shell splits words at plain spaces alone.
func canonical(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII:
		case unicode.Is(unicode.Zs, r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, text))
}
