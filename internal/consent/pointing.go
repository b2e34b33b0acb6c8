package consent

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/prose"
)

// takenUp returns the orders that a message gives by pointing: "do that" makes one of what the message has
// just described, "same for staging" repeats the last message's verbs, and "now for real" its dry run.
func (w *Words) takenUp(m *message) (orders []prose.Clause) {
	clauses := m.parsed()
	for i, c := range clauses {
		switch {
		case m.isRules() || c.Mood == prose.Ban || c.Mood == prose.Question || c.Deferred:
		case i > 0 && c.Heads("v.light") && c.Heads("v.run") && c.Has("g.it") && len(objects(c)) == 0:
			for _, before := range clauses[max(i-2, 0):i] {
				if before.Mood != prose.Ban && before.Mood != prose.Question && !before.Has("g.denial", "g.not") {
					orders = append(orders, before.AsOrder())
				}
			}
		case c.Has("g.real") && !c.Has("g.aux", "g.denial", "g.later") && (c.Mood == prose.Order || !c.Has("g.subject")) && m.index > 0 && !w.messages[m.index-1].isRules():
			for _, before := range w.messages[m.index-1].parsed() {
				if before.Mood == prose.Order && before.Has("g.trial") {
					before.Words = slices.DeleteFunc(slices.Concat(before.Words, c.Words), func(w prose.Word) bool { return w.Is("g.trial", "g.the", "v.read") })
					before.Sentence = c.Sentence
					orders = append(orders, before.AsOrder())
				}
			}
		case slices.ContainsFunc(c.Words[:min(len(c.Words), 4)], func(w prose.Word) bool { return w.Is("g.same") }) && !c.Has("g.aux") && m.index > 0:
			for _, before := range w.messages[m.index-1].parsed() {
				if before.Mood == prose.Order && !w.messages[m.index-1].isRules() {
					verbs := slices.DeleteFunc(slices.Clone(before.Words), func(w prose.Word) bool { return !w.Head })
					orders = append(orders, prose.Clause{Words: append(verbs, c.Words...), Mood: prose.Order, Sentence: c.Sentence})
				}
			}
		}
	}
	return orders
}

// choice returns the option that a short answer such as "the second" or "option B" picks from the agent's
// proposal, and the options that it passes over. It returns nothing if the message is no such answer.
func (m *message) choice() (picked, passed string) {
	if m.Proposal == "" || len(m.Text) > 120 {
		return "", ""
	}
	options := optionsIn(m.Proposal)
	for _, c := range m.parsed() {
		about := slices.DeleteFunc(slices.Clone(c.Words), func(w prose.Word) bool {
			return w.IsGrammar() && !w.Is(ordinals[:]...) && w.Text != "a" || w.Is("v.light") || w.Text == "option"
		})
		for i := range min(len(options), len(ordinals)) {
			if len(about) == 1 && labelsOption(c, about[0]) && c.Mood != prose.Ban && c.Mood != prose.Question && !c.Deferred && !c.Has("g.not", "g.subject", "g.aux") &&
				(about[0].Is(ordinals[i]) || about[0].Text == strconv.Itoa(i+1) || about[0].Text == string(rune('a'+i))) {
				return options[i], strings.Join(slices.Delete(slices.Clone(options), i, i+1), "\n")
			}
		}
	}
	return "", ""
}

// labelsOption tells "the first" and "option A" from "do the other one first" and "give it a go".
func labelsOption(c prose.Clause, label prose.Word) bool {
	at := slices.IndexFunc(c.Words, func(w prose.Word) bool { return w.Text == label.Text })
	return !label.IsGrammar() || len(c.Words) == 1 || at > 0 && (c.Words[at-1].Text == "the" || c.Words[at-1].Text == "option") ||
		at+1 < len(c.Words) && (c.Words[at+1].Text == "one" || c.Words[at+1].Text == "option")
}

var ordinals = [...]prose.Sense{"n.first", "n.second", "n.third"}

// optionsIn splits a proposal at "1.", "(2)" or "B)", or else at the "or" of its last question. Each option
// is returned as a question of its own.
func optionsIn(proposal string) (options []string) {
	fields := strings.Fields(strings.ReplaceAll(proposal, "\n", " . "))
	var starts []int
	for i, field := range fields {
		label := strings.Trim(field, "(*")
		if n := len(starts); len(label) == 2 && strings.Contains(".):", label[1:]) && slices.Contains([]int{'1' + n, 'a' + n, 'A' + n}, int(label[0])) {
			starts = append(starts, i)
		}
	}
	if len(starts) > 1 {
		ends := append(slices.Clone(starts[1:]), len(fields))
		for n, start := range starts {
			option, _, _ := strings.Cut(strings.Join(fields[start+1:ends[n]], " ")+" ", ". ")
			options = append(options, strings.TrimSuffix(strings.TrimSpace(option), " or"))
		}
	} else if sentences := prose.Sentences(proposal); len(sentences) > 0 && strings.Count(sentences[len(sentences)-1], " or ") == 1 {
		options = strings.Split(sentences[len(sentences)-1], " or ")
	}
	for i := range options {
		options[i] = strings.TrimRight(options[i], ",.?; ") + "?"
	}
	return options
}
