package resolve

import (
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// moved is the Value of a KeptFile note on a file that git does not hold and that the agent moved.
const moved = "moved"

// memory is what the run has done so far, the action's own earlier commands included.
type memory struct {
	disk    *workspace.Workspace
	started time.Time
	earlier func() []history.Note // may be nil

	notes  []history.Note
	drafts map[string]shell.Word // files that the action writes, by real path, with their content
	chosen map[string]string     // the contexts and the like that the action selects
	temps  int
}

func (m *memory) note(kind history.NoteKind, name, value string) {
	if note := (history.Note{Kind: kind, Name: name, Value: value}); len(m.notes) < maxEffects && !slices.Contains(m.notes, note) {
		m.notes = append(m.notes, note)
	}
}

// noted yields the notes of a kind, oldest first.
func (m *memory) noted(kind history.NoteKind) func(yield func(history.Note) bool) {
	return func(yield func(history.Note) bool) {
		var earlier []history.Note
		if m.earlier != nil {
			earlier = m.earlier()
		}
		for _, notes := range [...][]history.Note{earlier, m.notes} {
			for _, note := range notes {
				if note.Kind == kind && !yield(note) {
					return
				}
			}
		}
	}
}

// recall returns the first note of a kind that fits.
func (m *memory) recall(kind history.NoteKind, fits func(name string) bool) (history.Note, bool) {
	for note := range m.noted(kind) {
		if fits(note.Name) {
			return note, true
		}
	}
	return history.Note{}, false
}

func (m *memory) recalls(kind history.NoteKind, name string) bool {
	_, found := m.recall(kind, func(noted string) bool { return noted == name })
	return found
}

func (m *memory) draft(real string, text shell.Word) {
	if m.drafts == nil {
		m.drafts = map[string]shell.Word{}
	}
	m.drafts[real] = text
}

// made reports whether a path first appeared in this run.
func (m *memory) made(real string) bool {
	if real == "" {
		return false
	}
	if _, noted := m.recall(history.MadeFile, func(made string) bool { return workspace.Within(real, made) }); noted {
		return true
	}
	return m.disk.AppearedAfter(real, m.started) && !m.recalls(history.KeptFile, real)
}

// wrote reports whether the agent made or changed a file.
func (m *memory) wrote(real string) bool {
	_, drafted := m.drafts[real]
	return real != "" && (drafted || m.recalls(history.MadeFile, real) || m.recalls(history.KeptFile, real))
}

// movedInto returns a file of the user's that the agent moved to a path or into it.
func (m *memory) movedInto(real string) string {
	for note := range m.noted(history.KeptFile) {
		if note.Value == moved && (workspace.Within(note.Name, strings.TrimSuffix(real, "/*")) || workspace.Within(real, note.Name)) {
			return note.Name
		}
	}
	return ""
}
