package code

import (
	"cmp"
	"embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gardefou/gardefou/internal/analyze/lexicon"
	"github.com/gardefou/gardefou/internal/catalog"
)

//go:embed models/*.txt
var models embed.FS

//go:embed common.txt
var commonText string

// common holds what is the same in every language.
var common = lexicon.Table{Text: commonText}

// loaded holds each language that has been asked for, by name.
var loaded sync.Map

// language is a syntax and the model of its libraries.
type language struct {
	*lexicon.Table
	comments []lexicon.Entry // what opens one, and what closes it if the line's end does not
	quotes   []quoting
}

// quoting is one way of writing a string.
type quoting struct {
	open, close string
	lines       bool   // it may span lines
	raw         bool   // a backslash escapes nothing
	runs        bool   // it is a shell command
	character   bool   // it holds one character, and the quote has other uses too
	fills       string // what opens a placeholder: "{", "${", "#{", or "$" for a plain variable
}

func languageNamed(name string) *language {
	if known, found := loaded.Load(name); found {
		return known.(*language)
	}
	text, err := models.ReadFile("models/" + name + ".txt")
	if err != nil {
		return languageNamed("other")
	}
	l := &language{Table: &lexicon.Table{Text: string(text)}}
	l.comments = l.Exact("syntax", "comment")
	for _, entry := range l.Exact("syntax", "string") {
		has := func(trait string) bool { return slices.Contains(entry[1:], trait) }
		q := quoting{open: entry[0], close: entry[0], lines: has("lines"), raw: has("raw"), runs: has("runs"), character: has("character")}
		if at := slices.Index(entry, "fills"); at > 0 {
			q.fills = entry[at+1]
		}
		if at := slices.Index(entry, "until"); at > 0 {
			q.close = entry[at+1]
		}
		l.quotes = append(l.quotes, q)
	}
	loaded.Store(name, l)
	return l
}

// can reports whether the syntax has a trait.
func (l *language) can(trait string) bool { return l.Exact("syntax", trait) != nil }

// keyword returns the part that a word plays in the grammar, or "" for a name.
func (l *language) keyword(t token) string {
	if t.kind != name {
		return ""
	}
	if entry, found := l.Find("keyword", t.text); found {
		return cmp.Or(entry.Field(0), "other")
	}
	return ""
}

// entries returns what a section says of a dotted name: of all of it, then of each of its endings, then of what
// it begins with.
func (l *language) entries(section, dotted string) (entries []lexicon.Entry) {
	tables := [...]*lexicon.Table{l.Table, &common}
	for key := dotted; key != ""; {
		for _, table := range tables {
			entries = append(entries, table.Exact(section, key)...)
		}
		switch at := strings.IndexByte(key[1:], '.'); {
		case key[0] != '.':
			key = "." + key
		case at < 0:
			key = ""
		default:
			key = key[1+at:]
		}
	}
	for _, table := range tables {
		entries = append(entries, table.Prefixed(section, dotted)...)
	}
	return entries
}

// LanguageOf returns the language of a file by its ending, or "" if it is none that this package reads.
func LanguageOf(file string) string {
	if name := catalog.Language(path.Ext(file)); name != "shell" && name != "powershell" {
		return name
	}
	return ""
}
