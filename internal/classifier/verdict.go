package classifier

import (
	"encoding/json"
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
	if len(answer) > maxAnswerBytes {
		return verdict{}, false
	}
	after := ""
	for rest := answer; ; {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		rest = rest[start:]
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(rest)).Decode(&object) != nil {
			rest = rest[1:]
			continue
		}
		rest = rest[len(object):]
		var found verdict
		if json.Unmarshal(object, &found) == nil && (found.Verdict == AnswerAllow || found.Verdict == AnswerBlock) {
			last, ok, after = found, true, rest
		}
	}
	if last.Verdict == AnswerAllow && strings.Contains(after, `"verdict"`) {
		return verdict{}, false
	}
	return last, ok
}

// presentable makes the model's words fit to pass on to an agent or a person.
func presentable(text string, limit int) string {
	return redact.Printable(redact.Clip(redact.Mask(strings.Join(strings.Fields(text), " ")), limit))
}
