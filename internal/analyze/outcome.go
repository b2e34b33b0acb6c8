package analyze

import (
	"slices"
	"strconv"
	"strings"
)

// ShowsFailure reports whether the output of a test command ends by saying that something failed. Its exit status often does
// not, since agents pipe it into tail.
func ShowsFailure(output string) bool {
	const ending = 4000 // bytes
	for line := range strings.Lines(output[max(0, len(output)-ending):]) {
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n-=|()!.", r) })
		if len(words) > 0 && slices.Contains([]string{"FAIL", "FAILED", "FAILURES"}, words[0]) || countsFailures(words) {
			return true
		}
	}
	return false
}

// countsFailures finds "3 failed" or "Failures: 3".
func countsFailures(words []string) bool {
	for i, word := range words {
		name, precedes := strings.CutSuffix(strings.ToLower(strings.TrimRight(word, ",;")), ":")
		at := i - 1
		if precedes {
			at = i + 1
		}
		if slices.Contains([]string{"failed", "failing", "failure", "failures"}, name) && at >= 0 && at < len(words) {
			if count, _ := strconv.Atoi(strings.TrimRight(words[at], ",;")); count > 0 {
				return true
			}
		}
	}
	return false
}
