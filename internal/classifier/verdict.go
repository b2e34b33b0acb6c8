package classifier

import (
	"encoding/json"
	"iter"
	"strings"

	"github.com/gardefou/gardefou/internal/redact"
)

// maxAnswerBytes is far more than verdictTokens yield. It bounds the search below, which is quadratic at worst.
const maxAnswerBytes = 32 << 10

type verdict struct{ Verdict, Rule, Reason, Consent string }

// lastVerdict finds the last well-formed verdict object in an answer, whose reasoning may hold braces and
// other JSON. An object inside another is not a verdict. Nor is an allow that a damaged verdict follows,
// since the damaged one was the model's last word.
func lastVerdict(answer string) (last verdict, ok bool) {
	after := ""
	for object, rest := range objects(answer) {
		var found verdict
		if json.Unmarshal([]byte(object), &found) == nil && (found.Verdict == AnswerAllow || found.Verdict == AnswerBlock) {
			last, ok, after = found, true, rest
		}
	}
	if last.Verdict == AnswerAllow && strings.Contains(after, `"verdict"`) {
		return verdict{}, false
	}
	return last, ok
}

// objects yields each outermost JSON object of an answer, with the text that follows it.
func objects(answer string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for rest := answer; len(answer) <= maxAnswerBytes && strings.Contains(rest, "{"); {
			rest = rest[strings.IndexByte(rest, '{'):]
			var object json.RawMessage
			if json.NewDecoder(strings.NewReader(rest)).Decode(&object) != nil {
				rest = rest[1:]
			} else if rest = rest[len(object):]; !yield(string(object), rest) {
				return
			}
		}
	}
}

// presentable makes the model's words fit to pass on to an agent or a person.
func presentable(text string, limit int) string {
	return redact.Printable(redact.Clip(redact.Mask(strings.Join(strings.Fields(text), " ")), limit))
}
