package sql

import (
	"strings"
	"unicode"
)

// Strings and names are read here, and not by a lexer from a library, which builds its table of keywords at every start.
// go-sqllexer also ends PostgreSQL's E'\'' early, which hides the statement after it.

// literal reads a string, if one comes next.
func (s *scanner) literal() (t token, found bool) {
	likeMySQL := s.dialect == MySQL || s.dialect == Mongo
	switch start := strings.ToLower(s.rest[:min(len(s.rest), 2)]); {
	case start[0] == '\'', start[0] == '"' && likeMySQL:
		return s.quoted(text, start[0], likeMySQL), true
	case start == "e'" && s.dialect == Postgres:
		s.take(1)
		return s.quoted(text, '\'', true), true
	case start == "q'" && s.dialect == Oracle && len(s.rest) > 2:
		closing := strings.NewReplacer("[", "]", "{", "}", "(", ")", "<", ">").Replace(s.take(3)[2:])
		return s.until(closing + "'"), true
	case start[0] == '$':
		if after := strings.TrimLeftFunc(s.rest[1:], isAlphanumeric); strings.HasPrefix(after, "$") && !unicode.IsDigit(rune(s.rest[1])) {
			return s.until(s.take(len(s.rest) - len(after) + 1)), true
		}
	}
	return token{}, false
}

// until reads the rest of a string in which nothing is escaped.
func (s *scanner) until(closing string) token {
	content, rest, closed := strings.Cut(s.rest, closing)
	if s.rest = rest; !closed {
		return token{kind: broken}
	}
	return token{text, content}
}

// quoted reads from an opening quote to one that closes it and is not doubled. Escapes stay as they are written.
func (s *scanner) quoted(k kind, closing byte, backslashes bool) token {
	for i := 1; i < len(s.rest); i++ {
		switch c := s.rest[i]; {
		case c == '\\' && backslashes, c == closing && i+1 < len(s.rest) && s.rest[i+1] == closing:
			i++
		case c == closing:
			return token{k, s.take(i + 1)[1:i]}
		}
	}
	s.rest = ""
	return token{kind: broken}
}

// identifier reads a keyword, or a name with the parts that dots join to it. It returns the end if none comes next.
func (s *scanner) identifier() token {
	var whole strings.Builder
	k := end
	for {
		part := s.part()
		if part.kind == broken {
			return part
		}
		whole.WriteString(strings.ToLower(part.text))
		k = max(k, part.kind) // one quoted part makes it a name
		if part.kind == end || !s.dot() {
			return token{k, whole.String()}
		}
		whole.WriteByte('.')
	}
}

// dot passes the dots between two parts of a name. MySQL lets blanks stand round them.
func (s *scanner) dot() bool {
	blanks := ""
	if s.dialect == MySQL || s.dialect == Mongo {
		blanks = " \t\r\n"
	}
	after, found := strings.CutPrefix(strings.TrimLeft(s.rest, blanks), ".")
	if found {
		s.rest = strings.TrimLeft(after, "."+blanks)
	}
	return found
}

func (s *scanner) part() token {
	switch {
	case s.rest == "":
		return token{}
	case s.rest[0] == '"' && s.dialect != MySQL && s.dialect != Mongo,
		s.rest[0] == '`' && (s.dialect == MySQL || s.dialect == Mongo || s.dialect == SQLite):
		return s.quoted(name, s.rest[0], false)
	case s.rest[0] == '[' && (s.dialect == SQLServer || s.dialect == SQLite):
		return s.quoted(name, ']', false)
	}
	after := strings.TrimLeftFunc(s.rest, func(r rune) bool { return isAlphanumeric(r) || r == '$' || r == '@' })
	if len(after) == len(s.rest) {
		return token{}
	}
	return token{word, s.take(len(s.rest) - len(after))}
}

func isAlphanumeric(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
