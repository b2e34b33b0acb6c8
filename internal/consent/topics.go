package consent

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
)

// A message with more names or more bytes than these may be about anything.
const (
	maxTopics  = 150
	maxTopical = 16 << 10
)

// Topics is what a message speaks of. It grants nothing: it tells a concern that the user may have meant from
// one that they cannot have.
type Topics struct {
	Acts  []effect.Act `json:"acts,omitempty"`
	Names string       `json:"names,omitempty"` // between blanks
	// Open says that it may be about anything: it agrees to something, is not in English, or says too much.
	Open bool `json:"open,omitempty"`
	Citation
}

func topicsOf(text string) Topics {
	t := Topics{Citation: Citation{Quote: text}}
	names, seen, known := []string{""}, map[string]bool{}, false
	said := split(text)
	for _, w := range said.without(filler, pronoun, conjunction, preposition) {
		if seen[w.text] {
			continue
		}
		seen[w.text], known = true, known || english().known[w.text]
		t.hint(w.text)
		for _, name := range append(pieces(w.text), w.text) {
			if len(name) > 3 {
				t.hint(name)
			}
			if name = singular(name); len(names) <= maxTopics && len(name) < 60 && !strings.Contains(name, " ") && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	t.Names = strings.Join(names, " ") + " "
	t.Open = len(names) > maxTopics || said.isForeign() || len(said) > 0 && !known && !said.has(filler, pronoun, preposition)
	return t
}

func (t *Topics) hint(name string) {
	if !hasForm(name, hint) {
		return
	}
	for _, act := range effect.Acts() {
		if hasForm(name, of(hint, act)) && !slices.Contains(t.Acts, act) {
			t.Acts = append(t.Acts, act)
		}
	}
}

// topicsAt also takes in what a message answers. A slash command may stand for anything.
func topicsAt(m history.Message) Topics {
	t := topicsOf(m.Text[:min(len(m.Text), maxTopical)])
	t.Open = t.Open || len(m.Text) > maxTopical
	opening := split(m.Text[:min(len(m.Text), 40)])
	agrees := len(opening) > 0 && (opening[0].is(agreement, ordinal) || strings.Trim(opening[0].text, "0123456789+#") == "")
	answers := m.Proposal != "" && (agrees || strings.Contains(m.Proposal, "?") && !strings.Contains(m.Text, "?"))
	t.Open = t.Open || answers || IsPlainYes(m.Text) || m.Source != history.Typed || strings.HasPrefix(m.Text, "/")
	return t
}

func (l *Ledger) addTopics(t Topics, from Citation) {
	t.Citation = cite(t.Citation, from)
	l.Hand = append(l.Hand, t)
	l.Hand = l.Hand[max(0, len(l.Hand)-3*atHand):]
}

func (l *Ledger) describe(acts []effect.Act) {
	l.Described = slices.Compact(slices.Sorted(slices.Values(append(l.Described, acts...))))
}

// mentions reports whether the message has a name.
func (t Topics) mentions(name string) bool {
	return name != "" && strings.Contains(t.Names, " "+singular(lower(name))+" ")
}

func (t Topics) mentionsAny(c class) bool {
	return slices.ContainsFunc(strings.Fields(t.Names), func(name string) bool { return hasForm(name, c) })
}

// touches reports whether a message shares a kind of act or a name with an effect.
func (t Topics) touches(e effect.Effect) bool {
	if t.Open || slices.Contains(t.Acts, e.Act) {
		return true
	}
	names := pieces(e.Operation)
	for _, program := range slices.Concat(e.Command[:min(1, len(e.Command))], e.Via[:max(0, len(e.Via)-1)]) {
		names = append(names, pieces(path.Base(program))...)
	}
	return t.mentionsTarget(e) || slices.ContainsFunc(names, func(name string) bool {
		return t.mentions(name) || slices.Contains(t.Acts, effect.Act(name)) // "ship it" may mean all that deploy.sh does
	})
}

func (t Topics) mentionsTarget(e effect.Effect) bool {
	return slices.ContainsFunc(e.Targets, func(target effect.Target) bool {
		usual := target.Kind == effect.Repository && target.Implied
		return !usual && slices.ContainsFunc(slices.Concat(pieces(target.Name), pieces(target.Noun), target.Aliases), t.mentions)
	})
}

// MayHaveMeant returns the latest words of the work at hand that touch an effect. An instructions file that
// speaks of its act gives no quotation.
func (l *Ledger) MayHaveMeant(e effect.Effect) (Citation, bool) {
	for _, t := range slices.Backward(l.Hand) {
		if t.touches(e) {
			return t.Citation, true
		}
	}
	return Citation{}, slices.Contains(l.Described, e.Act)
}

// IsTheTask reports whether an edit to a CI or instructions file is what the work at hand is about.
func (l *Ledger) IsTheTask(e effect.Effect) bool {
	name := lower(e.Main().Name)
	name = name[strings.LastIndexByte(name, '/')+1:]
	stem, _, _ := strings.Cut(name, ".")
	return slices.ContainsFunc(l.Hand, func(t Topics) bool {
		return t.mentions(name) || t.mentions(stem) || slices.ContainsFunc(e.Facts, func(f effect.Fact) bool {
			return t.mentionsAny(of(about, f.Name))
		})
	})
}

// Vouches reports whether a model's quotation from a message can stand as consent to an effect. It cannot if neither the message
// nor the work at hand touches the effect, nor if the quotation is plainly an order to work on the code and nothing more.
func (l *Ledger) Vouches(m history.Message, quotation string, e effect.Effect) bool {
	if topicsOf(quotation).touches(e) {
		return true
	}
	grants, _ := ordersIn(quotation)
	onlyEdits := len(grants) > 0 && !slices.ContainsFunc(grants, func(g Grant) bool {
		return !(word{text: g.Verb}).edits() || len(g.Objects) == 0
	})
	spoken := m.File == "" && m.Source != history.Command
	return spoken && !onlyEdits && (topicsAt(m).touches(e) || slices.ContainsFunc(l.Hand, func(t Topics) bool { return t.touches(e) }))
}
