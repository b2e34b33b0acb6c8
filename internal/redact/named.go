package redact

import "strings"

// nameKind is what a variable's, a field's or a flag's name says about its value.
type nameKind int

const (
	plainName    nameKind = iota
	weakName              // "key", "auth": a secret only if the value looks generated
	tokenName             // a secret, which an issuer would have generated
	passwordName          // a secret, which a person may have chosen
	headerName            // Authorization: a scheme, then a secret
)

// form is how a value is written.
type form int

const (
	bare   form = iota // after ": " or " = ", where code would have an expression
	tight              // NAME=value, or after a flag
	quoted             // a string literal
)

// classify goes by a name's last word, so that token_file and password_length are plain.
func classify(name string) nameKind {
	ends := func(suffixes ...string) bool {
		for _, suffix := range suffixes {
			if n := len(name) - len(suffix); n >= 0 && strings.EqualFold(name[n:], suffix) {
				return true
			}
		}
		return false
	}
	lastWord := func(words ...string) bool {
		for _, word := range words {
			if n := len(name) - len(word); ends(word) && (n == 0 || !isLetter(name[n-1]) || isUpper(name[n]) && isLower(name[n-1])) {
				return true
			}
		}
		return false
	}
	switch name[len(name)-1] | 0x20 {
	case 'd', 'e', 's', 'w':
		switch {
		case ends("password", "passwd", "passphrase", "_pwd", "_pass", "-pass", "_pw"):
			return passwordName
		case ends("secret_key_base"):
			return tokenName
		case lastWord("credentials", "cookie", "signature", "pass", "pwd"):
			return weakName
		}
	case 'n', 't':
		switch {
		case ends("authorization"):
			return headerName
		case ends("pagetoken", "page_token", "next_token", "nexttoken"):
			return plainName
		case ends("token", "secret"):
			return tokenName
		case ends("_pat"):
			return weakName
		}
	case 'y':
		if !ends("key") {
			break
		}
		whole := name
		name = strings.TrimRight(name[:len(name)-len("key")], "_-")
		switch {
		case ends("api", "access", "secret", "private", "account", "auth", "signing", "encryption", "master", "license", "subscription"):
			return tokenName
		case name != "" && !some(whole, isLower) && !ends("public", "pub", "publishable", "cache", "gpg", "idempotency"):
			return weakName
		}
	case 'h', 'l', 'g':
		if lastWord("auth", "credential", "sig") {
			return weakName
		}
	}
	return plainName
}

// named finds the value that the word names as a secret: NAME=value, name: value, "name": "value" or --name value.
func named(text string, start, end int) (secret, bool) {
	isFlag := strings.HasPrefix(text[start:end], "--") && !strings.HasPrefix(text[start:end], "--no-")
	at, quotedName := skipQuote(text, end)
	if quotedName && byteAt(text, at) == ']' {
		at++
	}
	sign := skipBlanks(text, at)
	if c := byteAt(text, sign); c != '=' && c != ':' && !isFlag {
		return setting(text, start, end)
	}
	kind := classify(text[start:end])
	if kind == plainName || byteAt(text, start-1) == '$' || start >= 2 && text[start-2:start] == "${" {
		return secret{}, false
	}

	how, value := bare, sign+1
	switch rest := text[sign:]; {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
		return secret{}, false
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"):
		value = skipBlanks(text, sign+2)
	case strings.HasPrefix(rest, "=") && sign == end:
		how = tight // "TOKEN= command" sets nothing
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":"), strings.HasPrefix(rest, ",") && quotedName:
		value = skipBlanks(text, value)
	case sign > at && !quotedName && !strings.HasPrefix(rest, "-"):
		how, value = tight, sign
	default:
		return secret{}, false
	}
	if inside, ok := skipQuote(text, value); ok {
		if before := byteAt(text, start-1); !quotedName && before == text[inside-1] && inside == value+1 {
			return secret{}, false // the quote closes "password="
		}
		how, value = quoted, inside
	} else if quotedName {
		return secret{}, false // a number or an expression
	}

	if kind == headerName {
		kind = weakName
		if scheme := span(text, value, isLetter); byteAt(text, scheme) == ' ' {
			switch strings.ToLower(text[value:scheme]) {
			case "bearer", "basic", "token", "apikey", "bot", "key", "negotiate":
				kind, how, value = tokenName, tight, scheme+1
			}
		}
	}
	return valueAt(text, value, kind, how)
}

// setting finds a generated value that only a space parts from its name, as in .netrc or "config set NAME value".
// Hexadecimal is left alone there, since it may be a commit's hash.
func setting(text string, start, end int) (secret, bool) {
	if byteAt(text, end) != ' ' {
		return secret{}, false
	}
	if kind := classify(text[start:end]); kind != tokenName && kind != passwordName {
		return secret{}, false
	}
	found, ok := valueAt(text, skipBlanks(text, end), weakName, bare)
	return found, ok && strings.Trim(text[found.start:found.end], "0123456789abcdef-") != ""
}

// skipQuote passes a quote, however many times it has been escaped.
func skipQuote(text string, i int) (int, bool) {
	quote := span(text, i, func(c byte) bool { return c == '\\' })
	if c := byteAt(text, quote); c == '"' || c == '\'' {
		return quote + 1, true
	}
	return i, false
}

// shortFlag finds the password after a flag that only the program gives a meaning.
func (s *scanner) shortFlag(start, end int) (secret, bool) {
	flag := s.text[start:end]
	value, _ := skipQuote(s.text, skipBlanks(s.text, end))
	switch s.program {
	case "curl":
		value = span(s.text, value, func(c byte) bool { return isWord(c) || c == '.' || c == '@' }) + 1
		if flag != "-u" && flag != "--user" || byteAt(s.text, value-1) != ':' {
			return secret{}, false
		}
	case "redis-cli":
		if flag != "-a" {
			return secret{}, false
		}
	case "sshpass", "login", "mongosh":
		if flag != "-p" {
			return secret{}, false
		}
	default: // MySQL's clients take it attached: after a space comes the database
		if !strings.HasPrefix(flag, "-p") {
			return secret{}, false
		}
		value, _ = skipQuote(s.text, start+len("-p"))
	}
	return valueAt(s.text, value, passwordName, tight)
}
