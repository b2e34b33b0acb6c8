// Package consent says what the user's own words permit and forbid.
//
// Each message is read once into grants and limits, and a Ledger folds them. Decisions consult the ledger,
// never the text. The two are read in opposite ways: a grant needs a plain order that matches an effect both
// ways, while a limit is sought generously. Whatever lies between is for a model, or for the person.
package consent

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
)

// Bounds on a ledger, which keep the cost of a decision apart from how much was said.
const (
	atHand    = 4 // how many of the person's latest messages make up the work at hand
	maxGrants = 60
	maxLimits = 300
	maxQuote  = 240 // bytes
)

// Ledger is what is in force in a run. The zero ledger grants nothing.
type Ledger struct {
	Messages int     `json:"messages,omitempty"` // how many have been added
	Turn     int     `json:"turn,omitempty"`     // how many of those were typed
	Grants   []Grant `json:"grants,omitempty"`
	Limits   []Limit `json:"limits,omitempty"`
	// Hand is what the work at hand speaks of, oldest first, and Described the acts that instructions files speak of.
	Hand      []Topics     `json:"hand,omitempty"`
	Described []effect.Act `json:"described,omitempty"`
	// Recited is the latest message, if it is short enough to be the words that a denial offered.
	Recited Citation `json:"recited,omitzero"`
}

// Add reads the run's next message.
func (l *Ledger) Add(m history.Message) {
	if m.Source == history.Typed {
		l.Turn++
	}
	from := Citation{Source: m.Source, Message: l.Messages, Turn: l.Turn, File: m.File}
	all := passages(m.Text)
	l.Messages++
	switch m.Source {
	case history.ProjectRules, history.UserRules:
		l.describe(topicsOf(m.Text).Acts)
		l.addLimits(limitsIn(all, false), from)
	case history.Command:
		l.addTopics(Topics{Acts: topicsOf(m.Text).Acts}, from)
		l.addLimits(possibly(limitsIn(all, false)), from)
	default:
		l.endGrants(m, from)
		l.addTopics(topicsAt(m), from)
		l.ease(m, all, l.addGrants(m, all, from))
		l.addLimits(limitsIn(all, true), from)
	}
}

// TurnBegan returns the index of the message that the person typed last, or -1.
func (l *Ledger) TurnBegan() int {
	for _, t := range slices.Backward(l.Hand) {
		if t.Source == history.Typed {
			return t.Message
		}
	}
	return -1
}

// Tighten takes the limits of a prompt that is not yet known to be a human's. Add replaces them if it is.
func (l *Ledger) Tighten(prompt string) {
	l.addLimits(possibly(limitsIn(passages(prompt), true)), Citation{Source: history.Typed, Message: l.Messages, Turn: l.Turn + 1})
}

// Reread puts the limits that a model found in the last of some messages in place of code's guesses.
// The literal and the stated ones stay.
func (l *Ledger) Reread(said []history.Message, found []Limit) {
	index, m, turn := len(said)-1, said[len(said)-1], 0
	for _, earlier := range said {
		if earlier.Source == history.Typed {
			turn++
		}
	}
	l.Limits = slices.DeleteFunc(l.Limits, func(old Limit) bool {
		return old.Message == index && !old.Literal && !old.Stated && !old.Confines
	})
	for i := range found {
		found[i].ByModel, found[i].Literal, found[i].Lasting = true, false, m.File != ""
		found[i].Names = slices.DeleteFunc(found[i].Names, func(name string) bool { return strings.TrimSpace(name) == "" })
		if slices.Contains(found[i].Acts, string(effect.Write)) { // removing a file changes it too
			found[i].Acts = append(slices.Clip(found[i].Acts), string(effect.Delete), string(effect.Discard))
		}
		if at := strings.Index(m.Text, found[i].Quote); at >= 0 {
			found[i].Line = 1 + strings.Count(m.Text[:at], "\n")
		}
	}
	l.addLimits(found, Citation{Source: m.Source, Message: index, Turn: turn, File: m.File})
}

// endGrants ends what held only until the person spoke again. A plan outlasts a plain yes, as does any order a yes in a dialog.
func (l *Ledger) endGrants(m history.Message, from Citation) {
	yes, said := IsPlainYes(m.Text), split(m.Text[:min(len(m.Text), maxOrder)])
	retracts := len(m.Text) > maxOrder || said.has(retraction, standing) || said.isForeign()
	l.Grants = slices.DeleteFunc(l.Grants, func(g Grant) bool {
		outlasts := yes && (g.Source == history.Plan || m.Source == history.Answer)
		return retracts || !g.Standing && !outlasts
	})
	if l.Recited = (Citation{}); m.Source != history.Typed {
		return
	}
	if len(m.Text) <= maxClearing {
		l.Recited, l.Recited.Quote = from, m.Text
	}
	l.Limits = slices.DeleteFunc(l.Limits, func(old Limit) bool { return old.Source == history.Command })
	l.Hand = slices.DeleteFunc(l.Hand, func(t Topics) bool { return t.Turn <= l.Turn-atHand })
}

func (l *Ledger) addGrants(m history.Message, all []passage, from Citation) []Grant {
	grants := append(ownOrders(m.Text, all), acceptedOrders(m)...)
	for i, g := range grants {
		grants[i].Citation = cite(g.Citation, from)
	}
	l.Grants = append(l.Grants, grants...)
	l.Grants = l.Grants[max(0, len(l.Grants)-maxGrants):]
	return grants
}

func (l *Ledger) addLimits(found []Limit, from Citation) {
	for _, limit := range found {
		limit.Citation = cite(limit.Citation, from)
		if len(l.Limits) >= maxLimits { // none is dropped: the rest become one possible limit on each kind of act
			limit.Verb, limit.Names, limit.Command, limit.Literal, limit.Confines, limit.ByModel = "", nil, nil, false, false, true
		}
		if at := slices.IndexFunc(l.Limits, limit.repeats); at >= 0 {
			limit.Lasting = limit.Lasting || l.Limits[at].Lasting
			l.Limits[at] = limit
		} else {
			l.Limits = append(l.Limits, limit)
		}
	}
}

// repeats reports whether a limit says all that an earlier one did.
func (l Limit) repeats(earlier Limit) bool {
	return slices.Equal(l.Acts, earlier.Acts) && slices.Equal(l.Names, earlier.Names) && slices.Equal(l.Command, earlier.Command) &&
		l.Confines == earlier.Confines && l.ByModel == earlier.ByModel && l.Source == earlier.Source && (l.Literal || !earlier.Literal)
}

func possibly(limits []Limit) []Limit {
	for i := range limits {
		limits[i].Literal = false
	}
	return limits
}

func cite(found, from Citation) Citation {
	from.Quote = strings.Clone(redact.Clip(found.Quote, maxQuote))
	if from.File != "" {
		from.Line = found.Line
	}
	return from
}
