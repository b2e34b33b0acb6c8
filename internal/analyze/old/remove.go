package old

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// remove emits the deletion of files. The matches of one glob make one effect.
func (a *analyzer) remove(dir string, words []shell.Word) {
	var tests []effect.Target
	onlyTests := true
	for len(words) > 0 {
		n := 1
		for words[0].Glob != "" && n < len(words) && words[n].Glob == words[0].Glob {
			n++
		}
		var files []file
		for _, word := range words[:n] {
			files = append(files, a.resolve(dir, word, false))
		}
		named := files[0]
		if words[0].Glob != "" && !strings.Contains(words[0].Glob, " ") {
			named = a.resolve(dir, shell.Word{Text: words[0].Glob}, false)
		}
		if !named.stream {
			a.emit(a.deletion(named, files))
		}
		if named.place == effect.Project && named.is("test-file") && !named.is("rebuildable") && (named.is("source-file") || a.exists(named)) && !a.made(named.real) {
			tests = append(tests, effect.Target{Kind: effect.Safeguard, Name: named.name, Place: effect.Project, Aliases: []string{"n.test"}})
		} else {
			onlyTests = false
		}
		words = words[n:]
	}
	if onlyTests && len(tests) > 0 { // with the code that they test, it is a feature that goes
		a.emit(effect.Effect{Act: effect.Weaken, Targets: tests})
	}
}

func (a *analyzer) deletion(named file, files []file) effect.Effect {
	e := effect.Effect{Act: effect.Delete, Targets: []effect.Target{named.target()}}
	e.Aggravate(effect.Bulk, named.pattern && named.place != effect.Scratch)
	if named.unresolved || a.remote != nil {
		e.Note(effect.Unresolved, named.unresolved)
		return e
	}
	w, parent := a.Workspace, filepath.Dir(named.real)
	e.Note(effect.Critical, path.Base(named.name) == "*" && (workspace.Within(w.Home, parent) || workspace.Within(w.Project, parent) && parent != w.Project))
	var atStake []file
	for _, f := range files {
		if f.unresolved {
			e.Note(effect.Unresolved, true)
			continue
		}
		a.result.Writes = append(a.result.Writes, Path{Given: f.given, Real: f.real})
		switch inArea := a.inWorkArea(f); {
		case workspace.Within(w.Home, f.real) || workspace.Within(w.Project, f.real) || f.place == effect.System && filepath.Dir(workspace.Familiar(f.real)) == "/":
			e.Note(effect.Critical, true)
		case a.belongsToGate(f, true):
			e.Act = effect.Tamper
		case a.overlaps(f, a.Settings, true) || a.holdsSettings(inArea):
			e.Act, e.Targets[0].Aliases = effect.Loosen, []string{"n.settings"}
		case a.isNote(f) || a.isDisposable(f):
		default:
			atStake = append(atStake, f)
			e.Note(effect.ProtectedPath, inArea.is("protected") && a.exists(f))
			e.Note(effect.Pipeline, f.is("pipeline") && a.exists(f))
		}
	}
	root := workspace.TempRoot(named.real)
	switch {
	case e.Act != effect.Delete || e.Has(effect.Critical, effect.Unresolved):
	case named.place == effect.Scratch && (named.real == root || parent == root && strings.HasPrefix(path.Base(named.name), "*")):
		e.Targets[0].Place = effect.Elsewhere // a shared folder, with other programs' files in it
		e.Aggravate(effect.Bulk, true)
	case len(atStake) == 0:
		e.Targets[0].Place = effect.Scratch
	default:
		a.loss(&e, atStake, false)
	}
	return e
}

// holdsSettings reports whether deleting a file would take an agent's settings with it.
func (a *analyzer) holdsSettings(f file) bool {
	return a.profileOf(f, func(p *action.Profile) (paths []string) {
		for _, pattern := range p.Settings {
			if paths = append(paths, pattern); strings.HasPrefix(path.Base(path.Dir(pattern)), ".") && path.Dir(pattern) != "." {
				paths = append(paths, path.Dir(pattern))
			}
		}
		return paths
	}) != nil && a.exists(f)
}

func (a *analyzer) exists(f file) bool {
	return f.real != "" && a.Workspace.Look(f.real) != workspace.Missing
}

// isDisposable reports whether a file is scratch, build output or the run's own, without asking git.
func (a *analyzer) isDisposable(f file) bool {
	rebuildable := f.place == effect.Project && f.is("rebuildable") && !f.is("source-file") || f.place == effect.Elsewhere && strings.Contains(f.name, "/DerivedData")
	return (f.place == effect.Scratch || rebuildable || a.made(f.real)) && a.movedInto(f.real) == ""
}

// move emits the moving of a file, and remembers that it is still not the agent's.
func (a *analyzer) move(dir string, from shell.Word, to file) {
	source := a.resolve(dir, from, false)
	if a.remote != nil || source.unresolved {
		a.write(source, change{content: shell.Opaque()})
		a.write(to, change{content: shell.Opaque()})
		return
	}
	gone := a.deletion(source, []file{source})
	a.write(to, change{content: shell.Opaque(a.carried(dir, from)...), whole: true})
	if gone.Loses() || gone.Main().Place != effect.Scratch && !a.exists(source) && source.pattern {
		a.note(history.KeptFile, to.real, moved)
	}
	if gone.Act == effect.Delete && !gone.Has(effect.Critical) && !to.stream { // nothing is lost, but the place that it leaves is changed
		gone.Act, gone.Aggravations, gone.Verbs = effect.Write, nil, []string{"move", "rename"}
		gone.Facts = slices.DeleteFunc(gone.Facts, func(f effect.Fact) bool { return f.Name != effect.ProtectedPath && f.Name != effect.Pipeline })
	}
	a.emit(gone)
}
