package redact

import "strings"

// How people give a secret in a message.
var (
	passwordWords = []string{"passwords", "passcode", "pass", "pwd", "pw", "pin", "creds", "credentials", "login",
		"passe", "passwort", "kennwort", "wachtwoord", "senha", "contrase"} // a word ends at the ñ
	tokenWords = []string{"key", "pat", "jeton", "clave", "chave"}
	linkWords  = []string{"is", "was", "are", "be", "to", "now", "est", "ist", "lautet", "es"}
	// stateWords can follow "the password is" and be no password, as can any word with one of stateEndings.
	stateWords = []string{"correct", "incorrect", "invalid", "unknown", "secret", "secure", "insecure", "strong", "public", "private",
		"hidden", "broken"}
	stateEndings = []string{"ed", "ing", "ly", "ble", "al", "ent", "ive", "ary", "ory", "ous", "ful", "less", "where"}
)

// maxBetween bounds the words between a secret's name and its value, as in "the password for the staging db is".
const maxBetween = 8

func listed(list []string, word string) bool {
	for _, known := range list {
		if len(known) == len(word) && strings.EqualFold(known, word) {
			return true
		}
	}
	return false
}

// cue says what kind of value a word of prose announces, given its kind as a name.
func cue(word string, kind nameKind) nameKind {
	switch {
	case kind == passwordName, listed(passwordWords, word):
		return hintedPassword
	case kind == tokenName, listed(tokenWords, word):
		return hintedToken
	}
	return plainName
}

// toldAfter finds the value that a sentence gives after naming a secret.
func toldAfter(text string, end int, kind nameKind) (secret, bool) {
	ahead := text[:min(end+2*judged, len(text))]
	inWord := func(c byte) bool { return isWord(c) || c >= 0x80 || c == '@' }
	at, linked := span(ahead, end, inWord), true
	for words := range maxBetween {
		next := span(ahead, at, func(c byte) bool { return c == ' ' || c == '*' })
		if c := byteAt(ahead, next); c == ':' || c == '/' && next > at {
			next, linked = skipBreaks(ahead, span(ahead, next+1, func(c byte) bool { return c == '*' })), true
		}
		if next == at || next >= len(ahead) {
			break
		}
		if found, ok := toldAt(text, next, kind, words > 0); linked && ok {
			return found, true
		}
		for at = span(ahead, next, inWord); byteAt(ahead, at) == '.' && isAlnum(byteAt(ahead, at+1)); {
			at = span(ahead, at+1, inWord)
		}
		linked = listed(linkWords, ahead[next:at])
	}
	return secret{}, false
}

// toldAt judges the word at start, without its markup and the punctuation after it. Where the sentence says that it is
// the password, a word in quotes or one that ends the sentence will do.
func toldAt(text string, start int, kind nameKind, stated bool) (secret, bool) {
	value := skipBreaks(text, span(text, skipQuotes(text, start), func(c byte) bool { return c == '`' }))
	end := valueEnd(text[:min(value+judged, len(text))], value)
	word := strings.TrimRight(text[value:end], ".:?*")
	if stated && kind == hintedPassword && strings.HasSuffix(strings.TrimRight(text[max(start-8, 0):start], ": "), " is") &&
		(value > start || all(word, isLower) && endsSentence(text, value+len(word))) && !isState(word) {
		kind = placed
	}
	if !stated && text[start-1] == ' ' && text[start-2] != ':' && len(word) >= 7 && isHash(word) {
		return secret{}, false
	}
	how := bare
	if c := byteAt(text, value-1); value > start && (c == '"' || c == '\'') {
		how = quoted
	}
	if end < value+judged && how == bare && len(word) < end-value {
		text = text[:value+len(word)]
	}
	return valueAt(text, value, kind, how)
}

func endsSentence(text string, i int) bool {
	return strings.IndexByte("\x00\r\n\\\".,", byteAt(text, i)) >= 0
}

func isState(word string) bool {
	return len(word) < 6 || listed(stateWords, word) || all(word, isLower) && endsWith(word, stateEndings...)
}

// toldBefore finds a value that is named afterwards, as in "use this as the password".
func toldBefore(text string, start int) (secret, bool) {
	if before := byteAt(text, start-1); isValue(before) {
		return secret{}, false
	}
	ahead := text[:min(start+2*judged, len(text))]
	at := span(ahead, skipQuotes(ahead, span(ahead, start, isValue)), func(c byte) bool { return c == '`' })
	if !strings.HasPrefix(ahead[at:], " as ") && !strings.HasPrefix(ahead[at:], " is ") {
		return secret{}, false
	}
	at += len(" as")
	for range 4 {
		end := span(ahead, at+1, isWord)
		if byteAt(ahead, at) != ' ' || end <= at+1 {
			break
		}
		if word := ahead[at+1 : end]; cue(word, classify(word)) != plainName {
			return valueAt(text, start, hintedToken, bare)
		}
		at = end
	}
	return secret{}, false
}
