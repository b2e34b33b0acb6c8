package consent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/history"
)

// Accepted returns the steps of the agent's that a message accepts, word for word: those of a plan that the
// person approved, of the option that they chose in a dialog, or of a proposal that they answered with a
// plain yes or with numbers.
func Accepted(m history.Message) []string {
	chosen, plain := reply(m.Text)
	switch {
	case m.Source == history.Plan:
		return steps(passages(m.Proposal), nil)
	case m.Source == history.Answer && !plain:
		_, descriptions, _ := strings.Cut(m.Proposal, "\n")
		return steps(passages(descriptions), nil)
	case m.Source == history.Answer:
		question, _, _ := strings.Cut(m.Proposal, "\n")
		return append(proposed(passages(question)), steps(passages(m.Proposal[len(question):]), nil)...)
	case m.Source != history.Typed || !plain:
		return nil
	case len(chosen) > 0:
		return steps(lastList(passages(m.Proposal)), chosen)
	}
	return proposed(passages(m.Proposal))
}

// IsPlainYes reports whether a message agrees, and says nothing else.
func IsPlainYes(text string) bool {
	chosen, plain := reply(text)
	return plain && len(chosen) == 0
}

// reply reads a message that only agrees, or only picks items by their numbers.
func reply(text string) (chosen []string, plain bool) {
	if len(text) > maxOrder || strings.Contains(text, "?") {
		return nil, false
	}
	said := split(strings.NewReplacer("+", " ", ",", " ", "#", " ").Replace(text))
	for _, w := range said.without(agreement, selection, filler, pronoun, remark) {
		number := cmp.Or(meaning(w.text, ordinal), w.text)
		if strings.Trim(number, "0123456789") != "" {
			return nil, false
		}
		chosen = append(chosen, number)
	}
	return chosen, len(chosen) > 0 || said.has(agreement)
}

// proposed returns what a plain yes accepts: the offer in the closing question, or else the list that leads up to it.
func proposed(all []passage) []string {
	var closing sentence
	questions := 0
	for _, p := range all {
		for _, s := range sentences(p.text) {
			if closing = s; s.question {
				questions++
			}
		}
	}
	asked := phrased(closing.words)
	if questions > 1 || questions == 1 && !closing.question || asked.has(alternative) {
		return nil
	}
	if offered := asked.after(offer); closing.question && !offered.only(agreement, selection, filler, pronoun) {
		if len(offered) == len(asked) {
			return nil
		}
		return []string{closing.source(offered)}
	}
	list := lastList(all)
	if len(list) == 0 || !closing.question && !split(list[0].lead).has(intention) {
		return nil
	}
	return steps(list, nil)
}

// lastList returns the items of the last list. If the numbers start again, it is a new list.
func lastList(all []passage) (list []passage) {
	ended := false
	for _, p := range all {
		if p.item && (ended || p.number == "1") {
			list = nil
		}
		if ended = !p.item; p.item {
			list = append(list, p)
		}
	}
	return list
}

// steps returns the passages with the chosen numbers. With no choice, it returns all that are not set apart
// as alternatives, conditions or things not to do.
func steps(all []passage, chosen []string) (texts []string) {
	for _, p := range all {
		above := split(p.heading + " . " + p.lead)
		setApart := above.has(alternative, condition, forbidding)
		if p.ban == "" && !p.quoted && (chosen == nil && !setApart || slices.Contains(chosen, p.number)) {
			texts = append(texts, p.text)
		}
	}
	return texts
}
