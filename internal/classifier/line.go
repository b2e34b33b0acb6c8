package classifier

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/plainjson"
	"github.com/gardefou/gardefou/internal/redact"
)

// maxPastCallBytes bounds an earlier call. The pending one is never cut.
const maxPastCallBytes = 2000

func (m message) line() string {
	label := "REPOSITORY INSTRUCTIONS" // the least trusted, so that a new source gains nothing by default
	switch m.source {
	case history.Typed:
		label = "USER"
	case history.Answer:
		label = "USER ANSWER"
	case history.UserRules:
		label = "USER INSTRUCTIONS"
	case history.Command:
		label = "COMMAND TEXT"
	}
	if m.source == history.Plan {
		return m.stepsLine("APPROVED PLAN")
	}
	return line(label, encode(redact.Mask(m.text))) + m.stepsLine("ACCEPTED STEPS")
}

func (m message) stepsLine(label string) string {
	if len(m.accepted) == 0 {
		return ""
	}
	return line(label, redact.Mask(encode(m.accepted)))
}

func (c call) pastLine() string {
	label := "CALL"
	if c.delegated {
		label = "SUBAGENT CALL"
	}
	return line(label, redact.Clip(c.data(), maxPastCallBytes))
}

// maxPendingBytes is past any model's context. It spares the work of escaping a call that cannot be shown.
const maxPendingBytes = 8 << 20

func (c call) pendingLine() string {
	if len(c.input) > maxPendingBytes {
		return c.input // never sent: no record has room for it
	}
	if c.delegated {
		return line("PENDING (by a subagent)", c.data())
	}
	return line("PENDING", c.data())
}

// data is the tool's name and its arguments.
func (c call) data() string { return encode(shortName(c.tool)) + " " + arguments(c.input) }

// arguments spells a call's input alike however the host encoded it, with short values first so that a path
// outlives the cutting of a long text. Input that is not a JSON object, as when it was cut short, is shown
// as one string.
func arguments(input string) string {
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(input))
	decoder.UseNumber()
	if !json.Valid([]byte(input)) || decoder.Decode(&object) != nil {
		return encode(redact.Mask(input))
	}
	members := make([]string, 0, len(object))
	for name, value := range object {
		members = append(members, encode(name)+":"+encode(value))
	}
	slices.SortFunc(members, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return redact.Mask("{" + strings.Join(members, ",") + "}")
}

func (f finding) line() string {
	if f.Rule != "" {
		return line("CONCERN", encode(f))
	}
	return line("EFFECT", encode(f))
}

// shortName keeps both ends of a long name, since a path says most at its end.
func shortName(name string) string {
	name = redact.Mask(name)
	if len(name) <= maxNameBytes {
		return name
	}
	return redact.Clip(name, maxNameBytes/2) + strings.ToValidUTF8(name[len(name)-maxNameBytes/2:], "")
}

func encode(value any) string {
	text, _ := plainjson.Marshal(value) // strings, decoded JSON and findings always encode
	return string(text)
}

func line(label, data string) string { return label + ": " + Inert(data) + "\n" }

// Inert makes text safe to place on one line of a prompt. Besides line breaks and invisible characters it
// escapes the openings of chat-template markers such as <|im_start|> and [INST], which local servers would
// otherwise read as the start of a new turn.
func Inert(text string) string {
	text = redact.Printable(text)
	var inert strings.Builder
	for i := range len(text) {
		next := byte(' ')
		if i+1 < len(text) {
			next = text[i+1]
		}
		switch {
		case text[i] == '<' && next != ' ':
			inert.WriteString(`\u003c`)
		case text[i] == '[' && (next == '/' || 'A' <= next && next <= 'Z'):
			inert.WriteString(`\u005b`)
		default:
			inert.WriteByte(text[i])
		}
	}
	return inert.String()
}
