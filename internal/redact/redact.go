// Package redact finds credentials in text, and makes untrusted text safe to show.
//
// Masked text is what a reviewer or a model judges, so hiding too much is a fault too: a mask never covers a quote,
// an escape, a shell operator, a substitution or a host. A password that holds one of those is masked up to it, and
// in quotes after it too.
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
	quoteEnd   int  // if not zero, it is in quotes that close here, and syntax cut it short
}

// scanner visits each word once, and looks around it by a bounded amount unless it finds a secret.
type scanner struct {
	text     string
	at       int
	command  int    // where the current command starts
	expected secret // one that lies ahead, with words before it that may hold others
	quoteEnd int    // a password in quotes goes on, past the syntax in it, up to this offset
	keyUntil int    // a line of a private key may start before this offset
	keyLines int
}

func (s *scanner) next() (secret, bool) {
	for s.at < len(s.text) {
		if found, ok := s.step(); ok {
			s.at, s.quoteEnd = found.end, max(s.quoteEnd, found.quoteEnd)
			return found, true
		}
	}
	return secret{}, false
}

// step passes one word, escape or other byte, and returns the secret that it is or introduces.
func (s *scanner) step() (secret, bool) {
	start, c := s.at, s.text[s.at]
	if found, ok := s.awaited(start); ok {
		return found, true
	}
	if endsCommand(s.text, start) {
		s.command = start
	}
	switch s.at++; {
	case isWord(c):
		s.at = span(s.text, start, isWord)
		return s.word(start, s.at)
	case c == '\\':
		s.at = skipEscape(s.text, start)
	case c == '<':
		s.expect(s.hereInput(start))
	case c == ':':
		if found, ok := pgpass(s.text, start); ok {
			return found, true
		}
		return dataSource(s.text, start)
	}
	return secret{}, false
}

func (s *scanner) expect(found secret, ok bool) {
	if ok && s.expected.end <= s.at {
		s.expected = found
	}
}

// awaited returns the secret at start that something earlier announced.
func (s *scanner) awaited(start int) (secret, bool) {
	switch c := s.text[start]; {
	case s.expected.start <= start && start < s.expected.end:
		found := s.expected
		found.start = start
		if shaped, ok := knownShape(s.text, start, span(s.text, start, isWord)); ok {
			return shaped, true
		}
		return found, true
	case start < s.quoteEnd && isValue(c):
		end := min(span(s.text, start, isValue), s.quoteEnd)
		return secret{start: start, end: end}, !all(s.text[start:end], isLower) // which may be a command
	case start < s.keyUntil && isBase64(c):
		return s.keyLine(start)
	}
	return secret{}, false
}

// word returns the secret that the word is, or that it introduces.
func (s *scanner) word(start, end int) (secret, bool) {
	word := s.text[start:end]
	if strings.HasPrefix(s.text[end:], "://") {
		return urlPassword(s.text, end+len("://"), strings.HasPrefix(word, "http"))
	}
	if found, ok := knownShape(s.text, start, end); ok {
		return found, true
	}
	if found, ok := webhook(s.text, start, end); ok {
		return found, true
	}
	switch {
	case word == "ssh", word == "scp", word == "rsync": // what sshpass runs has flags of its own
		s.command = start
	case word == "Bearer", word == "bearer":
		found, ok := valueAt(s.text, skipBlanks(s.text, end), weakName, bare)
		return found, ok && s.text[end] == ' '
	case strings.HasSuffix(word, "-----BEGIN"):
		s.keyHeader(end)
	case word[0] == '-':
		if found, ok := s.flagValue(start, end); ok {
			return found, true
		}
	}
	s.expectOperand(start, end)
	kind := classify(word)
	if found, ok := s.named(start, end, kind); ok {
		return found, true
	}
	return s.placedBy(start, end, kind)
}

// placedBy returns the secret that the word introduces in a statement, a file's format or a sentence.
func (s *scanner) placedBy(start, end int, kind nameKind) (found secret, ok bool) {
	if found, ok = s.sqlPassword(start, end); ok {
		return found, true
	}
	if found, ok = loginCall(s.text, start, end); ok {
		return found, true
	}
	hint := cue(s.text[start:end], kind)
	if hint == plainName {
		return toldBefore(s.text, start)
	}
	if found, ok = element(s.text, start, end); ok && kind >= tokenName {
		return found, true
	}
	if found, ok = valueField(s.text, end); ok && kind >= tokenName {
		return found, true
	}
	s.expect(toldAfter(s.text, end, hint))
	return secret{}, false
}
