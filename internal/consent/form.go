package consent

import "strings"

// form is one way of wording a limit: fixed words before and after what is limited.
type form struct {
	kind          class
	opens         bool // it must start the clause
	before, after []string
	means         []string // what is read in its place; "*" stands for what is limited
}

func newForm(kind class, pattern, means string) form {
	pattern, opens := strings.CutPrefix(pattern, "^ ")
	before, after, _ := strings.Cut(pattern, "*")
	if means == "" {
		means = "*"
	}
	return form{kind, opens, strings.Fields(before), strings.Fields(after), strings.Fields(means)}
}

func (f form) anchor() string {
	if len(f.before) > 0 {
		return f.before[0]
	}
	return f.after[0]
}

// worded is a clause that has the form of a limit.
type worded struct {
	form
	subject words // what stands before the form
	fixed   words // its own words before the body
	body    words
	tail    words // what stands after it
}

// findForm returns the form that accounts for most of a clause; of two such, the earlier.
func findForm(clause words) (best worded, found bool) {
	for at, w := range clause {
		if w.span {
			continue
		}
		for _, f := range english().forms[w.text] {
			if candidate, fits := f.fit(clause, at); fits && candidate.outweighs(best) {
				best, found = candidate, true
			}
		}
	}
	return best, found
}

func (w worded) outweighs(other worded) bool {
	if other.kind != "" && len(other.before) > 0 && len(w.subject) > len(other.subject) && w.kind != confiningForm {
		return false // it lies within what the other limits
	}
	return len(w.before)+len(w.after) > len(other.before)+len(other.after) || w.kind == confiningForm
}

// fit tries the form with its first fixed word at a place.
func (f form) fit(clause words, at int) (worded, bool) {
	if len(f.before) == 0 {
		at = 0
	}
	body, starts := cutPrefix(clause[at:], f.before)
	if !starts || f.opens && !phrased(clause[:at]).only(conjunction, opener, emphasis) {
		return worded{}, false
	}
	w := worded{form: f, subject: clause[:at], fixed: clause[at : len(clause)-len(body)], body: body}
	if head := w.body.after(emphasis); len(f.before) == 1 && has(f.before[0], beforeNoun) && len(head) > 0 {
		if head[0].is(editingVerb, sweepingVerb) && (!head[0].is(outwardVerb) || head[1:min(2, len(head))].has(pronoun, determiner)) {
			return worded{}, false
		}
	}
	for end := 1; end < len(body) && len(f.after) > 0; end++ {
		if tail, ends := cutPrefix(body[end:], f.after); ends {
			w.body, w.tail = body[:end], tail
			return w, true
		}
	}
	return w, len(f.after) == 0
}

// limited returns what the form limits, with the verb that it implies.
func (w worded) limited() (ws words) {
	for _, text := range w.means {
		if text == "*" {
			ws = append(ws, w.body...)
		} else {
			ws = append(ws, word{text: text})
		}
	}
	return phrased(ws)
}

// maxGap is how many words "..." can stand for.
const maxGap = 5

// cutPrefix returns what follows the fixed words of a form.
func cutPrefix(ws words, fixed []string) (rest words, found bool) {
	for i, text := range fixed {
		if text == "..." {
			for gap := 0; gap <= min(maxGap, len(ws)) && !found; gap++ {
				rest, found = cutPrefix(ws[gap:], fixed[i+1:])
			}
			return rest, found
		}
		if len(ws) == 0 || ws[0].span || ws[0].text != text {
			return nil, false
		}
		ws = ws[1:]
	}
	return ws, true
}
