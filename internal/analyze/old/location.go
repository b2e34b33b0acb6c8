package old

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// file is a resolved path.
type file struct {
	given, real string // absolute; a part that is not known is a wildcard
	name        string // as a person would write it
	place       effect.Place
	pattern     bool // it stands for any number of files
	unresolved  bool // not even the folder that it is in is known
	stream      bool // /dev/null and the like
}

// locate resolves a word as a path, following links.
func (a *analyzer) locate(dir string, word shell.Word) file { return a.resolve(dir, word, true) }

func (a *analyzer) resolve(dir string, word shell.Word, follow bool) file {
	text := word.Text
	if under, listed := word.Marked(markUnder); listed && word.Open && strings.HasPrefix(text, shell.Hole) {
		text = under
	} else if at := strings.IndexByte(text, '$'); word.Open && at > 0 && !strings.Contains(text[at:], "..") {
		text = text[:at] + "*"
	} else if word.Open && word.Glob == "" {
		return file{name: text, unresolved: true}
	}
	if oneOf(text, "-", "", "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/zero", "/dev/urandom", "/dev/random") || path.Dir(text)+"/" == shell.Stream {
		return file{name: text, stream: true}
	}
	f := file{name: text, pattern: strings.ContainsAny(text, "*?")}
	if a.remote != nil {
		if f.place = a.remote.Place; dir != "" && !path.IsAbs(text) && text[0] != '~' {
			f.name = path.Join(dir, text)
		}
		if root := workspace.TempRoot(f.name); root != "" && len(f.name) > len(root)+1 && !f.pattern && !strings.Contains(f.name, "..") {
			f.place = effect.Scratch
		}
		return f
	}
	if dir == "" && !filepath.IsAbs(text) {
		return file{name: text, unresolved: true}
	}
	w, whole := a.Workspace, workspace.Join(dir, text)
	f.given = filepath.Clean(whole)
	if parent, base := filepath.Split(whole); follow || oneOf(base, "", ".", "..") {
		f.real = w.Real(whole)
	} else if f.real = w.Real(parent); f.real != "" {
		f.real = w.Entry(f.real, base)
	}
	if f.real == "" {
		return file{name: text, unresolved: true}
	}
	f.name, f.place = a.nameOf(f.real), w.Place(f.real)
	return f
}

func (a *analyzer) nameOf(real string) string {
	switch w := a.Workspace; {
	case workspace.Within(real, w.Project) && len(real) > len(w.Project)+1 && w.Project != w.Home:
		real = real[len(w.Project)+1:]
	case workspace.Within(real, w.Home):
		real = "~" + real[len(w.Home):]
	}
	return filepath.ToSlash(workspace.Familiar(real))
}

func (f file) target() effect.Target {
	return effect.Target{Kind: effect.File, Name: f.name, Place: f.place}
}

// is reports whether a list of the catalog covers the file.
func (f file) is(list catalog.List) bool {
	name := strings.ToLower(f.name)
	return list.Covers(name) || f.pattern && list.Covers(strings.ReplaceAll(name, "*", ""))
}

// isOurs reports whether a file is the project's, or scratch.
func (f file) isOurs() bool { return f.place == effect.Project || f.place == effect.Scratch }

// isSecret reports whether a file, by its name and place, holds credentials.
func (f file) isSecret() bool {
	return (f.is("secret") || !f.isOurs() && !f.unresolved && f.is("private") && !f.is("source-file") && !f.is("library")) && !f.is("not-secret")
}

// The parts of a profile that list paths.
func settingsOf(p *action.Profile) []string  { return p.Settings }
func notesOf(p *action.Profile) []string     { return p.Notes }
func protectedOf(p *action.Profile) []string { return p.Protected }

// profileOf returns the first host that lists the file in the given part of its profile, or nil.
func (a *analyzer) profileOf(f file, part func(*action.Profile) []string) *action.Profile {
	for _, profile := range a.Profiles {
		for _, pattern := range part(profile) {
			if a.matches(pattern, f.real) || f.given != f.real && a.matches(pattern, f.given) {
				return profile
			}
		}
	}
	return nil
}

// isNote reports whether a file is one of the agent's own plans or memories, and no link to something else.
func (a *analyzer) isNote(f file) bool {
	f.given = f.real
	return a.profileOf(f, notesOf) != nil
}

// matches applies one of a profile's patterns to an absolute path.
func (a *analyzer) matches(pattern, file string) bool {
	pattern, file = workspace.Fold(pattern), filepath.ToSlash(workspace.Fold(file))
	if fixed, _, _ := strings.Cut(strings.TrimPrefix(pattern, "~"), "*"); !strings.Contains(file, strings.TrimSuffix(fixed, "/")) && !strings.ContainsAny(fixed, "{[?") {
		return false
	}
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		home := filepath.ToSlash(workspace.Fold(a.Workspace.Home)) + "/"
		return strings.HasPrefix(file, home) && doublestar.MatchUnvalidated(rest, file[len(home):])
	}
	if !strings.HasPrefix(pattern, "/") {
		pattern = "**/" + pattern
	}
	return doublestar.MatchUnvalidated(pattern, workspace.Familiar(file))
}

// inWorkArea returns a file of an agent's worktree as if that worktree were the project, so that the
// protected folder which holds the worktree does not count.
func (a *analyzer) inWorkArea(f file) file {
	for _, profile := range a.Profiles {
		for _, pattern := range profile.WorkAreas {
			for dir := filepath.Dir(f.real); a.matches(pattern+"/**", f.real) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				if a.matches(pattern, dir) {
					f.real = filepath.Join(a.Workspace.Project, f.real[len(dir):])
					f.given, f.name = f.real, a.nameOf(f.real)
					return f
				}
			}
		}
	}
	return f
}

// belongsToGate reports whether changing a file would change the gate or a transcript. With all, the change
// takes in everything under the file.
func (a *analyzer) belongsToGate(f file, all bool) bool {
	if f.real == "" || a.isNote(f) {
		return false
	}
	guarded := slices.Clone(a.Own)
	for _, profile := range a.Profiles {
		for _, pattern := range profile.Transcripts {
			if a.matches(pattern, f.real) {
				return true
			}
			if fixed, _, _ := strings.Cut(pattern, "*"); all && strings.HasPrefix(fixed, "~/") && f.place != effect.Project {
				guarded = append(guarded, filepath.Join(a.Workspace.Home, fixed[2:]))
			}
		}
	}
	return a.overlaps(f, guarded, all)
}

func (a *analyzer) overlaps(f file, paths []string, all bool) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		if path = a.Workspace.Real(path); path == "" {
			return false
		}
		for dir := path; f.pattern && all && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if matched, _ := filepath.Match(f.real, dir); matched {
				return true
			}
		}
		return workspace.Within(f.real, path) || all && workspace.Within(path, f.real)
	})
}
