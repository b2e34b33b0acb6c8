// Package lexicon reads the tables in which a front end keeps the vocabulary of a language.
//
// A table has sections, each under "[ name ]". Every other line is a comment after "#", or an entry: a word, and
// then the fields that say what it means. A word may have several entries.
package lexicon

import (
	"strings"
	"sync"
)

// Entry is what a table says of a word.
type Entry []string

// Field returns one of the entry's fields, or "" past the last.
func (e Entry) Field(i int) string {
	if i < len(e) {
		return e[i]
	}
	return ""
}

// Table indexes a section when it is first used, so that a process pays only for what it looks up.
type Table struct {
	Text string

	lock     sync.Mutex
	sections map[string]*section
}

type section struct {
	entries  map[string][]Entry
	prefixes []string // of the words that end in "*", as they were listed
}

func (t *Table) section(name string) *section {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.sections == nil {
		t.sections = map[string]*section{}
	}
	if t.sections[name] == nil {
		t.sections[name] = t.index(name)
	}
	return t.sections[name]
}

func (t *Table) index(name string) *section {
	heading := "\n[ " + name + " ]"
	text, found := strings.CutPrefix(t.Text, heading[1:])
	if !found {
		_, text, found = strings.Cut(t.Text, heading)
	}
	if !found {
		panic("lexicon: no section " + name)
	}
	s := &section{entries: map[string][]Entry{}}
	for line := range strings.Lines(text) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0 || fields[0] == "#":
		case fields[0] == "[":
			return s
		default:
			s.entries[fields[0]] = append(s.entries[fields[0]], fields[1:])
			if prefix, open := strings.CutSuffix(fields[0], "*"); open {
				s.prefixes = append(s.prefixes, prefix)
			}
		}
	}
	return s
}

// Exact returns the entries of a word. It panics if there is no such section, as do the other methods.
func (t *Table) Exact(section, word string) []Entry { return t.section(section).entries[word] }

// Prefixed returns the entries of the first word that ends in "*" and otherwise begins the given one.
func (t *Table) Prefixed(section, word string) []Entry {
	s := t.section(section)
	for _, prefix := range s.prefixes {
		if strings.HasPrefix(word, prefix) {
			return s.entries[prefix+"*"]
		}
	}
	return nil
}

// Find returns a word's own first entry, or else that of its prefix.
func (t *Table) Find(section, word string) (entry Entry, found bool) {
	entries := t.Exact(section, word)
	if entries == nil {
		entries = t.Prefixed(section, word)
	}
	if entries == nil {
		return nil, false
	}
	return entries[0], true
}

// Has reports whether Find would find the word.
func (t *Table) Has(section, word string) bool {
	_, found := t.Find(section, word)
	return found
}

// All returns every entry of a section by its word, for the tests that validate a table.
func (t *Table) All(section string) map[string][]Entry { return t.section(section).entries }
