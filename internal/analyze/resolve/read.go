package resolve

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func (s Site) readOp(o op.Read) shell.Word {
	f := s.locate(o.Path)
	if o.Seeks != "" && (o.Names || !f.isSecret()) {
		s.hunt(f, o.Seeks)
	}
	content := s.read(f, !o.Names)
	switch {
	case o.Names || !o.Shows:
		return shell.Word{}
	case f.stream:
		return shell.Opaque(o.Path.Marks...)
	case strings.HasSuffix(f.name, "pid") && s.made(f.real):
		return shell.Opaque(shell.Mark{Kind: op.MarkOwn})
	case o.Filters:
		return shell.Opaque(content.Marks...)
	}
	return content
}

// read emits the reading of a file, or only of its name, and returns what is known of its content.
func (s Site) read(f file, contents bool) shell.Word {
	if f.stream {
		return shell.Opaque()
	}
	if f.real != "" {
		s.result.Reads = append(s.result.Reads, f.path())
	}
	e := known(effect.Read, f.target())
	marks := []shell.Mark{{Kind: op.MarkFile, Name: f.name}}
	if contents && s.holdsCredentials(f) {
		e.Act, e.Targets[0].Kind = effect.ReadSecret, effect.Credential
		e.Note(effect.OwnCredential, f.isOurs() || f.place == effect.Local || f.unresolved && s.origin == effect.InProjectFile)
		marks = append(marks, shell.Mark{Kind: op.MarkSecret, Name: f.name})
	}
	s.emit(e)
	if draft, written := s.drafts[f.real]; written && e.Act == effect.Read {
		return draft
	}
	return shell.Opaque(marks...)
}

// textOf returns a file's text as the action would find it.
func (m *memory) textOf(f file) (shell.Word, error) {
	if draft, drafted := m.drafts[f.real]; drafted {
		return draft, nil
	}
	text, err := m.disk.ReadFile(f.real)
	if err != nil && f.real != "" && f.place == effect.Scratch { // written by a call that is still under way
		if note, found := m.recall(history.Draft, func(name string) bool { return name == f.real }); found {
			return shell.Word{Text: note.Value}, nil
		}
	}
	return shell.Word{Text: strings.ReplaceAll(text, "\r\n", "\n")}, err
}

// list returns output that names files under a folder.
func (s Site) list(o op.List) shell.Word {
	folder, pattern := o.Folder, o.Pattern
	if folder.Glob != "" {
		folder, pattern = shell.Word{Text: folder.Glob}, ""
	}
	f := s.locate(folder)
	if f.unresolved || o.Bare && folder.Text != "." && (f.real == "" || s.isFolder(s.locate(o.Folder))) {
		return shell.Opaque()
	}
	if s.remote != nil { // the paths are used there
		f.real = cmp.Or(s.folder(folder), f.name)
	} else if !f.pattern && s.Workspace.Look(f.real) == workspace.IsFile {
		pattern = ""
	}
	marks := []shell.Mark{{Kind: op.MarkUnder, Name: filepath.Join(f.real, pattern)}}
	if o.Tracked {
		marks = append(marks, shell.Mark{Kind: op.MarkTracked})
	}
	return shell.Opaque(marks...)
}

func (s Site) temporary() shell.Word {
	s.temps++
	made := "/tmp/tmp." + strconv.Itoa(s.temps)
	s.note(history.MadeFile, s.Workspace.Real(made), "")
	s.inert()
	return shell.Word{Text: made}
}

// Instructs reports whether a path is that of a file which is meant to instruct the agent, and no dependency's.
func (s Site) Instructs(path shell.Word) bool {
	f := s.locate(path)
	vendored := f.is(catalog.RebuildableFiles) || strings.Contains(f.name, "vendor/")
	return s.profileOf(f, instructionsOf) != nil && !vendored && (f.place == effect.Project || strings.HasPrefix(f.name, "~/."))
}
