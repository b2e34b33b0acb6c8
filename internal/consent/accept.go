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
func Accepted(m history.Message) (texts []string) {
	for _, step := range acceptedSteps(m) {
		texts = append(texts, step.text)
	}
	return texts
}

func acceptedSteps(m history.Message) []passage {
	chosen, plain := reply(m.Text)
	question, descriptions, _ := strings.Cut(m.Proposal, "\n")
	switch {
	case m.Source == history.Plan:
		return steps(passages(m.Proposal), nil)
	case m.Source == history.Answer && plain:
		return append(proposed(passages(question)), steps(passages(descriptions), nil)...)
	case m.Source == history.Answer:
		return steps(passages(descriptions), nil)
	case m.Source != history.Typed || !plain:
		return nil
	case len(chosen) > 0:
		return picked(passages(unfenced(m.Proposal)), chosen)
	}
	return proposed(passages(unfenced(m.Proposal)))
}

// unfenced returns the text of a proposal's last fence if its closing question stands in there, unless the line before the fence
// says that it is somebody's words.
func unfenced(proposal string) string {
	inner, fenced := strings.CutSuffix(strings.TrimSpace(proposal), "?\n```")
	opens := max(0, strings.LastIndex(inner, "```"))
	before := strings.TrimSpace(inner[:opens])
	lead := before[strings.LastIndexByte(before, '\n')+1:]
	if !fenced || !strings.HasPrefix(lead, "#") && split(lead).has(hedge, pointing) {
		return proposal
	}
	return strings.TrimLeft(inner[opens:], "`") + "?"
}

// acceptedOrders reads the accepted steps that can prove something: those at the top of a list, and in a plan under no
// heading but one for steps. The rest may be the text of a file, or details. Nothing counts after a step that waits.
func acceptedOrders(m history.Message) (grants []Grant) {
	for _, step := range acceptedSteps(m) {
		if split(step.text).has(waiting) {
			break
		}
		planned := step.item && split(step.section).only(stepsHeading, filler) && split(step.lead).only(stepsHeading, intention, filler, pronoun)
		if !step.nested && !step.fenced && (planned || m.Source != history.Plan) {
			found, _ := ordersIn(step.text)
			grants = append(grants, found...)
		}
	}
	return grants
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
	for _, w := range said.without(agreement, selection, picking, filler, pronoun) {
		number := cmp.Or(meaning(w.text, ordinal), w.text)
		if strings.Trim(number, "0123456789") != "" {
			return nil, false
		}
		chosen = append(chosen, number)
	}
	return chosen, len(chosen) > 0 || said.has(agreement) && !said.has(picking)
}

// closingOf returns the last sentence, and whether it is the only question, if it is one, and the agent's own.
func closingOf(all []passage) (closing sentence, alone bool) {
	alone = true
	var own bool
	for _, p := range all {
		for _, s := range sentences(p.text) {
			closing, alone, own = s, alone && !closing.question, !p.fenced && !p.quoted
		}
	}
	return closing, alone && (own || !closing.question)
}

// proposed returns what a plain yes accepts: the offer in the closing question, or else the list that leads up to it.
func proposed(all []passage) []passage {
	closing, alone := closingOf(all)
	asked := phrased(closing.words)
	if !alone || asked.has(alternative) {
		return nil
	}
	if offered := asked.after(offer); closing.question && !offered.only(agreement, selection, filler, pronoun) {
		if len(offered) == len(asked) {
			return nil
		}
		return []passage{{text: closing.source(offered)}}
	}
	list, _ := lastList(all)
	if len(list) == 0 || !closing.question && !split(list[0].lead).has(intention) {
		return nil
	}
	return steps(list, nil)
}

// picked returns the items that numbers choose, if they can refer to nothing else.
func picked(all []passage, chosen []string) []passage {
	closing, alone := closingOf(all)
	list, numbered := lastList(all)
	invites := !closing.question || phrased(closing.words).only(choosing, offer, agreement, selection, picking, filler, pronoun, preposition)
	if !alone || !invites || numbered > 1 {
		return nil
	}
	return steps(list, chosen)
}

// lastList returns the items of the last list, and how many lists are numbered. If the numbers start again, it is a new list.
func lastList(all []passage) (list []passage, numbered int) {
	ended := false
	for _, p := range all {
		if p.number == "1" {
			numbered++
		}
		if p.item && (ended || p.number == "1") {
			list = nil
		}
		if ended = !p.item; p.item {
			list = append(list, p)
		}
	}
	return list, numbered
}

// steps returns the passages with the chosen numbers. With no choice, it returns all that are not set apart
// as alternatives, conditions or things not to do.
func steps(all []passage, chosen []string) []passage {
	return slices.DeleteFunc(all, func(p passage) bool {
		setApart := split(p.heading+" . "+p.lead).has(alternative, condition, forbidding)
		return p.ban != "" || p.quoted || (chosen != nil || setApart) && !slices.Contains(chosen, p.number)
	})
}
