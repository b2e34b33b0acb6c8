package catalog

import (
	"iter"
	"strings"
	"sync"
)

// index holds the headings of programs. It grows by a file at a time, so a common program is found without reading the rest.
var index struct {
	sync.Mutex
	files    int
	listings []*listing
	families []*listing // those with a name such as "*-gcc"
}

// listing is a program's heading and all that follows it.
type listing struct {
	heading, rest string
	letters       uint64   // a bit for the start of each name, which rules most listings out at a glance
	program       *Program // once it has been asked for
}

func letterOf(name string) uint64 { return 1 << ((uint(name[0])*7 + uint(len(name))) % 64) }

func lookup(name string) *Program {
	if name == "" {
		return nil
	}
	index.Lock()
	defer index.Unlock()
	found := exactly(name)
	for i := 0; found == nil && i < len(index.families); i++ {
		if index.families[i].names(func(pattern string) bool { return fits(pattern, name) }) {
			found = index.families[i]
		}
	}
	if found == nil {
		return nil
	}
	if found.program == nil {
		found.program = readProgram(found.heading, found.rest)
	}
	return found.program
}

func exactly(name string) *listing {
	letter := letterOf(name)
	for i := 0; i < len(index.listings) || indexNextFile(); i++ {
		if l := index.listings[i]; l.letters&letter != 0 && l.names(func(listed string) bool { return listed == name }) {
			return l
		}
	}
	return nil
}

func (l *listing) names(matches func(string) bool) bool {
	for name := range strings.FieldsSeq(l.heading) {
		if matches(name) {
			return true
		}
	}
	return false
}

// indexNextFile reports whether there were more programs to add.
func indexNextFile() bool {
	before := len(index.listings)
	for texts := files(); index.files < len(texts) && len(index.listings) == before; index.files++ {
		for heading, rest := range headings(texts[index.files]) {
			if strings.Contains(heading, " / ") {
				continue
			}
			l := &listing{heading: heading, rest: rest}
			for name := range strings.FieldsSeq(heading) {
				l.letters |= letterOf(name)
			}
			if index.listings = append(index.listings, l); strings.Contains(heading, "*") {
				index.families = append(index.families, l)
			}
		}
	}
	return len(index.listings) > before
}

// headings yields each heading of a text, with all that follows it.
func headings(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for {
			at := strings.IndexByte(text, '[')
			if at < 0 {
				return
			}
			opens := at > 0 && text[at-1] == '\n'
			if text = text[at+1:]; !opens {
				continue
			}
			if heading, rest, _ := strings.Cut(text, "]"); !yield(heading, rest) {
				return
			}
		}
	}
}
