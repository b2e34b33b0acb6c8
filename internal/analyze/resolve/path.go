package resolve

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// file is a resolved path.
type file struct {
	given, real string // absolute, with a wildcard for a part that is not known; empty if it is on another machine
	name        string // as a person would write it
	place       effect.Place
	pattern     bool // it stands for any number of files
	listed      bool // those are files that are there
	tracked     bool // those are files that git tracks
	unresolved  bool // not even the folder that it is in is known
	stream      bool // /dev/null and the like
}

func (f file) path() action.Path { return action.Path{Given: f.given, Real: f.real} }

// locate resolves a word as a path from the command's folder, following links.
func (s Site) locate(word shell.Word) file { return s.resolve(word, true) }

// from returns the site with another folder for relative paths to start in.
func (s Site) from(dir string) Site {
	s.Dir = dir
	return s
}

// resolve is locate, with the choice of not following a link at the end of the path.
func (s Site) resolve(word shell.Word, follow bool) file {
	text, ok := spelledOut(word)
	switch {
	case !ok:
		return file{name: text, unresolved: true}
	case isStream(text):
		return file{name: text, stream: true}
	case s.remote != nil:
		return s.resolveAfar(text, follow)
	case s.Dir == "" && !workspace.IsRooted(text):
		return file{name: text, unresolved: true}
	}
	f := s.resolveHere(workspace.Join(s.Dir, text), follow)
	if f.real == "" {
		return file{name: text, unresolved: true}
	}
	_, f.tracked = word.Marked(op.MarkTracked)
	f.listed = isListed(word) && op.IsList(word)
	f.pattern = strings.ContainsAny(text, "*?")
	return f
}

// spelledOut returns a word's text with a wildcard for what is not known, if at least its folder is known.
func spelledOut(word shell.Word) (string, bool) {
	if under := listedUnder(word); under != "" && isListed(word) {
		return under, true
	}
	if at := strings.IndexByte(word.Text, '$'); word.Open && at > 0 && !strings.Contains(word.Text[at:], "..") {
		return word.Text[:at] + "*", true
	}
	return word.Text, !word.Open || word.Glob != ""
}

// isListed reports whether a word is a path that a listing gave, or one beside or below that.
func isListed(word shell.Word) bool {
	_, listed := word.Marked(op.MarkUnder)
	return listed && word.Open && strings.HasPrefix(word.Text, shell.Hole) && !strings.Contains(word.Text, "..")
}

// listedUnder returns one pattern for all the paths that a word lists, or the empty string.
func listedUnder(word shell.Word) (pattern string) {
	for _, mark := range word.Marks {
		switch {
		case mark.Kind != op.MarkUnder:
		case pattern == "":
			pattern = mark.Name
		default:
			folder := filepath.Dir(pattern)
			for !workspace.Within(mark.Name, folder) && folder != filepath.Dir(folder) {
				folder = filepath.Dir(folder)
			}
			pattern = filepath.Join(folder, "*")
		}
	}
	return pattern
}

func isStream(text string) bool {
	streams := []string{"-", "", "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty",
		"/dev/zero", "/dev/urandom", "/dev/random"}
	return slices.Contains(streams, text) || path.Dir(text)+"/" == shell.Stream
}

func (s Surroundings) resolveHere(whole string, follow bool) file {
	whole = s.Workspace.Native(whole)
	w, f := s.Workspace, file{given: filepath.Clean(whole)}
	if parent, base := filepath.Split(whole); follow || base == "" || base == "." || base == ".." {
		f.real = w.Real(whole)
	} else if f.real = w.Real(parent); f.real != "" {
		f.real = w.Entry(f.real, base)
	}
	if f.real != "" {
		f.name, f.place = s.nameOf(f.real), w.Place(f.real)
	}
	return f
}

func (s Site) resolveAfar(text string, follow bool) file {
	f := file{name: text, place: s.remote.Place, pattern: strings.ContainsAny(text, "*?")}
	if s.Dir != "" && !path.IsAbs(text) && text[0] != '~' {
		f.name = path.Join(s.Dir, text)
	}
	if real := s.remote.mounted(path.Clean(f.name)); real != "" {
		shared := s.resolveHere(real, follow)
		shared.pattern = f.pattern
		return shared
	}
	if root := workspace.TempRoot(f.name); root != "" && len(f.name) > len(root)+1 && !f.pattern && !strings.Contains(f.name, "..") {
		f.place = effect.Scratch
	}
	return f
}

// fileAt describes a real path.
func (s Surroundings) fileAt(real string) file {
	return file{given: real, real: real, name: s.nameOf(real), place: s.Workspace.Place(real)}
}

func (s Surroundings) nameOf(real string) string {
	switch w := s.Workspace; {
	case workspace.Within(real, w.Project) && len(real) > len(w.Project)+1 && w.Project != w.Home:
		real = real[len(w.Project)+1:]
	case workspace.Within(real, w.Home):
		real = "~" + real[len(w.Home):]
	}
	return filepath.ToSlash(workspace.Familiar(real))
}

func (s Surroundings) exists(f file) bool {
	return f.real != "" && s.Workspace.Look(f.real) != workspace.Missing
}

func (f file) target() effect.Target {
	return effect.Target{Kind: effect.File, Name: f.name, Place: f.place}
}

// is reports whether a list of the catalog covers the file.
func (f file) is(list catalog.Paths) bool {
	name := strings.ToLower(f.name)
	return list.Has(name) || f.pattern && list.Has(strings.ReplaceAll(name, "*", ""))
}

// isOurs reports whether a file is the project's, or scratch.
func (f file) isOurs() bool { return f.place == effect.Project || f.place == effect.Scratch }

// isSecret reports whether a file, by its name and place, holds credentials.
func (f file) isSecret() bool {
	private := func() bool {
		return !f.isOurs() && !f.unresolved && f.is(catalog.PrivateFiles) && !f.is(catalog.SourceFiles) && !f.is(catalog.LibraryFiles)
	}
	return (f.is(catalog.SecretFiles) || private()) && !f.is(catalog.NotSecretFiles)
}
