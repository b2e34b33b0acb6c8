package redact

import "strings"

// statements tell SQL in small letters from prose.
const statements = "create user|alter user|create role|alter role|create login|alter login|grant to|set for"

// sqlPassword finds the password in a statement that makes or changes an account.
func (s *scanner) sqlPassword(start, end int) (secret, bool) {
	word := s.text[start:end]
	isPassword := strings.EqualFold(word, "password") || word == "SECRET"
	if !isPassword && !strings.EqualFold(word, "by") {
		return secret{}, false
	}
	before := strings.ToLower(s.text[max(s.command, start-judged):start])
	if some(word, isLower) && !holdsCommand(before, statements) || !isPassword && !holdsWord(before, "identified") {
		return secret{}, false
	}
	return sqlValue(s.text, end, !isPassword)
}

// sqlValue finds the literal after a keyword that ends at end. After IDENTIFIED BY it may have no quotes.
func sqlValue(text string, end int, mayBeBare bool) (secret, bool) {
	ahead := text[:min(end+judged, len(text))]
	at := skipBlanks(ahead, end)
	if strings.EqualFold(ahead[at:span(ahead, at, isLetter)], "for") {
		at = span(ahead, at, func(c byte) bool { return c != '=' })
	}
	at = span(ahead, at, func(c byte) bool { return c == ' ' || c == '=' || c == '(' })
	if _, isLiteral := skipQuote(ahead, at+1); isLiteral && strings.IndexByte("NE", byteAt(ahead, at)) >= 0 {
		at++
	}
	switch value := skipQuotes(ahead, at); {
	case value > at && at > end:
		return valueAt(text, value, placed, quoted)
	case mayBeBare && !strings.EqualFold(ahead[at:span(ahead, at, isLetter)], "password"):
		return valueAt(text, at, placed, tight)
	}
	return secret{}, false
}

// skipQuotes passes the quotes that open a literal inside another, as in '\” and '"'"'.
func skipQuotes(text string, i int) int {
	for more := true; more; {
		i, more = skipQuote(text, i)
	}
	return i
}

// element finds the text of an XML element with a secret's name.
func element(text string, start, end int) (secret, bool) {
	if byteAt(text, start-1) != '<' || byteAt(text, end) != '>' {
		return secret{}, false
	}
	found, ok := valueAt(text, end+1, placed, quoted)
	return found, ok && strings.Contains(text[found.end:min(found.end+judged, len(text))], "</"+text[start:end])
}

// valueField finds the value that stands in a field of its own after a secret's name, as in a Kubernetes variable, an
// XML attribute or a form.
func valueField(text string, end int) (secret, bool) {
	ahead := text[:min(end+judged, len(text))]
	field := skipQuotes(ahead, skipBreaks(ahead, span(ahead, skipQuotes(ahead, end), func(c byte) bool { return c == ',' })))
	field = span(ahead, field, func(c byte) bool { return c == '-' })
	fieldEnd := span(ahead, field, isLetter)
	if field == end || !strings.EqualFold(strings.TrimPrefix(ahead[field:fieldEnd], "Parameter"), "value") {
		return secret{}, false
	}
	sign := skipQuotes(ahead, fieldEnd)
	if c := byteAt(ahead, sign); c != ':' && c != '=' && (c != ' ' || ahead[field-1] != '-') {
		return secret{}, false
	}
	return argumentAt(text, skipBlanks(text, sign+1), 0, placed)
}

// pgpass finds the last field of host:port:database:user:password, given the offset of its first colon.
func pgpass(text string, colon int) (secret, bool) {
	ahead := text[:min(colon+2*judged, len(text))]
	at := span(ahead, colon+1, func(c byte) bool { return isDigit(c) || c == '*' })
	if port := ahead[colon+1 : at]; port != "*" && (len(port) < 4 || len(port) > 5) {
		return secret{}, false
	}
	for range 2 {
		field := span(ahead, at+1, func(c byte) bool { return isWord(c) || c == '*' || c == '.' || c == '@' })
		if byteAt(ahead, at) != ':' || field <= at+1 || all(ahead[at+1:field], isHex) {
			return secret{}, false
		}
		at = field
	}
	if byteAt(ahead, at) != ':' {
		return secret{}, false
	}
	return valueAt(text, at+1, placed, tight)
}

// dataSource finds the password in user:password@tcp(host), given the offset of the colon.
func dataSource(text string, colon int) (secret, bool) {
	end := span(text[:min(colon+judged, len(text))], colon+1, isValue)
	password, ok := strings.CutSuffix(text[colon+1:end], "@tcp")
	if !ok {
		password, ok = strings.CutSuffix(password, "@unix")
	}
	return secret{start: colon + 1, end: colon + 1 + len(password)}, ok && password != "" && byteAt(text, end) == '(' && !reference(password)
}

// loginCall finds the second argument of a call such as login("user", "password").
func loginCall(text string, start, end int) (secret, bool) {
	ahead := text[:min(end+judged, len(text))]
	open := span(ahead, end, func(c byte) bool { return c == '=' })
	if name := text[start:end]; byteAt(ahead, open) != '(' || !endsWith(name, "login", "auth", "credentials", "credential", "authenticate") {
		return secret{}, false
	}
	comma := span(ahead, open, func(c byte) bool { return c != ',' && c != ')' })
	value, isLiteral := skipQuote(ahead, skipBlanks(ahead, comma+1))
	if byteAt(ahead, comma) != ',' || !isLiteral {
		return secret{}, false
	}
	return valueAt(text, value, hintedPassword, quoted)
}
