package sql

import (
	"strings"
	"unicode/utf8"

	"github.com/gardefou/gardefou/internal/shell"
)

type kind int

const (
	end    kind = iota
	word        // a keyword or a name, in lower case
	name        // a quoted name, in lower case and without its quotes
	text        // the content of a string
	symbol      // a number, an operator or punctuation
	broken      // a string, a name or a comment that does not end
)

type token struct {
	kind kind
	text string
}

// is reports whether the token is one of some keywords or symbols.
func (t token) is(texts ...string) bool {
	for _, text := range texts {
		if t.text == text && (t.kind == word || t.kind == symbol) {
			return true
		}
	}
	return false
}

// scanner gives the tokens of a script, and lets its reader take the rest of a line as it stands.
type scanner struct {
	dialect Dialect
	rest    string
}

func (s *scanner) take(bytes int) (taken string) {
	taken, s.rest = s.rest[:bytes], s.rest[bytes:]
	return taken
}

// line takes what is left of the current line.
func (s *scanner) line() (line string) {
	line, s.rest, _ = strings.Cut(s.rest, "\n")
	return strings.TrimSpace(line)
}

// skip passes blanks and comments. It stops inside the comments that MySQL runs.
func (s *scanner) skip() {
	for {
		s.rest = strings.TrimLeft(s.rest, " \t\r\n\f\uFEFF")
		switch {
		case s.dialect == MySQL && strings.HasPrefix(s.rest, "/*!"):
			s.rest = strings.TrimLeft(s.rest[3:], "0123456789")
		case s.atLineComment():
			s.line()
		case strings.HasPrefix(s.rest, "/*") && strings.Contains(s.rest[2:], "*/"):
			_, s.rest, _ = strings.Cut(s.rest[2:], "*/")
		default:
			return
		}
	}
}

func (s *scanner) atLineComment() bool {
	after, dashes := strings.CutPrefix(s.rest, "--")
	switch s.dialect {
	case Mongo:
		return strings.HasPrefix(s.rest, "//")
	case MySQL:
		return strings.HasPrefix(s.rest, "#") || dashes && (after == "" || after[0] <= ' ')
	}
	return dashes
}

func (s *scanner) next() token {
	if s.skip(); s.rest == "" {
		return token{}
	}
	if after, found := strings.CutPrefix(s.rest, shell.Hole); found {
		s.rest = after
		return token{name, shell.Hole}
	}
	if t, found := s.literal(); found {
		return t
	}
	if '0' <= s.rest[0] && s.rest[0] <= '9' {
		return token{symbol, s.take(len(s.rest) - len(strings.TrimLeft(s.rest, "0123456789.")))}
	}
	if t := s.identifier(); t.kind != end {
		return t
	}
	_, size := utf8.DecodeRuneInString(s.rest) // one by one, so that no operator swallows the start of a comment
	return token{symbol, s.take(size)}
}

// clause is the tokens of a statement, or of its end.
type clause []token

func (c clause) at(i int) token {
	if i < 0 || i >= len(c) {
		return token{}
	}
	return c[i]
}

// index returns where one of some keywords first stands outside brackets, or -1. It looks no further than the
// bracket that the clause itself is in.
func (c clause) index(keywords ...string) int {
	depth := 0
	for i := 0; i < len(c) && depth >= 0; i++ {
		switch {
		case c[i].is("("):
			depth++
		case c[i].is(")"):
			depth--
		case depth == 0 && c[i].is(keywords...):
			return i
		}
	}
	return -1
}

func (c clause) has(keywords ...string) bool { return c.index(keywords...) >= 0 }
