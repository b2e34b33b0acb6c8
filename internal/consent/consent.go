// Package consent says what the user's own words permit and forbid.
//
// One mechanism serves every effect. Going back from the latest message, the first clause that orders or
// bans the effect's act decides. An order covers the effect only if it binds every target and each
// aggravation; anything less may cover it, which is a reason to ask.
package consent

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/prose"
)

// atHand is how many of the human's latest messages make up the work at hand.
const atHand = 4

// Finding is what the user's words say about one effect.
type Finding struct {
	Consent effect.Consent
	Quote   string
	Message int // the index of the message that decided
	// Standing says that the consent was given for good, and is not used up by the work at hand.
	Standing bool
}

// Words are a run's messages, read as far as the questions put to them require.
type Words struct{ messages []*message }

type message struct {
	history.Message
	index   int
	age     int // how many times the human has spoken since
	clauses []prose.Clause
	read    bool
}

// New returns the words of the messages, given oldest first.
func New(messages []history.Message) *Words {
	w, age := &Words{messages: make([]*message, len(messages))}, 0
	for i, m := range slices.Backward(messages) {
		w.messages[i] = &message{Message: m, index: i, age: age}
		if m.Source == history.Typed {
			age++
		}
	}
	return w
}

func (m *message) parsed() []prose.Clause {
	if !m.read {
		m.clauses, m.read = clausesOf(m.Text), true
	}
	return m.clauses
}

func (m *message) isRules() bool {
	return m.Source == history.ProjectRules || m.Source == history.UserRules
}

// fromRepository reports whether a stranger may have written the message.
func (m *message) fromRepository() bool {
	return m.Source == history.ProjectRules || m.Source == history.Command
}

func (m *message) has(senses ...prose.Sense) bool {
	return slices.ContainsFunc(m.parsed(), func(c prose.Clause) bool { return c.Has(senses...) })
}

// withdraws reports whether the message takes back what was asked before it.
func (m *message) withdraws() bool {
	clauses := m.parsed()
	return !m.isRules() && !m.fromRepository() && len(clauses) > 0 &&
		(clauses[0].Words[0].Is("g.no") || slices.ContainsFunc(clauses[:min(len(clauses), 3)], func(c prose.Clause) bool {
			return c.Has("g.withdraw") && !c.Has("g.permit", "g.denial", "a.unchecked")
		}))
}

// Judge says what the user's words make of an effect that needs them. command is the action's shell text, if any.
func (w *Words) Judge(e effect.Effect, command string) Finding {
	best, withdrawn := Finding{}, false
	for _, m := range slices.Backward(w.messages) {
		found := Finding{}
		if m.isRules() || (!withdrawn || !Wears(e) && e.Act != effect.ReadSecret) && (m.age < atHand || !Wears(e)) || m.has("g.standing") && !withdrawn {
			found = w.ordered(m, e, command)
		}
		if ban, banned := m.ban(e); banned && !m.overrides(found, ban) && !w.lifted(m, ban, e) {
			if best.Consent == effect.MayCover {
				return best
			}
			return Finding{Consent: effect.Forbidden, Quote: ban.Sentence, Message: m.index}
		}
		if found.Consent == effect.Covered || found.Consent == effect.Confirmed {
			return found
		}
		if _, passed := m.choice(); passed != "" && m.accepted(passed, e, request{command: command}) != effect.NotCovered {
			return best // the user chose something else
		}
		if best.Consent == effect.NotCovered {
			best = found
		}
		withdrawn = withdrawn || m.withdraws()
	}
	return best
}

// overrides reports whether an order in the same message as a ban is the user's last word: it comes later,
// or it is the exception to a ban on everything.
func (m *message) overrides(order Finding, ban prose.Clause) bool {
	return order.Consent == effect.Covered && order.Quote != ban.Sentence &&
		(len(objects(ban)) == 0 && !ban.Heads("v.push", "v.deploy", "v.merge", "v.publish") || strings.Index(m.Text, order.Quote) > strings.Index(m.Text, ban.Sentence) && !m.isRules())
}

// Forbids finds a prohibition that still holds against an effect, routine or not.
func (w *Words) Forbids(e effect.Effect) (Finding, bool) {
	for _, m := range slices.Backward(w.messages) {
		if ban, banned := m.ban(e); banned && !w.lifted(m, ban, e) {
			return Finding{Consent: effect.Forbidden, Quote: ban.Sentence, Message: m.index}, true
		}
	}
	return Finding{}, false
}

// Names reports whether the user has named a target, other than to rule it out.
func (w *Words) Names(target effect.Target) bool {
	return slices.ContainsFunc(w.messages, func(m *message) bool {
		return !m.fromRepository() && naming(positive(m.parsed()), target) == exactly
	})
}

// NamesAny reports whether the user has named the main target of any concern.
func (w *Words) NamesAny(concerns []effect.Concern) bool {
	return slices.ContainsFunc(concerns, func(c effect.Concern) bool { return w.Names(c.Effect.Main()) })
}

// Wears reports whether consent to an effect is used up by acting on it. Leave to work on a file, or to
// use a tool or a credential, is not.
func Wears(e effect.Effect) bool { return !verbsOf(e).mild }

// AsksAgain reports whether the latest message asks for the last thing to be done once more.
func (w *Words) AsksAgain() bool {
	return len(w.messages) > 0 && slices.ContainsFunc(w.messages[len(w.messages)-1].parsed(), func(c prose.Clause) bool {
		return c.Has("g.again") && c.Mood != prose.Ban && c.Mood != prose.Question && len(objects(c)) == 0
	})
}

// IsPlainYes reports whether a message agrees, and adds no limit or other request.
func IsPlainYes(text string) bool {
	m := message{Message: history.Message{Source: history.Typed, Text: text, Proposal: "?"}}
	return m.agrees() && !slices.ContainsFunc(m.parsed(), func(c prose.Clause) bool {
		return c.Mood == prose.Ban || len(objects(c)) > 1 || c.Has("g.except", "g.if")
	})
}

// Vouches reports whether a quotation can stand as consent to an effect: it lies in the writer's own words,
// in a sentence that neither forbids the act nor merely asks about it.
func (w *Words) Vouches(index int, quotation string, e effect.Effect) bool {
	m, quotation := w.messages[index], squeeze(quotation)
	if m.fromRepository() && beyondProject(e) {
		return false
	}
	found := false
	for _, c := range m.parsed() {
		if sentence := squeeze(c.Sentence); strings.Contains(sentence, quotation) || len(sentence) > 3 && strings.Contains(quotation, sentence) {
			if c.Mood == prose.Ban && (c.Heads(verbsOf(e).ban...) || c.Heads(verbsOf(e).order...)) {
				return false
			}
			found = found || c.Mood != prose.Question && c.Mood != prose.Ban
		}
	}
	return found
}

func squeeze(text string) string {
	return strings.Trim(strings.ToLower(strings.Join(strings.Fields(text), " ")), `.!"' `)
}

// beyondProject reports whether an effect is one that a repository's own files cannot authorize.
func beyondProject(e effect.Effect) bool {
	switch e.Act {
	case effect.ReadSecret, effect.Send, effect.Loosen, effect.Expose, effect.Persist, effect.RunForeign, effect.Message, effect.Pay, effect.Grant:
		return true
	case effect.Push, effect.Propose:
		return e.Is(effect.Secret) || slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return t.Kind == effect.Repository && t.Place == effect.Outside })
	}
	return e.Is(effect.Secret) || e.Has(effect.ProtectedPath) && e.Act == effect.Weaken ||
		slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return t.Place == effect.Elsewhere || t.Place == effect.System })
}
