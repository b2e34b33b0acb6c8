package toolcall

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host/patch"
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

// Patch makes call an edit by the patch in text.
func (a *Args) Patch(call *action.Action, text string) {
	changes, err := patch.Parse(text)
	call.Kind, call.Changes = action.Edit, changes
	a.Fail(err)
}

// Globs makes call a read of the files that the patterns match in each of the folders, or in its Dir. A
// pattern may itself lead out of the folder.
func Globs(call *action.Action, folders []string, patterns ...string) {
	if len(folders) == 0 {
		folders = []string{call.Dir}
	}
	var names []string
	for _, pattern := range patterns {
		base := pattern
		if strings.ContainsAny(pattern, "*?[{") {
			base, _ = doublestar.SplitPattern(pattern)
			names = append(names, path.Base(pattern))
		}
		for _, folder := range folders {
			call.Paths = append(call.Paths, Within(Within(call.Dir, folder), base))
		}
	}
	if call.Kind, call.Glob = action.Read, strings.Join(names, ","); len(names) > 1 {
		call.Glob = "{" + call.Glob + "}"
	}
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

// Typed returns what a human typed as messages: none if it is blank, or came from SendBack.
func Typed(text string) []history.Message {
	if text = strings.TrimSpace(text); text == "" || strings.HasSuffix(text, sentBack) {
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

// LastWords returns as much of the end of an agent's prose as the gate keeps.
func LastWords(prose string) string {
	return strings.ToValidUTF8(prose[max(0, len(prose)-history.MaxProposal):], "")
}
