// Package redact finds credentials in text, and makes untrusted text safe to show.
//
// Masked text is what a reviewer or a model judges, so hiding too much is a fault too: a mask never covers a quote,
// an escape, a shell operator, a substitution or a host. A password that holds one of those is masked up to it.
package redact

import "strings"

// Marker stands where a secret was.
const Marker = "[redacted]"

// Mask replaces whatever may be a secret with Marker. JSON stays valid. It returns text itself if there is none.
func Mask(text string) string {
	var masked strings.Builder
	copied := 0
	for s := (scanner{text: text}); ; {
		found, ok := s.next()
		if !ok {
			break
		}
		if gap := text[copied:found.start]; !found.continues || skipBreaks(gap, 0) < len(gap) {
			masked.WriteString(gap)
			masked.WriteString(Marker)
		}
		copied = found.end
	}
	if copied == 0 {
		return text
	}
	masked.WriteString(text[copied:])
	return masked.String()
}

// HoldsSecret reports whether text holds a real-looking credential. It is stricter than Mask: placeholders,
// references to variables, development defaults and code that merely handles credentials do not count.
func HoldsSecret(text string) bool {
	for s := (scanner{text: text}); ; {
		found, ok := s.next()
		if !ok || found.real {
			return ok
		}
	}
}

// secret is a stretch of text to mask.
type secret struct {
	start, end int
	real       bool // it looks like a credential that would work
	continues  bool // it is a further line of a private key
}

// scanner visits each word once, and looks ahead from it by a bounded amount unless it finds a secret.
type scanner struct {
	text     string
	at       int
	program  string // the program of the current command, if it takes a password after a short flag
	keyUntil int    // a line of a private key may start before this offset
	keyLines int
}

func (s *scanner) next() (secret, bool) {
	for s.at < len(s.text) {
		start := s.at
		c := s.text[start]
		if start < s.keyUntil && isBase64(c) {
			if found, ok := s.keyLine(start); ok {
				s.at = found.end
				return found, true
			}
		}
		switch {
		case isWord(c):
			s.at = span(s.text, start, isWord)
			if found, ok := s.word(start, s.at); ok {
				s.at = found.end
				return found, true
			}
		case c == '\\':
			s.at = skipEscape(s.text, start)
		case c == ';' || c == '|' || c == '&' || c == '\n':
			s.program = ""
			s.at++
		default:
			s.at++
		}
	}
	return secret{}, false
}

// word returns the secret that the word is, or that it introduces.
func (s *scanner) word(start, end int) (secret, bool) {
	word := s.text[start:end]
	if strings.HasPrefix(s.text[end:], "://") {
		return urlPassword(s.text, end+len("://"))
	}
	if found, ok := knownShape(s.text, start, end); ok {
		return found, true
	}
	switch word {
	case "curl", "mysql", "mysqldump", "mysqladmin", "mariadb", "sshpass", "login", "redis-cli", "mongosh":
		s.program = word
	case "ssh", "scp":
		s.program = ""
	case "Bearer", "bearer":
		found, ok := valueAt(s.text, skipBlanks(s.text, end), weakName, bare)
		return found, ok && s.text[end] == ' '
	}
	if strings.HasSuffix(word, "-----BEGIN") {
		s.keyHeader(end)
	}
	if word[0] == '-' && s.program != "" {
		if found, ok := s.shortFlag(start, end); ok {
			return found, true
		}
	}
	return named(s.text, start, end)
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

// byteAt returns zero outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// span returns the end of the run of bytes in a class that starts at i.
func span(text string, i int, in func(byte) bool) int {
	for i < len(text) && in(text[i]) {
		i++
	}
	return i
}

func all(text string, in func(byte) bool) bool { return span(text, 0, in) == len(text) }

func some(text string, in func(byte) bool) bool {
	return !all(text, func(c byte) bool { return !in(c) })
}

func skipBlanks(text string, i int) int {
	return span(text, i, func(c byte) bool { return c == ' ' || c == '\t' })
}

// skipBreaks passes white space and escaped line breaks.
func skipBreaks(text string, i int) int {
	for {
		i = span(text, i, func(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' })
		letter := span(text, i, func(c byte) bool { return c == '\\' })
		if c := byteAt(text, letter); letter == i || c != 'n' && c != 'r' {
			return i
		}
		i = letter + 1
	}
}

// skipEscape passes backslashes and, if they begin a JSON escape, its letters, which belong to no word.
func skipEscape(text string, i int) int {
	i = span(text, i, func(c byte) bool { return c == '\\' })
	switch byteAt(text, i) {
	case 'b', 'f', 'n', 'r', 't':
		return i + 1
	case 'u':
		return span(text[:min(i+5, len(text))], i, isAlnum)
	}
	return i
}
