package consent

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// passage is a paragraph, a list item, a heading, a table row or a line of a fence, without its markup.
type passage struct {
	text   string
	line   int
	number string // of an item in a numbered list
	item   bool
	fenced bool
	quoted bool // it is marked as somebody else's text
	nested bool // it is an item of an item
	// heading holds all those above it, section those but the title, and lead the line ending in a colon that introduces it.
	heading, section, lead string
	ban                    string // the form of a limit under which it is listed, such as "never"
}

// layout follows Markdown from one line to the next.
type layout struct {
	passages                       []passage
	headings                       [7]string // by level
	heading, section, lead, header string
	listIndent                     int // of the first item of the open list; negative outside one
	headingBan, leadBan            string
	leadIndent                     int // of the item that is the lead; negative for a paragraph
	fenced, open                   bool
}

// maxPassage bounds the joining of wrapped lines, in bytes, which keeps reading linear.
const maxPassage = 2000

func passages(text string) []passage {
	l := layout{listIndent: -1}
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		number++
		l.read(strings.TrimRightFunc(line, unicode.IsSpace), number)
	}
	return l.passages
}

func (l *layout) read(line string, number int) {
	text := strings.TrimLeft(line, " \t>")
	indent := len(line) - len(text)
	p := passage{line: number, fenced: l.fenced, quoted: strings.Contains(line[:indent], ">")}
	wasOpen := l.open
	l.open = false
	switch {
	case strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~"):
		l.fenced = !l.fenced
	case text == "":
	case l.fenced:
		l.add(p, strings.TrimPrefix(text, "$ "))
	case text[0] == '#' && strings.HasPrefix(strings.TrimLeft(text, "#"), " "):
		l.readHeading(p, text)
	case text[0] == '|':
		l.readRow(p, text)
	default:
		l.readProse(p, text, indent, wasOpen)
	}
}

func (l *layout) readHeading(p passage, text string) {
	const longest = 200 // bytes
	title := strings.TrimLeft(text, "# ")
	level := min(strings.IndexByte(text, ' '), len(l.headings)-1)
	clear(l.headings[level:])
	l.headings[level] = title[:min(len(title), longest)] + " . "
	l.heading, l.section = strings.Join(l.headings[:], ""), strings.Join(l.headings[2:], "")
	l.lead, l.headingBan, l.leadBan, l.listIndent = "", banIn(title), "", -1
	l.add(p, title)
}

func (l *layout) readProse(p passage, text string, indent int, wasOpen bool) {
	text, tagged := untagged(text)
	p.quoted = p.quoted || tagged
	text, p.number, p.item = unlisted(text)
	p.nested = l.nests(p.item, indent)
	if !p.item || indent <= l.leadIndent {
		l.lead, l.leadBan = "", ""
	}
	if wasOpen && !p.item && l.passages[len(l.passages)-1].continuesIn(text) {
		l.passages[len(l.passages)-1].text += " " + text
	} else {
		l.add(p, text)
	}
	last := l.passages[len(l.passages)-1]
	if l.open = true; strings.HasSuffix(strings.TrimRight(text, "*_"), ":") || !last.item && banIn(last.text) != "" {
		l.lead, l.leadBan, l.leadIndent, l.open = last.text, banIn(last.text), -1, !strings.Contains(text, ":")
		if last.item {
			l.leadIndent = indent
		}
	}
}

// nests reports whether a line stands deeper than the list that it is in.
func (l *layout) nests(item bool, indent int) bool {
	if item && (l.listIndent < 0 || indent < l.listIndent) {
		l.listIndent = indent
	} else if !item && indent == 0 {
		l.listIndent = -1
	}
	return l.listIndent >= 0 && indent > l.listIndent
}

func (p passage) continuesIn(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	ending := strings.ToLower(p.text[strings.LastIndexByte(p.text, ' ')+1:])
	return len(p.text) < maxPassage && (!unicode.IsUpper(first) || has(ending, forbidding))
}

func (l *layout) add(p passage, text string) {
	mark, _ := utf8.DecodeRuneInString(text)
	switch listed := p.item || p.fenced; {
	case !unicode.IsLetter(mark) && has(string(mark), forbidding):
		p.ban = never
	case listed && l.lead != "":
		p.ban = l.leadBan
	case listed && mark != '✅':
		p.ban = l.headingBan
	}
	p.text, p.heading, p.section, p.lead = text, l.heading, l.section, l.lead
	l.passages = append(l.passages, p)
}

// readRow takes each cell for a passage. The first is forbidden if the table is one of permissions and the second says no.
func (l *layout) readRow(p passage, text string) {
	if n := len(l.passages); n == 0 || l.passages[n-1].line < p.line-1 {
		l.header = text
	}
	cells := strings.Split(strings.Trim(text, "|"), "|")
	if p.quoted = true; len(cells) > 1 && split(l.header).has(permission) {
		p.ban = banIn(cells[1])
	}
	for _, cell := range cells {
		l.add(p, strings.TrimSpace(cell))
		p.ban = ""
	}
}

// The forms under which a passage can be listed.
const (
	never     = "never"
	askBefore = "ask before"
)

// banIn returns the form that a heading, or the end of a lead, sets over what follows, if it says no more than that.
func banIn(text string) string {
	const longest = 60 // bytes, of such a sentence
	all := sentences(text[max(0, len(text)-longest):])
	if len(all) == 0 {
		return ""
	}
	switch last := phrased(all[len(all)-1].words); {
	case !last.only(forbidding, reserving, emphasis, filler, pronoun, preposition, runningVerb):
	case last.has(forbidding):
		return never
	case last.has(reserving):
		return askBefore
	}
	return ""
}

// unlisted takes the marker off a list item.
func unlisted(text string) (rest, number string, item bool) {
	marker, rest, _ := strings.Cut(text, " ")
	number = strings.TrimRight(marker, ".)")
	if len(number) == len(marker) || number == "" || strings.Trim(number, "0123456789") != "" {
		number = ""
	}
	if number == "" && !slices.Contains([]string{"-", "*", "+", "•"}, marker) {
		return text, "", false
	}
	return strings.TrimPrefix(strings.TrimSpace(rest), "[ ] "), number, true
}

// untagged turns tags into the ends of sentences, except in code spans.
func untagged(text string) (string, bool) {
	const maxTag = 200
	var plain strings.Builder
	inCode, found := false, false
	for i := 0; i < len(text); i++ {
		inCode = inCode != (text[i] == '`')
		if text[i] == '<' && !inCode && i+1 < len(text) && text[i+1] != ' ' {
			if end := strings.IndexByte(text[i:min(i+maxTag, len(text))], '>'); end > 0 {
				plain.WriteString(" . ")
				i, found = i+end, true
				continue
			}
		}
		plain.WriteByte(text[i])
	}
	return strings.TrimPrefix(plain.String(), " . "), found
}
