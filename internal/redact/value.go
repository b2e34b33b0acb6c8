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
	if end <= start {
		return secret{}, false
	}
	value, next := text[start:end], byteAt(text, end)
	if next == '(' || next == '[' && how != quoted || strings.HasPrefix(text[end:], "://") ||
		reference(value) || keyword(value) || path(value) || address(text[start:max(end, span(text, start, isHost))]) {
		return secret{}, false
	}
	code := how == bare && expression(value)
	if code && kind != passwordName {
		return secret{}, false
	}
	real := generated(value)
	if !real {
		switch {
		case kind == weakName:
			return secret{}, false
		case how == bare && !literal(value, kind, next), how == tight && (next == ',' || next == ')') && identifier(value):
			return secret{}, false
		}
		real = kind == passwordName && chosen(value) && (how != bare || !identifier(value) || random(value))
	}
	end = valueEnd(text, start)
	if how == quoted && kind == passwordName {
		end = phraseEnd(text, end, text[start-1])
	}
	return secret{start: start, end: end, real: real && !code}, true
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

// identifier reports whether code could mean a variable or a field by the value.
func identifier(value string) bool {
	return !isDigit(value[0]) && all(value, func(c byte) bool { return isAlnum(c) || c == '_' || c == '.' })
}

// expression reports whether an unquoted value is a constant in code or a name made of words, like testP256PrivateKey.
func expression(value string) bool {
	if strings.HasPrefix(value, "0x") && len(value) <= len("0xffffffffffffffff") {
		return true
	}
	if !identifier(value) || !some(value, isUpper) && !strings.ContainsAny(value, "_.") {
		return false
	}
	if classify(value) != plainName {
		return true
	}
	inWords := 0
	for i := 0; i < len(value); i++ {
		end := span(value, i+1, isLower)
		if isLetter(value[i]) && end-i >= 3 && strings.ContainsAny(value[i:end], "aeiouyAEIOU") {
			inWords += end - i
			i = end - 1
		}
	}
	return len(value) >= 12 && inWords*5 >= len(value)*3
}

// literal reports whether an unquoted value is more likely YAML's or an INI file's than an expression or prose.
func literal(value string, kind nameKind, next byte) bool {
	if some(value, isDigit) {
		return len(value) >= 4
	}
	endsLine := next == 0 || next == '\n' || next == '\r' || next == '\\' || next == '"' || next == '\''
	return endsLine && (kind == passwordName && all(value, isLower) && !placeholder(value) || !identifier(value) && len(value) >= 8)
}

// generated reports whether a value looks like the output of a random generator.
func generated(value string) bool {
	return len(value) >= 16 && random(value) && !placeholder(value)
}

// chosen reports whether a value looks like a password that a person uses in earnest.
func chosen(value string) bool {
	lower := strings.ToLower(value)
	return len(value) >= 8 && some(value, isLetter) && some(value, isDigit) && !placeholder(value) &&
		!strings.Contains(lower, "test") && !strings.HasPrefix(lower, "secret") && !strings.HasPrefix(lower, "admin")
}

// random tells generated text from names by how often it switches between digits, capitals and small letters.
func random(value string) bool {
	switches, length := 0, 0
	for i := range len(value) {
		c, before := value[i], byteAt(value, i-1)
		if !isAlnum(c) {
			continue
		}
		length++
		if isAlnum(before) && (isDigit(c) != isDigit(before) || isUpper(c) && isLower(before)) {
			switches++
		}
	}
	if !some(value, isDigit) {
		return switches >= 5 && switches*4 >= length
	}
	return switches >= 4 && switches*6 >= length
}

// placeholder reports whether a value only shows where a secret would go.
func placeholder(value string) bool {
	lower := strings.ToLower(value)
	for _, sign := range [...]string{"example", "xxxxx", "your", "placeholder", "dummy", "fake", "changeme", "change-me", "change_me",
		"replace", "redacted", "sample", "password", "passwd", "...", "***", "00000000"} {
		if strings.Contains(lower, sign) {
			return true
		}
	}
	var seen [256]bool
	distinct := 0
	for i := range len(lower) {
		if !seen[lower[i]] {
			seen[lower[i]] = true
			distinct++
		}
	}
	return distinct < 5
}
