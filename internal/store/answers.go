package store

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
)

// Answered is a recent decision, kept so that a repeated request gets it again.
type Answered struct {
	Request  string          `json:"request"`
	Aliases  []string        `json:"aliases,omitempty"`
	Decision action.Decision `json:"decision"`
}

// Answers is a list of Answered, oldest first. It stays encoded, one a line: it is most of a run's state,
// and decoding it for every event would more than double the cost of a decision.
type Answers string

// With returns the list with one more answer, and at most limit in all.
func (a Answers) With(answered Answered, limit int) Answers {
	kept := string(a)
	for excess := strings.Count(kept, "\n") + 1 - limit; excess > 0; excess-- {
		_, kept, _ = strings.Cut(kept, "\n")
	}
	return Answers(kept + answered.line())
}

// Find returns the latest decision that was given to a request, or that has an alias.
func (a Answers) Find(request, alias string) (decision action.Decision, found bool) {
	names := asWritten(request, alias)
	for line := range strings.Lines(string(a)) {
		if answered, ok := mentioning(line, names); ok && (answered.Request == request || slices.Contains(answered.Aliases, alias)) {
			decision, found = answered.Decision, true
		}
	}
	return decision, found
}

// Unaliased returns the list in which the answers that had one of these aliases have none.
func (a Answers) Unaliased(aliases []string) Answers {
	if len(aliases) == 0 {
		return a
	}
	names := asWritten(aliases...)
	var lines strings.Builder
	for line := range strings.Lines(string(a)) {
		answered, ok := mentioning(line, names)
		if ok && slices.ContainsFunc(aliases, func(alias string) bool { return slices.Contains(answered.Aliases, alias) }) {
			answered.Aliases = nil
			line = answered.line()
		}
		lines.WriteString(line)
	}
	return Answers(lines.String())
}

func (a Answered) line() string {
	line, _ := json.Marshal(a) // it holds nothing that can fail
	return string(line) + "\n"
}

// asWritten returns how each name ends up in a line.
func asWritten(names ...string) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		text, _ := json.Marshal(name) // a string cannot fail
		texts[i] = string(text[1:])   // a search that starts with a quotation mark would stop at every field
	}
	return texts
}

// mentioning decodes a line only if one of the names occurs in it.
func mentioning(line string, names []string) (answered Answered, ok bool) {
	ok = slices.ContainsFunc(names, func(name string) bool { return strings.Contains(line, name) }) &&
		json.Unmarshal([]byte(line), &answered) == nil
	return answered, ok
}
