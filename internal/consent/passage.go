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
	// heading is the one above it, and lead the line ending in a colon that introduces it.
	heading, lead string
	ban           string // the form of a limit under which it is listed, such as "never"
}

// layout follows Markdown from one line to the next.
type layout struct {
	passages              []passage
	heading, lead, header string
	headingBan, leadBan   string
	leadIndent            int // of the item that is the lead; negative for a paragraph
	fenced, open          bool
}

// maxPassage bounds the joining of wrapped lines, in bytes, which keeps reading linear.
const maxPassage = 2000

func passages(text string) []passage {
	var l layout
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
		l.heading = strings.TrimLeft(text, "# ")
		l.lead, l.headingBan, l.leadBan = "", banIn(l.heading), ""
		l.passages = append(l.passages, passage{text: l.heading, line: number, heading: l.heading})
	case text[0] == '|':
		l.readRow(p, text)
	default:
		l.readProse(p, text, indent, wasOpen)
	}
}

func (l *layout) readProse(p passage, text string, indent int, wasOpen bool) {
	text, tagged := untagged(text)
	p.quoted = p.quoted || tagged
	text, p.number, p.item = unlisted(text)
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
	p.text, p.heading, p.lead = text, l.heading, l.lead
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
