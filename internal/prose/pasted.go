package prose

import (
	"slices"
	"strings"
)

// ownWords drops what a writer pasted or reports: fenced and tagged blocks, quoted lines, long quotations,
// and the passage after "so-and-so says:".
func ownWords(text string) string {
	var own strings.Builder
	closer, reported, started := "", false, false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case closer != "":
			if strings.Contains(trimmed, closer) {
				closer, reported = "", false
			}
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, `"""`) || strings.HasPrefix(trimmed, "~~~"):
			if !strings.Contains(trimmed[3:], trimmed[:3]) {
				closer = trimmed[:3]
			}
		case closingTag(trimmed) != "" && strings.Contains(text, closingTag(trimmed)):
			if !strings.Contains(trimmed, closingTag(trimmed)) {
				closer = closingTag(trimmed)
			}
		case strings.HasPrefix(trimmed, ">"):
			reported = false
		case reported:
			reported, started = trimmed != "" || !started, trimmed != ""
		default:
			line = dropQuotations(line)
			if at := reportStart(line); at >= 0 {
				reported, started = strings.TrimSpace(line[at:]) == "", false
				line = line[:at] + "\n"
			}
			own.WriteString(line)
		}
	}
	return own.String()
}

func closingTag(line string) string {
	name, opens := strings.CutPrefix(line, "<")
	end := strings.IndexAny(name, "> ")
	if !opens || end < 1 {
		return ""
	}
	return "</" + name[:end] + ">"
}

// dropQuotations removes quotations long enough to be somebody's sentence. A short one is a name.
func dropQuotations(line string) string {
	const sentenceWords = 5
	for _, marks := range [...][2]string{{`"`, `"`}, {"“", "”"}, {"«", "»"}, {" '", "'"}} {
		var kept strings.Builder
		for {
			before, rest, opened := strings.Cut(line, marks[0])
			quotation, after, closed := strings.Cut(rest, marks[1])
			if !opened || !closed {
				break
			}
			if kept.WriteString(before); len(strings.Fields(quotation)) < sentenceWords {
				kept.WriteString(marks[0] + quotation + marks[1])
			} else {
				kept.WriteString(" …. ")
			}
			line = after
		}
		line = kept.String() + line
	}
	return line
}

// reportStart returns where reported words begin in a line, or -1.
func reportStart(line string) int {
	for at := 0; ; {
		colon := strings.Index(line[at:], ":")
		if colon < 0 {
			return -1
		}
		before := strings.Fields(line[at : at+colon])
		at += colon + 1
		if at < len(line) && !strings.ContainsRune(" \r\n", rune(line[at])) {
			continue
		}
		if slices.ContainsFunc(before[max(len(before)-4, 0):], func(word string) bool { return slices.Contains(Senses(word), "g.reported") && word != "writes" }) &&
			!slices.Contains(before, "I") {
			return at
		}
	}
}
