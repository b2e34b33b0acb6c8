package redact

import "strings"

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
	return len(value) >= 12 && inWords(value)*5 >= len(value)*3
}

// inWords counts the bytes of a value that lie in runs which could be spoken.
func inWords(value string) (count int) {
	for i := 0; i < len(value); i++ {
		end := span(value, i+1, isLower)
		if isLetter(value[i]) && end-i >= 3 && strings.ContainsAny(value[i:end], "aeiouyAEIOU") {
			count += end - i
			i = end - 1
		}
	}
	return count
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

// opaque reports whether a value is no word, name, number or version. It asks less than generated, and so needs a hint.
func opaque(value string) bool {
	switches, length := classSwitches(value)
	parts := strings.Count(value, "-") + strings.Count(value, "_") + strings.Count(value, ".")
	return length >= 10 && switches >= 2+parts && inWords(value)*4 < length*3 && classify(value) == plainName
}

// algorithms are words with digits that stand near "password" and are none.
var algorithms = []string{"base64", "sha256", "sha512", "argon2", "argon2id", "pbkdf2", "oauth2"}

// memorable reports whether a value is a word with digits or signs in it, or a number of some length.
func memorable(value string) bool {
	if all(value, isDigit) {
		return len(value) >= 6
	}
	marked := some(value, isDigit) || strings.ContainsAny(value[:len(value)-1], "!@#%^*")
	return len(value) >= 6 && marked && some(value, isLetter) && !listed(algorithms, value)
}

// random tells generated text from names by how often it switches between digits, capitals and small letters.
func random(value string) bool {
	switches, length := classSwitches(value)
	if !some(value, isDigit) {
		return switches >= 5 && switches*4 >= length
	}
	return switches >= 4 && switches*6 >= length
}

// classSwitches also returns the number of letters and digits.
func classSwitches(value string) (switches, length int) {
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
	return switches, length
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
