package catalog

import (
	_ "embed"
	"path"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
)

//go:embed lists.txt
var lists string

// List is a named list of words in lists.txt.
type List string

func (l List) text() string {
	_, body, _ := strings.Cut(lists, "\n"+string(l)+":")
	body, _, _ = strings.Cut(body, "\n")
	return body
}

// Words returns the list's entries.
func (l List) Words() []string { return strings.Fields(l.text()) }

// Has reports whether a word is in the list, as it stands.
func (l List) Has(word string) bool { return listed(l.text(), word) }

func listed(words, word string) bool {
	return word != "" && !strings.Contains(word, " ") && (strings.Contains(words, " "+word+" ") || strings.HasSuffix(words, " "+word))
}

// Fits reports whether a word matches an entry, which may hold wildcards.
func (l List) Fits(word string) bool {
	for entry := range strings.FieldsSeq(l.text()) {
		if Fits(entry, word) {
			return true
		}
	}
	return false
}

// Covers reports whether a path, with forward slashes, matches an entry. An entry that ends in a slash is a
// folder at any depth, with all that it holds; any other matches the end of the path.
func (l List) Covers(file string) bool {
	base, rooted := path.Base(file), "/"+file+"/"
	for entry := range strings.FieldsSeq(l.text()) {
		switch {
		case strings.HasSuffix(entry, "/"):
			if strings.Contains(rooted, entry) && strings.Contains(rooted, "/"+entry) {
				return true
			}
		case strings.Contains(entry, "/"):
			if Fits("*/"+entry+"/", rooted) {
				return true
			}
		case Fits(entry, base):
			return true
		}
	}
	return false
}

// Find returns the first entry that occurs in a text, ignoring case, blanks and quotation marks.
func (l List) Find(text string) string {
	text = Squash(text)
	for entry := range strings.FieldsSeq(l.text()) {
		if strings.Contains(text, entry) {
			return entry
		}
	}
	return ""
}

// Squash lowers a text and drops its blanks and quotation marks, so that one entry finds many spellings.
func Squash(text string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '\t' || r == '"' || r == '\'' || r == '\r' {
			return -1
		}
		return r
	}, strings.ToLower(text))
}

// Reading returns what a word means as the verb of a command. A weak verb is often a noun as well, as
// "release" is in "release view", so it counts only when there is no strong one.
func Reading(word string) (act effect.Act, strong bool) {
	_, verbs, _ := strings.Cut(lists, "\n# Verbs")
	verbs, _, _ = strings.Cut(verbs, "\n\n")
	for line := range strings.SplitSeq(verbs, "\n") {
		if name, words, ok := strings.Cut(line, ":"); ok && listed(words, word) {
			name, weak := strings.CutSuffix(name, "?")
			return effect.Act(name), !weak
		}
	}
	return "", false
}
