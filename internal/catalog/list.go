package catalog

import (
	"iter"
	"path"
	"strings"
)

// Words is a list whose entries match as they stand.
type Words string

// Has reports whether a word is in the list.
func (l Words) Has(word string) bool {
	return word != "" && word[0] != '#' && !strings.Contains(word, "\n") && strings.Contains(string(l), "\n"+word+"\n")
}

// HasAny reports whether any of the words is in the list.
func (l Words) HasAny(words []string) bool {
	for _, word := range words {
		if l.Has(word) {
			return true
		}
	}
	return false
}

// Ends reports whether the last of a name's pieces is in the list.
func (l Words) Ends(name string) bool {
	words := Pieces(name)
	return len(words) > 0 && l.Has(words[len(words)-1])
}

// Patterns is a list whose entries may hold wildcards.
type Patterns string

// Has reports whether a word matches an entry.
func (l Patterns) Has(word string) bool {
	for entry := range entries(string(l)) {
		if fits(entry, word) {
			return true
		}
	}
	return false
}

// Paths is a list of files, in lower case. An entry that ends in a slash is a folder at any depth, with all that it
// holds; any other matches the end of a path.
type Paths string

// Has reports whether a path, in lower case and with forward slashes, matches an entry.
func (l Paths) Has(file string) bool {
	base, rooted := path.Base(file), "/"+file+"/"
	for entry := range entries(string(l)) {
		switch {
		case strings.HasSuffix(entry, "/"):
			if strings.Contains(rooted, entry) && strings.Contains(rooted, "/"+entry) {
				return true
			}
		case strings.Contains(entry, "/"):
			if fits("*/"+entry+"/", rooted) {
				return true
			}
		case fits(entry, base):
			return true
		}
	}
	return false
}

// Signs is a list of pieces of source text, written as Squash leaves them.
type Signs string

// Find returns the first entry that occurs in a text, or the empty string.
func (l Signs) Find(text string) string {
	text = Squash(text)
	for entry := range entries(string(l)) {
		if strings.Contains(text, entry) {
			return entry
		}
	}
	return ""
}

// All yields the entries.
func (l Signs) All() iter.Seq[string] { return entries(string(l)) }

// entries yields the lines of a list. A comment is a line that starts with "# ".
func entries(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(text, "\n") {
			if line != "" && !strings.HasPrefix(line, "# ") && !yield(line) {
				return
			}
		}
	}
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

// Fits reports whether a word matches any alternative of a pattern such as "rm|del*".
func Fits(pattern, word string) bool {
	for alternative := range strings.SplitSeq(pattern, "|") {
		if fits(alternative, word) {
			return true
		}
	}
	return false
}

// fits matches a pattern in which "*" stands for any text, slashes included, and nothing else is special.
func fits(pattern, word string) bool {
	first, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return first == word
	}
	word, ok := strings.CutPrefix(word, first)
	for ok {
		var part string
		if part, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(word, part)
		}
		_, word, ok = strings.Cut(word, part)
	}
	return false
}

// Pieces cuts a name into lower-case words, at punctuation and at changes of case.
func Pieces(name string) (parts []string) {
	start := -1
	for i, r := range name + " " {
		lower, upper := r >= 'a' && r <= 'z' || r >= '0' && r <= '9', r >= 'A' && r <= 'Z'
		if start >= 0 && (!lower && !upper || upper && name[i-1] >= 'a') {
			parts, start = append(parts, strings.ToLower(name[start:i])), -1
		}
		if start < 0 && (lower || upper) {
			start = i
		}
	}
	return parts
}
