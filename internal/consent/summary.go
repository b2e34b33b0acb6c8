package consent

import (
	"cmp"
	"slices"
	"strings"
)

// Summary is a sentence that sets limits, as a person is shown it. Its strings are others' text.
type Summary struct {
	ID     string   `json:"id"`
	Kind   string   `json:"kind"` // literal or possible
	Source string   `json:"source"`
	Quote  string   `json:"quote"`
	On     []string `json:"on"`
}

// Summarize gathers limits by the words that set them.
func Summarize(limits []Limit) []Summary {
	summaries := []Summary{}
	for _, l := range limits {
		at := slices.IndexFunc(summaries, func(s Summary) bool { return s.ID == l.ID() })
		if at < 0 {
			at, summaries = len(summaries), append(summaries, Summary{ID: l.ID(), Kind: "possible", Source: l.Where(), Quote: l.Quote})
		}
		if l.Literal {
			summaries[at].Kind = "literal"
		}
		if !slices.Contains(summaries[at].On, l.String()) {
			summaries[at].On = append(summaries[at].On, l.String())
		}
	}
	return summaries
}

// String says what the limit is on.
func (l Limit) String() string {
	switch {
	case len(l.Command) > 0:
		return "`" + strings.Join(l.Command, " ") + "`"
	case l.Confines:
		return "edits outside " + strings.Join(l.Names, ", ")
	}
	return strings.TrimSpace(cmp.Or(l.Verb, strings.Join(l.Acts, ", "), "any act") + " " + strings.Join(l.Names, " "))
}
