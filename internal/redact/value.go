package redact

import (
	"net/netip"
	"strings"
)

// judged is how much of a value is read before deciding about it, which keeps the scan linear.
const judged = 80

// valueAt judges the value that starts at start and that a name of some kind introduced.
func valueAt(text string, start int, kind nameKind, how form) (secret, bool) {
	end := valueEnd(text[:min(start+judged, len(text))], start)
	if end <= start || strings.HasPrefix(text[max(start-1, 0):], "://") { // the colon is an address's, and assigns nothing
		return secret{}, false
	}
	value, next := text[start:end], byteAt(text, end)
	quoteEnd := 0
	if how == quoted && kind != hintedToken && kind != weakName {
		quoteEnd = closingQuote(text, start, end)
	}
	if quoteEnd == 0 && (next == '(' || next == '[' && how != quoted) || inView(text, start, end) {
		return secret{}, false
	}
	masked, real := judge(value, next, kind, how)
	if !masked {
		return secret{}, false
	}
	if end = valueEnd(text, start); how == quoted && (kind == passwordName || kind == placed) {
		end = phraseEnd(text, end, text[start-1])
	}
	return secret{start: start, end: end, real: real, quoteEnd: quoteEnd}, true
}

// inView reports whether a value is of a kind that is never masked, since it says what an action does.
func inView(text string, start, end int) bool {
	value := text[start:end]
	return strings.HasPrefix(text[end:], "://") || reference(value) || keyword(value) || path(value) ||
		address(text[start:max(end, span(text, start, isHost))])
}

// judge says whether to mask a value, and whether it looks like a credential that would work. next follows it.
func judge(value string, next byte, kind nameKind, how form) (masked, real bool) {
	switch {
	case kind == placed:
		return true, false
	case kind < placed:
		return opaque(value) || kind == hintedPassword && memorable(value), false
	}
	code := how == bare && expression(value)
	switch {
	case code && kind != passwordName:
		return opaque(value), false
	case generated(value):
		return true, !code
	case kind == weakName, !isLiteral(value, next, kind, how):
		return opaque(value), false
	}
	return true, !code && kind == passwordName && chosen(value) && (how != bare || !identifier(value) || random(value))
}

func isLiteral(value string, next byte, kind nameKind, how form) bool {
	if how == bare {
		return literal(value, kind, next)
	}
	return how == quoted || next != ',' && next != ')' || !identifier(value)
}

// closingQuote returns where the quotes close around a value that syntax cut short at end, if the rest is one word that
// expands nothing. Otherwise it returns zero.
func closingQuote(text string, start, end int) int {
	ahead := text[:min(start+judged, len(text))]
	last := span(ahead, end, func(c byte) bool { return c > ' ' && c != '"' && c != '\'' && c != '\\' && c != '`' && c != '/' })
	rest, quote := ahead[end:last], byteAt(text, start-1)
	after, closed := skipQuote(text, last)
	expands := strings.Contains(rest, "$(") || quote == '"' && holdsVariable(rest)
	if !closed || text[after-1] != quote || rest == "" || rest[0] == '@' || expands {
		return 0
	}
	return last
}

// isValue excludes what ends a word in a shell, in JSON or in code.
func isValue(c byte) bool {
	switch c {
	case '"', '\'', '`', '\\', '$', ';', '&', '|', '<', '>', '(', ')', '[', ']', '{', '}', ',', 0x7f:
		return false
	}
	return c > ' '
}

// valueEnd stops at syntax, at a variable and at a host.
func valueEnd(text string, start int) int {
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '$' && i > start && (isLower(byteAt(text, i+1)) || isDigit(byteAt(text, i+1))):
		case !isValue(c), strings.HasPrefix(text[i:], "://"), c == '@' && address(text[i+1:span(text, i+1, isHost)]):
			return i
		}
	}
	return max(start, len(text))
}

// phraseEnd extends a quoted password over further plain words, if the quote closes after them.
func phraseEnd(text string, end int, quote byte) int {
	last := span(text[:min(end+judged, len(text))], end, func(c byte) bool { return isAlnum(c) || c == ' ' || c == '!' })
	if after, ok := skipQuote(text, last); ok && text[after-1] == quote && text[last-1] != ' ' {
		return last
	}
	return end
}

func isHost(c byte) bool { return isAlnum(c) || c == '.' || c == '-' }

// address reports whether the value starts with a host's name or number.
func address(value string) bool {
	end := span(value, 0, isHost)
	if c := byteAt(value, end); c != 0 && c != ':' && c != '/' && c != '?' && c != '#' {
		return false
	}
	host := strings.TrimSuffix(value[:end], ".")
	dot := strings.LastIndexByte(host, '.')
	if dot <= 0 {
		return host == "localhost"
	}
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}
	top := host[dot+1:]
	return len(top) >= 2 && len(top) <= 12 && (all(top, isLower) || all(top, isUpper))
}

func path(value string) bool {
	if len(value) >= 20 && all(value, isBase64) && some(value, isUpper) && random(value) {
		return false
	}
	return strings.Contains(value, "/") && !some(value, func(c byte) bool { return !isWord(c) && !strings.Contains("/.~*:", string(c)) }) ||
		value == "~" || value == "." || value == ".." || value == "*"
}

// reference reports whether the value points at a secret kept elsewhere, or is no value at all.
func reference(value string) bool {
	switch value[0] {
	case '$', '%', ':', '=', '-', '?':
		return len(value) < 16 || !random(value) || value[0] == ':'
	}
	return !some(value, func(c byte) bool { return isAlnum(c) || c >= 0x80 })
}

func holdsVariable(value string) bool {
	_, name, ok := strings.Cut(value, "$")
	return ok && isUpper(byteAt(name, 0)) && isUpper(byteAt(name, 1))
}

func keyword(value string) bool {
	switch strings.ToLower(value) {
	case "true", "false", "null", "nil", "none", "undefined", "yes", "no", "on", "off", "string", "str", "bytes", "text", "int",
		"number", "bool", "boolean", "any", "required", "optional", "read", "write", "inherit", "await", "new", "self", "this":
		return true
	}
	return false
}
