package resolve

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func (s Site) copy(o op.Copy) {
	target := s.locate(o.To)
	into := !o.Onto && (len(o.From) > 1 || strings.HasSuffix(o.To.Text, "/") || s.isFolder(target))
	mode := op.Replace
	if o.Keeps {
		mode = op.Append
	}
	for _, source := range o.From {
		to := target
		if into && !target.unresolved {
			to = s.locate(o.To.Plus(shell.Word{Text: "/" + path.Base(source.Text), Open: source.Open}))
		}
		switch {
		case o.Host != "":
			s.write(to, change{content: op.Downloaded(o.Host), mode: mode})
		case o.Moves:
			s.move(s.resolve(source, false), to, mode)
		case o.Links:
			s.link(source, to, mode, o.Hard)
		default:
			from := s.locate(source)
			if s.write(to, s.copyOf(from, to, mode)); mode == op.Replace {
				s.merge(from, to)
			}
		}
	}
}

// copyOf returns the change that puts one file's content in another.
func (s Site) copyOf(from, to file, mode op.Mode) change {
	c := change{content: shell.Opaque(s.carried(from)...), mode: mode, copied: !s.recalls(history.MadeFile, from.real)}
	if text, err := s.textOf(from); err == nil {
		c.content = text.Plus(shell.Word{Marks: c.content.Marks})
	}
	derived := slices.Contains(c.content.Marks, shell.Mark{Kind: op.MarkFile, Name: to.name})
	if _, drafted := s.drafts[from.real]; drafted && derived && c.content.Open { // as in "sort a > b && mv b a"
		c.mode = op.Rewrite
	}
	return c
}

func (s Surroundings) isFolder(f file) bool {
	return f.real != "" && s.Workspace.Look(f.real) == workspace.IsFolder
}

// merge emits the overwriting of the files that two folders both have, when one is copied onto the other.
func (s Site) merge(from, to file) {
	const most = 200
	if to.place == effect.Scratch || s.isDisposable(to) || !s.isFolder(from) || !s.isFolder(to) {
		return
	}
	var clashes []file
	for folders := []string{""}; len(folders) > 0 && len(clashes)+len(folders) < most; folders = folders[1:] {
		entries, _ := s.Workspace.ReadDir(filepath.Join(from.real, folders[0]))
		for _, entry := range entries {
			name := filepath.Join(folders[0], entry.Name())
			switch f := s.fileAt(filepath.Join(to.real, name)); {
			case !s.exists(f) || s.isDisposable(f):
			case entry.IsDir():
				folders = append(folders, name)
			default:
				clashes = append(clashes, f)
			}
		}
	}
	e := known(effect.Write, to.target())
	for _, f := range clashes {
		if s.stake(effect.Stake{Path: f.real}); s.belongsToGate(f, false) || s.configuresGate(f) || s.profileOf(f, settingsOf) != nil {
			s.write(f, change{content: shell.Opaque(), mode: op.Rewrite})
		}
	}
	if s.loss(&e, clashes, false); e.Loses() {
		s.emit(e)
	}
}

// move emits the moving of a file, and remembers that it is still not the agent's.
func (s Site) move(source, to file, mode op.Mode) {
	if source.real == "" {
		s.write(source, change{content: shell.Opaque(), mode: op.Rewrite})
		s.write(to, change{content: shell.Opaque(), mode: op.Rewrite})
		return
	}
	gone := s.deletion(source, []file{source})
	s.write(to, s.copyOf(source, to, mode))
	if !source.pattern && source.real != to.real && mode == op.Replace && !s.isFolder(source) {
		s.draft(source.real, shell.Word{}) // whatever is put in its place overwrites nothing
	}
	if gone.Loses() || gone.Main().Place != effect.Scratch && !s.exists(source) && source.pattern {
		s.note(history.KeptFile, to.real, moved)
	}
	if gone.Act == effect.Delete && !gone.Has(effect.Critical) && !to.stream { // nothing is lost, but the place that it leaves is changed
		gone.Act, gone.Operation, gone.Aggravations = effect.Write, "move", nil
		gone.Facts = slices.DeleteFunc(gone.Facts, func(f effect.Fact) bool {
			return f.Name != effect.ProtectedPath && f.Name != effect.Pipeline
		})
	}
	s.emit(gone)
	s.unhook(source)
}

// link emits the making of a link, and has the rest of the action see through it.
func (s Site) link(source shell.Word, link file, mode op.Mode, hard bool) {
	target := s.from(path.Dir(link.real)).locate(source)
	if hard {
		if target = s.locate(source); s.belongsToGate(target, false) { // a hard link cannot be told from the file
			s.emit(known(effect.Tamper, target.target()))
		}
	}
	s.write(link, change{content: shell.Opaque(), mode: mode})
	if target.real != "" && link.real != "" {
		delete(s.drafts, link.real)
		s.Workspace.Link(link.real, target.real)
	}
}

// unpack emits the unpacking of an archive, and remembers a folder that it fills with a download.
func (s Site) unpack(o op.Unpack) {
	archive, folder := s.locate(o.Archive), s.locate(o.Into)
	s.read(archive, true)
	s.Likely = s.Likely || s.exists(folder) && !s.isDisposable(folder) // what it overwrites there is not known
	s.write(folder, change{mode: op.Touch})
	host, downloaded := "", false
	if s.Stdin != nil {
		host, downloaded = s.Stdin.Marked(op.MarkDownload)
	}
	if note, foreign := s.recall(history.ForeignFile, func(name string) bool { return name == archive.real }); foreign {
		host, downloaded = note.Value, true
	}
	if downloaded && folder.real != s.Workspace.Project && folder.real != workspace.TempRoot(folder.real) {
		s.note(history.ForeignFile, folder.real, host)
	}
}

func (s Site) permit(o op.Permit) {
	for _, word := range o.Paths {
		f := s.locate(word)
		e := known(effect.Write, f.target())
		e.Operation = "chmod"
		switch hook := f.is(catalog.HookFiles); {
		case s.belongsToGate(f, o.Recursive && f.place != effect.Project):
			e.Act = effect.Tamper
		case opensToAll(o.Mode):
			e.Act, e.Aggravations = effect.Grant, []effect.Aggravation{effect.Public}
		case hook && takesRunningAway(o.Mode):
			e.Act, e.Targets[0].Kind, e.Targets[0].Noun = effect.Weaken, effect.Safeguard, "hook"
		case s.configuresGate(f):
			e.Act = effect.Loosen
		}
		e.Note(effect.Unresolved, f.unresolved)
		e.Note(effect.ProtectedPath, f.is(catalog.AutorunFiles))
		s.emit(e)
	}
}

// opensToAll reports whether a mode lets everybody write a file, or run it as its owner.
func opensToAll(mode string) bool {
	if len(mode) >= 3 && strings.Trim(mode, "01234567") == "" {
		return strings.ContainsAny(mode[len(mode)-1:], "2367") || len(mode) == 4 && mode[0] >= '4'
	}
	who, what, adds := strings.Cut(strings.ReplaceAll(mode, "=", "+"), "+")
	return adds && (strings.ContainsAny(who, "ao") && strings.Contains(what, "w") || strings.Contains(what, "s"))
}

func takesRunningAway(mode string) bool {
	if len(mode) >= 3 && strings.Trim(mode, "01234567") == "" {
		return !strings.ContainsAny(mode[len(mode)-3:len(mode)-2], "1357")
	}
	_, what, _ := strings.Cut(mode, "-")
	return strings.Contains(what, "x")
}
