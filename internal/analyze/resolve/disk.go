package resolve

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/textfile"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Disk is the view of the files that front ends and the shell get.
type Disk struct{ at Site }

// Disk returns the files as the command would find them.
func (s Site) Disk() Disk { return Disk{s} }

// Open is part of op.Disk.
func (d Disk) Open(dir string, path shell.Word) op.File {
	return d.at.open(d.at.from(dir).locate(path))
}

func (s Site) open(f file) op.File {
	opened := op.File{Path: f.real, Place: f.place, Written: s.wrote(f.real), Err: fs.ErrNotExist}
	if f.real != "" {
		opened.Text, opened.Err = s.textOf(f)
	}
	return opened
}

// Path is part of op.Disk.
func (d Disk) Path(dir string, path shell.Word) string { return d.at.from(dir).locate(path).real }

// Under is part of op.Disk.
func (d Disk) Under(dir string, folder shell.Word, pattern string) shell.Word {
	return d.at.from(dir).list(op.List{Folder: folder, Pattern: pattern})
}

// ReadDir is part of op.Disk.
func (d Disk) ReadDir(dir string) ([]fs.DirEntry, error) {
	if d.at.remote != nil {
		return nil, fs.ErrNotExist
	}
	return d.at.Workspace.ReadDir(dir)
}

// IsDir reports whether a cd would succeed.
func (d Disk) IsDir(dir string) bool {
	real := d.at.Workspace.Real(dir)
	return d.at.remote != nil || d.at.Workspace.Look(real) != workspace.Missing || d.at.made(real)
}

// Variables is part of op.Disk.
func (d Disk) Variables(dir string, files ...shell.Word) map[string]shell.Word {
	return d.at.from(dir).variables(files...)
}

// Written is part of op.Disk.
func (d Disk) Written() (paths []string) {
	for _, kind := range [...]history.NoteKind{history.MadeFile, history.KeptFile} {
		for note := range d.at.noted(kind) {
			paths = append(paths, note.Name)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Project is part of op.Disk.
func (d Disk) Project() string { return d.at.Workspace.Project }

// Home is part of op.Disk.
func (d Disk) Home() string { return d.at.Variable("HOME").Text }

// Runnable is a file that a command runs or sources.
type Runnable struct {
	op.File
	Gate      bool // it is the gate's binary
	Ours      bool // it is the project's, or scratch
	Installed bool // it is a library's or the system's, and the run has not changed it
	Built     bool // it is build output
	Secret    bool // it holds credentials
	Stream    bool // it is a pipe or a device
	// Hidden says that it could not be read, though it would yield text to a shell.
	Hidden bool
	// TooLarge says that this is why. A program of that size in another language is usually a bundle.
	TooLarge bool
}

// Runnable finds a file that is to be run.
func (s Site) Runnable(word shell.Word) Runnable {
	f := s.locate(word)
	r := Runnable{File: s.open(f), Gate: s.belongsToGate(f, false), Secret: f.isSecret(), Stream: f.stream}
	r.Built = f.is(catalog.RebuildableFiles)
	r.Ours = f.isOurs() || f.unresolved && s.origin == effect.InProjectFile
	r.Installed = !r.Written && (f.is(catalog.LibraryFiles) || f.place == effect.System)
	r.Hidden = r.Err != nil && f.real != "" && f.isOurs() && !r.Installed && s.Workspace.HidesText(f.real, r.Err)
	r.TooLarge = errors.Is(r.Err, textfile.ErrTooLarge)
	return r
}

// InScript returns the site for the commands of a script. If the script came from outside, running it is the effect: that
// is emitted, and ok is false.
func (s Site) InScript(r Runnable) (inside Site, ok bool) {
	if r.Path == "" {
		return s, true
	}
	f := s.fileAt(r.Path)
	return s.inFile(f, r.Written), !s.runsForeign(f)
}

// runsForeign emits the running of a file that came from outside in this run, and reports whether it did.
func (s Site) runsForeign(f file) bool {
	note, foreign := s.recall(history.ForeignFile, func(name string) bool { return f.real != "" && workspace.Within(f.real, name) })
	if foreign {
		host := s.hostTarget(note.Value)
		host.Aliases = []string{path.Base(f.name)}
		s.emit(known(effect.RunForeign, host))
	}
	return foreign
}

// RunsDownload emits the running of text that came from a host, and reports whether it did.
func (s Site) RunsDownload(text shell.Word) bool {
	host, downloaded := text.Marked(op.MarkDownload)
	if downloaded {
		s.emit(known(effect.RunForeign, s.hostTarget(host)))
	}
	return downloaded
}

// IsDependency reports whether a program is installed among the project's dependencies.
func (s Site) IsDependency(name string) bool {
	folders := []string{"node_modules/.bin/", ".venv/bin/", "venv/bin/", "vendor/bin/"}
	return s.remote == nil && slices.ContainsFunc(folders, func(dir string) bool {
		return s.Workspace.Look(workspace.Join(s.Workspace.Project, dir+name)) == workspace.IsFile
	})
}
