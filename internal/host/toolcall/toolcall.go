package toolcall

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/textfile"
)

// Placed checks the two things without which no event can be judged: its run and its working folder.
func Placed(run, dir string) error {
	if run == "" {
		return errors.New("the event names no session")
	}
	if !filepath.IsAbs(dir) {
		return errors.New("the event's working folder is not an absolute path")
	}
	return nil
}

// Within resolves a path that may be relative to dir, or empty.
func Within(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// FromURLPath returns the file that the path of a file URL names. On Windows that has a slash before its drive.
func FromURLPath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); strings.HasSuffix(filepath.VolumeName(rest), ":") {
		path = rest
	}
	return filepath.FromSlash(path)
}

// SplitServer takes apart a tool's name that is a server's name, a separator and the name on that server.
// The longest server that fits wins. If none does, both results are empty.
func SplitServer(tool, separator string, servers []string) (server, name string) {
	for _, candidate := range servers {
		if rest, ok := strings.CutPrefix(tool, candidate+separator); ok && len(candidate) > len(server) {
			server, name = candidate, rest
		}
	}
	return server, name
}

// Alias derives an entry of Action.Aliases from what a call and the host's prompt for it have in common.
func Alias(parts ...string) string {
	digest := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(digest, "%d:%s", len(part), part)
	}
	return "alias-" + hex.EncodeToString(digest.Sum(nil)[:12])
}

// sentBack ends the words with which the gate sends an agent back to work.
const sentBack = "\n(An automatic message from gardefou, not from the user.)"

// SendBack marks a warning at the end of a turn, which some hosts submit as if it were the user's next prompt.
func SendBack(warning string) string { return warning + sentBack }

// SentBack reports whether a prompt came from SendBack.
func SentBack(prompt string) bool { return strings.HasSuffix(strings.TrimSpace(prompt), sentBack) }

// Typed returns what a human typed as messages: none if it is blank, or came from SendBack.
func Typed(text string) []history.Message {
	if text = strings.TrimSpace(text); text == "" || SentBack(text) {
		return nil
	}
	return []history.Message{{Source: history.Typed, Text: text}}
}

// Answer returns a human's choices in a question dialog as messages: none if they chose nothing.
func Answer(question string, choices ...string) []history.Message {
	messages := Typed(strings.Join(choices, ", "))
	for i := range messages {
		messages[i].Source, messages[i].Proposal = history.Answer, LastWords(question)
	}
	return messages
}

// maxPlan bounds a plan's file, in bytes.
const maxPlan = 256 << 10

// Plan returns a plan that a person approved as messages: none if it is blank.
func Plan(text string) []history.Message {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	return []history.Message{{Source: history.Plan, Proposal: text}}
}

// PlanIn is Plan for the text of a file. One that cannot be read approves nothing.
func PlanIn(path string) []history.Message {
	text, err := textfile.Read(path, maxPlan)
	if err != nil {
		return nil
	}
	return Plan(string(text))
}

// LastWords returns as much of the end of an agent's prose as the gate keeps.
func LastWords(prose string) string {
	return strings.ToValidUTF8(prose[max(0, len(prose)-history.MaxProposal):], "")
}
