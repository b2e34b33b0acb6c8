package consent

import (
	"slices"
	"strings"
)

// word is a word in lower case, a phrase of the lexicon, a mark of punctuation, or a span in quotation marks or backticks.
type word struct {
	text     string
	span     bool
	from, to int // in the passage
}

func (w word) is(classes ...class) bool { return !w.span && has(w.text, classes...) }

func (w word) isMark() bool { return !w.span && len(w.text) == 1 && strings.Contains(",;:()", w.text) }

func (w word) isVerb() bool { return w.is(verb, editingVerb, otherVerb, runningVerb) }

func (w word) isGerund() bool {
	return strings.HasSuffix(w.text, "ing") && hasForm(w.text, sweepingVerb)
}

type words []word

func (ws words) has(classes ...class) bool {
	return slices.ContainsFunc(ws, func(w word) bool { return w.is(classes...) })
}

// without drops the punctuation and the words of some classes.
func (ws words) without(classes ...class) words {
	return slices.DeleteFunc(slices.Clone(ws), func(w word) bool { return w.isMark() || w.is(classes...) })
}

func (ws words) only(classes ...class) bool { return len(ws.after(classes...)) == 0 }

// after drops the leading words of some classes.
func (ws words) after(classes ...class) words {
	for len(ws) > 0 && (ws[0].isMark() || ws[0].is(classes...)) {
		ws = ws[1:]
	}
	return ws
}

// cut splits before the first word of some classes.
func (ws words) cut(classes ...class) (before, rest words) {
	if at := slices.IndexFunc(ws, func(w word) bool { return w.is(classes...) }); at >= 0 {
		return ws[:at], ws[at:]
	}
	return ws, nil
}

// parts splits a list at its punctuation and its conjunctions.
func (ws words) parts() (parts []words) {
	for ws = ws.after(conjunction); len(ws) > 0; ws = ws.after(conjunction) {
		part := ws.firstPart()
		parts, ws = append(parts, part), ws[len(part):]
	}
	return parts
}

func (ws words) firstPart() words {
	ws = ws.after(conjunction)
	if end := slices.IndexFunc(ws, func(w word) bool { return w.isMark() || w.is(conjunction) }); end >= 0 {
		return ws[:end]
	}
	return ws
}

func (ws words) texts() (texts []string) {
	for _, w := range ws {
		texts = append(texts, w.text)
	}
	return texts
}

type sentence struct {
	words    words // as written, one by one
	passage  string
	question bool
}

// maxSentence bounds the words that are weighed together, which keeps reading linear.
const maxSentence = 80

// source returns words as they were written.
func (s sentence) source(ws words) string {
	if len(ws) == 0 {
		return ""
	}
	return s.passage[ws[0].from:ws[len(ws)-1].to]
}

func (s sentence) quote() string { return strings.Trim(s.source(s.words), "*_ ") }

func split(text string) (all words) {
	for _, s := range sentences(text) {
		all = append(all, phrased(s.words)...)
	}
	return all
}

func sentences(text string) (all []sentence) {
	current := sentence{passage: text}
	for at := 0; at < len(text); {
		var ending string
		current.words, ending, at = scan(current.words, text, at)
		if strings.ContainsAny(ending, ".!?。？！") || len(current.words) > maxSentence || at == len(text) {
			if current.question = strings.ContainsAny(ending, "?？"); len(current.words) > 0 {
				all = append(all, current)
			}
			current = sentence{passage: text}
		}
	}
	return all
}

// scan adds the word or the span at a place, and the punctuation around it.
func scan(ws words, text string, at int) (_ words, ending string, next int) {
	start := len(text) - len(strings.TrimLeft(text[at:], " \t\n*([❌🚫⛔✗⚠\ufe0f"))
	if strings.Contains(text[at:start], "(") {
		ws = append(ws, word{text: "(", from: start, to: start})
	}
	inner, from := spanAt(text, start)
	next = len(text)
	if space := strings.IndexAny(text[from:], " \t\n"); space >= 0 {
		next = from + space
	}
	bare := strings.TrimRight(text[from:next], "*)].,;:!?\"'”’…。？！")
	ending = text[from+len(bare) : next]
	switch {
	case inner != "":
		ws = append(ws, word{lower(inner), true, start, from})
	case bare == "-" || bare == "--" || bare == "—" || bare == "–":
		ws = append(ws, word{text: ";", from: start, to: start})
	case bare != "":
		ws = spelled(ws, word{lower(strings.TrimLeft(bare, "\"'“‘")), false, start, from + len(bare)})
	}
	for _, mark := range ending {
		if strings.ContainsRune(",;:)", mark) && len(ws) > 0 {
			ws = append(ws, word{text: string(mark), from: ws[len(ws)-1].to, to: ws[len(ws)-1].to})
		}
	}
	return ws, ending, next
}

// spanAt returns the text of the span that opens at a place, and where it ends. With none there, that is the same place.
func spanAt(text string, at int) (inner string, end int) {
	const maxSpan = 400
	for _, marks := range [...][2]string{{"`", "`"}, {`"`, `"`}, {"“", "”"}} {
		if rest, opens := strings.CutPrefix(text[at:min(at+maxSpan, len(text))], marks[0]); opens {
			if inner, _, closes := strings.Cut(rest, marks[1]); closes && inner != "" {
				return inner, at + len(marks[0]) + len(inner) + len(marks[1])
			}
		}
	}
	return "", at
}

// spelled adds a word as the lexicon spells it. One that the lexicon lacks is a name, and stays as it is.
func spelled(ws words, w word) words {
	plain := strings.Trim(strings.ReplaceAll(strings.ReplaceAll(w.text, "'", ""), "’", ""), "_")
	if english().known[plain] {
		w.text = plain
	}
	if !w.is(spelling) {
		return append(ws, w)
	}
	for part := range strings.FieldsSeq(meaning(plain, spelling)) {
		ws = append(ws, word{part, false, w.from, w.to})
	}
	return ws
}

// phrased joins the words that the lexicon lists as one.
func phrased(ws words) words {
	joined := make(words, 0, len(ws))
	for len(ws) > 0 {
		w, n := ws[0], min(english().phrases[ws[0].text], len(ws))
		for ; n > 1; n-- {
			if text := strings.Join(ws[:n].texts(), " "); english().known[singular(text)] || english().known[text] {
				w.text, w.to = text, ws[n-1].to
				break
			}
		}
		joined, ws = append(joined, w), ws[max(n, 1):]
	}
	return joined
}

// clauses splits where a fragment has a verb of its own. Any other fragment is more of what came before it.
// Each clause but the first starts with the mark or the conjunction that joins it.
func (s sentence) clauses() (clauses []words) {
	start := 0
	for i, w := range s.words {
		if i == start || !w.isMark() && !w.is(conjunction) {
			continue
		}
		if opensClause(s.words[i:].firstPart()) && len(s.words[start:i].after(conjunction)) > 0 {
			clauses, start = append(clauses, s.words[start:i]), i
		}
	}
	return append(clauses, s.words[start:])
}

func opensClause(fragment words) bool {
	head := phrased(fragment).after(opener, aggravation)
	if len(head) > 0 && (head[0].isVerb() || head[0].isGerund() || head.has(finite, forbidding)) {
		return true
	}
	w, limits := findForm(fragment)
	return limits && len(w.before) > 0 && len(w.subject) == 0
}
