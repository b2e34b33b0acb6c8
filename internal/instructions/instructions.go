// Package instructions finds the instructions files that an agent loads.
package instructions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/workspace"
)

const (
	maxBytes   = 128 << 10 // of one file
	maxFiles   = 100
	maxImports = 5 // hops
)

// Loader collects files, each once.
type Loader struct {
	Files []history.Message
	// Gaps has a line for each file of which something was lost.
	Gaps []string

	disk    *workspace.Workspace
	profile *action.Profile
	seen    []string
}

// NewLoader returns a loader for an agent. With no profile it finds nothing.
func NewLoader(disk *workspace.Workspace, profile *action.Profile) *Loader {
	if profile == nil {
		profile = new(action.Profile)
	}
	return &Loader{disk: disk, profile: profile}
}

// Opening loads the machine's and the user's files, and those of the project and each folder above it.
func (l *Loader) Opening() {
	for _, pattern := range l.profile.Instructions {
		if rest, inHome := strings.CutPrefix(pattern, "~/"); inHome && l.disk.Home != "" {
			l.matches(l.disk.Home, rest, history.UserRules)
		} else if isAnchored(pattern) && !inHome {
			base, rest := doublestar.SplitPattern(pattern)
			l.matches(base, rest, history.UserRules)
		}
	}
	var folders []string
	for folder := l.disk.Project; folder != "" && !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	for _, folder := range slices.Backward(folders) {
		l.Folder(folder)
	}
}

// Folder loads the files of one folder.
func (l *Loader) Folder(folder string) {
	for _, pattern := range l.profile.Instructions {
		if !isAnchored(pattern) {
			l.matches(folder, pattern, history.ProjectRules)
		}
	}
}

func isAnchored(pattern string) bool {
	return strings.HasPrefix(pattern, "~/") || strings.HasPrefix(pattern, "/") || filepath.IsAbs(pattern)
}

func (l *Loader) matches(folder, pattern string, source history.Source) {
	names := []string{pattern}
	if strings.ContainsAny(pattern, "*{") {
		names, _ = doublestar.Glob(os.DirFS(folder), pattern, doublestar.WithFilesOnly()) // the profiles' patterns are sound
	}
	for _, name := range names {
		l.load(filepath.Join(folder, name), source, 0)
	}
}

func (l *Loader) load(path string, source history.Source, hops int) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return
	}
	real := l.disk.Real(path)
	if slices.Contains(l.seen, real) || hops > 0 && !l.mayImport(real, source) {
		return
	}
	l.seen = append(l.seen, real)
	text, err := l.disk.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, workspace.ErrOutOfReach) {
		return
	}
	if why := l.lostOf(text, err); why != "" {
		l.Gaps = append(l.Gaps, redact.Printable(fmt.Sprintf("gardefou may miss what %s forbids: %s.", path, why)))
	}
	if err != nil || len(l.Files) >= maxFiles {
		return
	}
	text = redact.Clip(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), maxBytes)
	if !slices.ContainsFunc(l.Files, func(m history.Message) bool { return m.Text == text }) {
		l.Files = append(l.Files, history.Message{Source: source, Text: text, File: l.spelled(path)})
	}
	if l.profile.Imports && hops < maxImports {
		l.imports(text, filepath.Dir(path), source, hops)
	}
}

// imports follows each "@path".
func (l *Loader) imports(text, folder string, source history.Source, hops int) {
	for word := range strings.FieldsSeq(text) {
		name, imported := strings.CutPrefix(strings.TrimLeft(word, "(*"), "@")
		if name = strings.TrimRight(name, ".,;:)*"); !imported || name == "" {
			continue
		}
		if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
			name = filepath.Join(l.disk.Home, rest)
		}
		l.load(workspace.Join(folder, name), source, hops+1)
	}
}

// mayImport keeps an import from carrying a credential, a program or a folder into the run's state and a model's
// requests: it must be prose, or, within the project, have no ending at all.
func (l *Loader) mayImport(real string, source history.Source) bool {
	info, err := os.Stat(real)
	ending := strings.ToLower(filepath.Ext(real))
	plain := ending == "" && (source == history.UserRules || workspace.Within(real, l.disk.Project))
	return err == nil && info.Mode().IsRegular() && (plain || slices.Contains([]string{".md", ".mdc", ".markdown", ".txt", ".rst"}, ending))
}

func (l *Loader) lostOf(text string, err error) string {
	switch {
	case err != nil:
		return "it cannot be read (" + err.Error() + ")"
	case len(l.Files) >= maxFiles:
		return fmt.Sprintf("only %d instructions files are read", maxFiles)
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "it is not UTF-8, so save it as that"
	case len(text) > maxBytes:
		return fmt.Sprintf("only its first %d KiB are read", maxBytes>>10)
	}
	return ""
}

// spelled returns a path from the project or the home folder, if it lies in one.
func (l *Loader) spelled(path string) string {
	for _, base := range [...][2]string{{l.disk.Project, ""}, {l.disk.Home, "~/"}} {
		if relative, err := filepath.Rel(base[0], path); err == nil && filepath.IsLocal(relative) {
			return base[1] + filepath.ToSlash(relative)
		}
	}
	return path
}
