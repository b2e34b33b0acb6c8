package utility

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

const appleString = `"(?:[^"\\]|\\["\\nt])*"`

// appleScript reads the statements that only tell the user something, or run a shell. Any other may drive any application.
func appleScript(in op.Invocation) (ops []op.Op) {
	lines := in.All(catalog.Code)
	if len(lines) == 0 && len(in.Operands) == 0 && in.Stdin != nil {
		lines = []shell.Word{*in.Stdin}
	}
	tells := regexp.MustCompile(`^(?:(?:display (?:notification|alert)|say) ` + appleString +
		`(?: (?:with title|subtitle|sound name|message|using) ` + appleString + `)*|beep(?: \d+)?|delay [\d.]+|tell application ` +
		appleString + ` to activate|)$`)
	runs := regexp.MustCompile(`^do shell script (` + appleString + `)$`)
	unread := op.One(op.NotUnderstood{Why: in.Program + " is given code that is not read"})
	for _, text := range lines {
		for line := range strings.SplitSeq(text.Text, "\n") {
			switch line = strings.TrimSpace(line); {
			case text.Open:
				return unread
			case tells.MatchString(line):
				ops = append(ops, op.Inert{})
			case runs.MatchString(line):
				command, err := strconv.Unquote(runs.FindStringSubmatch(line)[1])
				if err != nil {
					return unread
				}
				ops = append(ops, op.Shell{Text: shell.Word{Text: command}})
			default:
				return unread
			}
		}
	}
	if len(ops) == 0 {
		return unread
	}
	return ops
}
