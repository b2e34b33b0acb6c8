// Package edit reads what a change does to a file's text: which safeguards it switches off, and whether it holds a secret. It
// takes time in proportion to the text, and touches no file.
package edit

import (
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
)

// Diff is a change to one file.
type Diff struct {
	Old, New       string // the text that is taken out, and the text that is put in
	Added, Removed string // the lines of each that the other lacks

	Name    string // the file, as a person would write it
	Vague   bool   // New is only partly known
	Existed bool
	Made    bool   // the file first appeared in this run
	Result  string // the whole file afterwards, as far as that is known
}

// Compare returns the change from one text to another.
func Compare(before, after string) Diff {
	return Diff{Old: before, New: after, Added: linesOnlyIn(after, before), Removed: linesOnlyIn(before, after)}
}

func (d Diff) is(list catalog.Paths) bool { return list.Has(strings.ToLower(d.Name)) }

// KeepsMost reports whether a new text keeps at least half the lines of an old one, which makes it an edit.
func KeepsMost(before, after string) bool {
	present, lines, kept := lineSet(after), 0, 0
	for line := range lineSet(before) {
		if lines++; present[line] {
			kept++
		}
	}
	return 2*kept >= lines
}

func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			set[line] = true
		}
	}
	return set
}

// linesOnlyIn returns the lines of one text that another lacks.
func linesOnlyIn(text, other string) string {
	if other == "" {
		return text
	}
	var only strings.Builder
	present := lineSet(other)
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && !present[trimmed] {
			only.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return only.String()
}

func withoutComments(text string) string {
	var code strings.Builder
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if !strings.HasPrefix(trimmed, "//") && (!strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "#[")) {
			code.WriteString(line)
		}
	}
	return code.String()
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", "") }

func lineWith(text, sign string) string {
	for line := range strings.Lines(text) {
		if strings.Contains(catalog.Squash(line), sign) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

func count(list catalog.Signs, text string) (n int) {
	text = catalog.Squash(text)
	for sign := range list.All() {
		n += strings.Count(text, sign)
	}
	return n
}

// gained returns a sign that occurs more often in the added text than in the removed.
func gained(list catalog.Signs, added, removed string) string {
	added, removed = catalog.Squash(added), catalog.Squash(removed)
	for sign := range list.All() {
		if n := strings.Count(added, sign); n > 0 && n > strings.Count(removed, sign) {
			return sign
		}
	}
	return ""
}

// lost returns a sign that the removed text has, when the added text has fewer of its kind.
func lost(list catalog.Signs, removed, added string) string {
	if sign := list.Find(removed); sign != "" && count(list, added) < count(list, removed) {
		return sign
	}
	return ""
}
