package redact

import (
	"slices"
	"strconv"
	"strings"
)

// Bounds on a value that Hide looks for, in bytes.
const (
	shortestHidden = 4 // a shorter one is no secret, and is everywhere
	hiddenAnywhere = 8 // a shorter one is hidden only as a whole word
)

// Secrets returns the values that Mask would replace. With Hide, they can be kept out of other text that quotes them
// without the place that gave them away.
func Secrets(text string) (values []string) {
	for s := (scanner{text: text}); ; {
		found, ok := s.next()
		if !ok {
			return values
		}
		values = append(values, text[found.start:found.end])
	}
}

// Hide replaces each of the values with Marker, wherever it stands in text, and as JSON or Printable would escape it too.
// It leaves values that can be no secret, such as "true" and "80". Hide before Clip, which may cut a value short.
func Hide(text string, values []string) string {
	var found []secret
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		if value = strings.TrimSpace(value); len(value) < shortestHidden || keyword(value) || strings.Contains(Marker, value) {
			continue
		}
		for _, spelling := range spellings(value) {
			found = appendOccurrences(found, text, spelling)
		}
	}
	if len(found) == 0 {
		return text
	}
	slices.SortFunc(found, func(a, b secret) int { return a.start - b.start })
	var hidden strings.Builder
	copied := 0
	for i, s := range found {
		if i == 0 || s.start >= copied {
			hidden.WriteString(text[copied:s.start] + Marker)
		}
		copied = max(copied, s.end)
	}
	return hidden.String() + text[copied:]
}

func spellings(value string) []string {
	quoted := strconv.Quote(value)
	quoted = quoted[1 : len(quoted)-1]
	forHTML := strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`).Replace(quoted)
	return slices.Compact([]string{value, Printable(value), quoted, forHTML})
}

func appendOccurrences(found []secret, text, value string) []secret {
	for from := 0; ; {
		at := strings.Index(text[from:], value)
		if at < 0 {
			return found
		}
		start, end := from+at, from+at+len(value)
		if from = end; len(value) >= hiddenAnywhere || isWholeWord(text, start, end, isAlnum) {
			found = append(found, secret{start: start, end: end})
		}
	}
}
