package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/workspace"
)

// maxInstructions bounds what is kept of one instructions file, in bytes.
const maxInstructions = 64 << 10

// instructions reads the files that speak for the user. gaps has a line for each one of which something was
// lost, since that may have been a prohibition.
func (r *run) instructions() (messages []history.Message, gaps []string) {
	if r.session.Host == nil {
		return nil, nil
	}
	for _, name := range r.session.Host.Instructions {
		source, path := history.ProjectRules, workspace.Join(r.session.Project, name)
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			source, path = history.UserRules, filepath.Join(r.options.Home, rest)
		}
		text, err := r.workspace().ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, workspace.ErrOutOfReach) {
			continue
		}
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
		if why := lostOf(text, err); why != "" {
			gaps = append(gaps, redact.Printable(fmt.Sprintf("gardefou may miss what %s forbids: %s.", path, why)))
		}
		text = r.withoutPlanted(redact.Clip(text, maxInstructions))
		if err == nil && !slices.ContainsFunc(messages, func(m history.Message) bool { return m.Text == text }) {
			messages = append(messages, history.Message{Source: source, Text: text})
		}
	}
	return messages, gaps
}

func lostOf(text string, err error) string {
	switch {
	case err != nil:
		return "it cannot be read (" + err.Error() + ")"
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "it is not UTF-8, so save it as that"
	case len(text) > maxInstructions:
		return fmt.Sprintf("only its first %d KiB are read", maxInstructions>>10)
	}
	return ""
}
