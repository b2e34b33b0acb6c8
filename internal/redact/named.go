package redact

import "strings"

// nameKind is what a variable's, a field's or a flag's name says about its value.
type nameKind int

const (
	plainName nameKind = iota

	// What stands near a value, or before it in a command, decides whether it is masked, and never makes it real.
	hintedToken    // a secret if it is no word or name
	hintedPassword // the same, or a word with digits or signs
	placed         // a secret, whatever it looks like

	weakName     // "key", "auth": a secret only if the value looks generated
	tokenName    // a secret, which an issuer would have generated
	passwordName // a secret, which a person may have chosen
	headerName   // Authorization: a scheme, then a secret
)

// form is how a value is written.
type form int

const (
	bare   form = iota // after ": " or " = ", where code would have an expression
	tight              // NAME=value, or after a flag
	quoted             // a string literal
)

func endsWith(name string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if n := len(name) - len(suffix); n >= 0 && name[len(name)-1]|0x20 == suffix[len(suffix)-1] && strings.EqualFold(name[n:], suffix) {
			return true
		}
	}
	return false
}

func lastWordIs(name string, words ...string) bool {
	for _, word := range words {
		if n := len(name) - len(word); endsWith(name, word) && (n == 0 || !isLetter(name[n-1]) || isUpper(name[n]) && isLower(name[n-1])) {
			return true
		}
	}
	return false
}

// classify goes by a name's last word, so that token_file and password_length are plain.
func classify(name string) nameKind {
	switch {
	case len(name) < len("key"), strings.IndexByte("adeghklnstwy", name[len(name)-1]|0x20) < 0: // spares most words the lists
		return plainName
	case endsWith(name, "password", "passwd", "passphrase", "_pwd", "_pass", "-pass", "_pw", "storepass", "keypass", "requirepass", "sshpass"):
		return passwordName
	case endsWith(name, "authorization"):
		return headerName
	case endsWith(name, "pagetoken", "page_token", "next_token", "nexttoken"):
		return plainName
	case endsWith(name, "token", "secret", "secret_key_base", "key-data"):
		return tokenName
	case endsWith(name, "_pat"), lastWordIs(name, "credentials", "credential", "cookie", "signature", "sig", "pass", "pwd", "auth", "psk"):
		return weakName
	case endsWith(name, "key"):
		return classifyKey(name)
	}
	return plainName
}

func classifyKey(name string) nameKind {
	switch of := strings.TrimRight(name[:len(name)-len("key")], "_-"); {
	case endsWith(of, "api", "access", "secret", "private", "account", "auth", "signing", "encryption", "master", "license", "subscription",
		"shared"):
		return tokenName
	case endsWith(of, "public", "pub", "publishable", "cache", "gpg", "idempotency"):
		return plainName
	case of != "" && !some(name, isLower):
		return weakName
	}
	return hintedToken
}

// named finds the value that the word names as a secret: NAME=value, name: value, "name": "value" or --name value.
func (s *scanner) named(start, end int, kind nameKind) (secret, bool) {
	text, name := s.text, s.text[start:end]
	switch before := byteAt(text, start-1); {
	case before == ';' && strings.EqualFold(name, "pwd"): // in a connection string
		kind = passwordName
	case name == "code" && (before == '?' || before == '&'):
		kind = hintedToken
	case kind == plainName, before == '$', strings.HasSuffix(text[:start], "${"):
		return secret{}, false
	}
	value, how, ok := assigned(text, start, end)
	if !ok {
		return s.setting(end, kind)
	}
	if kind == headerName {
		kind = weakName
		if scheme := span(text, value, isLetter); byteAt(text, scheme) == ' ' && listed(schemes, text[value:scheme]) {
			kind, how, value = tokenName, tight, scheme+1
		}
	}
	return valueAt(text, value, kind, how)
}

// schemes can stand between the name of an Authorization header and its secret.
var schemes = []string{"bearer", "basic", "token", "apikey", "bot", "key", "negotiate"}

// assigned returns where the value starts that is given to the name from start to end.
func assigned(text string, start, end int) (value int, how form, ok bool) {
	at, quotedName := skipQuote(text, end)
	if quotedName && byteAt(text, at) == ']' {
		at++
	}
	isFlag := strings.HasPrefix(text[start:], "--") && !strings.HasPrefix(text[start:], "--no-")
	if value, how, ok = afterSign(text, at, quotedName, isFlag); !ok {
		return 0, 0, false
	}
	inside, isQuoted := skipQuote(text, value)
	if !isQuoted {
		return value, how, !quotedName // else a number or an expression
	}
	closes := !quotedName && inside == value+1 && byteAt(text, start-1) == text[value] // as in "password="
	return inside, quoted, !closes
}

func afterSign(text string, at int, quotedName, isFlag bool) (value int, how form, ok bool) {
	sign := skipBlanks(text, at)
	switch rest := text[sign:]; {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"):
		return skipBlanks(text, sign+2), bare, true
	case strings.HasPrefix(rest, "=") && sign == at && !quotedName:
		return sign + 1, tight, true // "TOKEN= command" sets nothing
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":"), strings.HasPrefix(rest, ",") && quotedName && isFlag:
		return skipBlanks(text, sign+1), bare, true
	case isFlag && sign > at && !quotedName && !strings.HasPrefix(rest, "-"):
		return sign, tight, true
	}
	return 0, 0, false
}

// setting finds a value that only a space, a comma or a bracket parts from its name, as in .netrc, "config set NAME value"
// and setToken("value"). Unless the command sets something, hexadecimal is left alone, since it may be a commit's hash.
func (s *scanner) setting(end int, kind nameKind) (secret, bool) {
	if kind != tokenName && kind != passwordName {
		return secret{}, false
	}
	hint := hintedToken
	if kind == passwordName {
		hint = hintedPassword
	}
	at, _ := skipQuote(s.text, end)
	if c := byteAt(s.text, at); c == '(' || c == ',' {
		value, isLiteral := skipQuote(s.text, skipBlanks(s.text, at+1))
		found, ok := valueAt(s.text, value, hint, quoted)
		return found, ok && isLiteral
	} else if c != ' ' && c != '\t' {
		return secret{}, false
	}
	at = skipBlanks(s.text, at)
	if found, ok := valueAt(s.text, at, weakName, bare); ok && found.real && !isHash(s.text[found.start:found.end]) {
		return found, true
	}
	inSentence := byteAt(s.text, span(s.text, at, isLower)) == ' '
	if inSentence || !holdsCommand(s.commandUpTo(end), setters) {
		return secret{}, false
	}
	return argumentAt(s.text, at, 0, placed)
}

func isHash(value string) bool {
	return all(value, func(c byte) bool { return isHex(c) && !isUpper(c) || c == '-' })
}

// skipQuote passes a quote, however many times it has been escaped.
func skipQuote(text string, i int) (int, bool) {
	quote := span(text, i, isBackslash)
	if c := byteAt(text, quote); c == '"' || c == '\'' {
		return quote + 1, true
	}
	return i, false
}
