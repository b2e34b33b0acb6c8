package rules

import "strings"

// wildcard matches text against a pattern in which * spans anything. A backslash makes a following *, parenthesis
// or backslash literal.
func wildcard(pattern, text string) bool {
	p, t := 0, 0
	afterStar, retry := -1, 0
	for t < len(text) {
		if p < len(pattern) && pattern[p] == '*' {
			if p++; p == len(pattern) {
				return true
			}
			afterStar, retry = p, t
			continue
		}
		if escapes(pattern, p) {
			p++
		}
		switch {
		case p < len(pattern) && pattern[p] == text[t]:
			p, t = p+1, t+1
		case afterStar < 0:
			return false
		default:
			retry++
			p, t = afterStar, retry
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

func escapes(pattern string, i int) bool {
	return i+1 < len(pattern) && pattern[i] == '\\' && strings.IndexByte(`*()\`, pattern[i+1]) >= 0
}

// firstStar returns the offset of the first wildcard, or -1.
func firstStar(pattern string) int {
	for i := 0; i < len(pattern); i++ {
		if escapes(pattern, i) {
			i++
		} else if pattern[i] == '*' {
			return i
		}
	}
	return -1
}

// commandMatches applies a Bash specifier, in which a final " *" or ":*" stands for any arguments, or none.
func commandMatches(spec, command string) bool {
	if spec == command {
		return true
	}
	if !strings.HasSuffix(spec, ":*") && !strings.HasSuffix(spec, " *") {
		return wildcard(spec, command)
	}
	prefix := strings.TrimRight(spec[:len(spec)-2], " ")
	if !strings.ContainsAny(prefix, `*\`) {
		rest, ok := strings.CutPrefix(command, prefix)
		return ok && (rest == "" || rest[0] == ' ')
	}
	return wildcard(prefix, command) || wildcard(prefix+" *", command)
}
