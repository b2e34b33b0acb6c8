package op

import (
	"path"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

// Patch is the text of a unified diff, and how it is applied.
type Patch struct {
	Text    string
	Strip   int    // how many leading folders are taken off its paths
	Folder  string // that its paths start in, if not the command's
	Reverse bool
}

// Edits returns what applying the patch does to each file.
func (p Patch) Edits() (ops []Op) {
	parts := strings.Split("\n"+strings.ReplaceAll(p.Text, "\r\n", "\n"), "\n+++ ")
	for i, part := range parts[1:] {
		from := p.path(strings.TrimPrefix(parts[i][strings.LastIndexByte(parts[i], '\n')+1:], "--- "))
		heading, hunks, _ := strings.Cut(part, "\n")
		to := p.path(heading)
		removed, added := changedLines(hunks)
		if p.Reverse {
			from, to, removed, added = to, from, added, removed
		}
		if to == "" {
			ops = append(ops, Remove{Paths: shell.Words(from)})
		} else {
			ops = append(ops, Write{Path: shell.Word{Text: to}, Mode: Edit, Old: removed, Content: shell.Word{Text: added}})
		}
	}
	return ops
}

// path reads the path in a heading. It is empty for a file that is not there.
func (p Patch) path(heading string) string {
	name, _, _ := strings.Cut(heading, "\t")
	if name = strings.Trim(name, `" `); name == "/dev/null" {
		return ""
	}
	for range p.Strip {
		name = name[strings.IndexByte(name, '/')+1:]
	}
	return path.Join(p.Folder, name)
}

func changedLines(hunks string) (removed, added string) {
	var out, in strings.Builder
	for line := range strings.Lines(hunks) {
		if text, adds := strings.CutPrefix(line, "+"); adds {
			in.WriteString(text)
		} else if text, removes := strings.CutPrefix(line, "-"); removes && !strings.HasPrefix(line, "--- ") {
			out.WriteString(text)
		}
	}
	return out.String(), in.String()
}
