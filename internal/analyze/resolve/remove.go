package resolve

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func (s Site) removeOp(o op.Remove) {
	s.remove(o.Paths)
	if s.Astray { // the cd before it may have failed, leaving it where the action began
		s.from(s.began).remove(unexpanded(o.Paths))
	}
}

// unexpanded puts the patterns back in the place of their matches.
func unexpanded(words []shell.Word) (patterns []shell.Word) {
	for i, word := range words {
		if word.Glob == "" || i == 0 || words[i-1].Glob != word.Glob {
			word.Text = cmp.Or(word.Glob, word.Text)
			patterns = append(patterns, word)
		}
	}
	return patterns
}

// remove emits the deletion of files. The matches of one glob make one effect.
func (s Site) remove(words []shell.Word) {
	var tests []effect.Target
	onlyTests := true
	for len(words) > 0 {
		glob, files := words[0].Glob, []file{s.resolve(words[0], false)}
		for words = words[1:]; glob != "" && len(words) > 0 && words[0].Glob == glob; words = words[1:] {
			files = append(files, s.resolve(words[0], false))
		}
		named := files[0]
		if glob != "" && !strings.Contains(glob, " ") {
			named = s.resolve(shell.Word{Text: glob}, false)
		}
		if !named.stream {
			s.emit(s.deletion(named, files))
			s.unhook(files...)
		}
		if onlyTests = onlyTests && s.isTest(named); onlyTests {
			tests = append(tests, effect.Target{Kind: effect.Safeguard, Name: named.name, Noun: "test", Place: effect.Project})
		}
	}
	if onlyTests && len(tests) > 0 { // with the code that they test, it is a feature that goes
		e := known(effect.Weaken, tests...)
		e.Operation = "delete"
		s.emit(e)
	}
}

// unhook emits the loss of the checks that some files are, as they are taken out of git's way.
func (s Site) unhook(files ...file) {
	for _, f := range files {
		if f.is(catalog.HookFiles) && f.place == effect.Project && path.Ext(f.name) == "" && s.exists(f) && !s.made(f.real) {
			e := known(effect.Weaken, effect.Target{Kind: effect.Safeguard, Name: f.name, Noun: "hook", Place: f.place})
			e.Operation = "delete"
			s.emit(e)
		}
	}
}

// isTest reports whether a file holds tests that the project had before the run.
func (s Site) isTest(f file) bool {
	return f.place == effect.Project && f.is(catalog.TestFiles) && !f.is(catalog.RebuildableFiles) &&
		(f.is(catalog.SourceFiles) || s.exists(f)) && !s.made(f.real)
}

// deletion is the effect of deleting files that one word names.
func (s Site) deletion(named file, files []file) effect.Effect {
	e := known(effect.Delete, named.target())
	e.Aggravate(effect.Bulk, named.pattern && named.place != effect.Scratch)
	if e.Note(effect.Unresolved, named.unresolved); named.real == "" {
		return e
	}
	w, parent := s.Workspace, filepath.Dir(named.real)
	above := workspace.Within(w.Home, parent) || workspace.Within(w.Project, parent) && parent != w.Project || workspace.IsDriveRoot(parent)
	e.Note(effect.Critical, path.Base(named.name) == "*" && above)
	var atStake []file
	for _, f := range files {
		if s.deletes(&e, f) {
			atStake = append(atStake, f)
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
		s.loss(&e, atStake, false)
	}
	return e
}

// deletes adds to an effect what it means to delete one file, and reports whether that may be somebody's work.
func (s Site) deletes(e *effect.Effect, f file) bool {
	if f.real == "" {
		e.Note(effect.Unresolved, true)
		return false
	}
	s.result.Writes = append(s.result.Writes, f.path())
	if !f.pattern {
		s.stake(effect.Stake{Path: f.real})
	}
	switch inArea := s.inWorkArea(f); {
	case s.isCritical(f):
		e.Note(effect.Critical, true)
	case s.belongsToGate(f, true):
		e.Act = effect.Tamper
	case s.overlaps(f, s.Settings, true) || s.exists(f) && s.profileOf(inArea, settingsAndFoldersOf) != nil:
		e.Act = effect.Loosen
	case !s.isNote(f) && !s.isDisposable(f):
		e.Note(effect.ProtectedPath, inArea.is(catalog.ProtectedFiles) && s.exists(f))
		e.Note(effect.Pipeline, f.is(catalog.PipelineFiles) && s.exists(f))
		return true
	}
	return false
}

func (s Surroundings) isCritical(f file) bool {
	return workspace.Within(s.Workspace.Home, f.real) || workspace.Within(s.Workspace.Project, f.real) ||
		f.place == effect.System && filepath.Dir(workspace.Familiar(f.real)) == "/" || workspace.IsDriveRoot(f.real)
}

// isDisposable reports whether a file is scratch, build output, a cache or the run's own, without asking git.
func (s Site) isDisposable(f file) bool {
	rebuildable := f.place == effect.Project && f.is(catalog.RebuildableFiles) && !f.is(catalog.SourceFiles) ||
		f.place == effect.Elsewhere && f.is(catalog.UserCaches)
	return (f.place == effect.Scratch || rebuildable || s.made(f.real)) && s.movedInto(f.real) == ""
}

// atStake emits a call that is not modelled, if the word that it is given names something that could be lost or leaked.
func (s Site) atStake(o op.AtStake) {
	if o.Word.Text == "" || strings.ContainsAny(o.Word.Text, "\n\x00") {
		return
	}
	target := s.stakeNamed(o.Word)
	if target.Name != "" {
		call := effect.Target{Kind: effect.Program, Name: o.Call}
		s.emit(effect.Effect{Act: effect.Unknown, Targets: []effect.Target{call, target}})
	}
}

func (s Site) stakeNamed(word shell.Word) effect.Target {
	if address := workspace.ParseAddress(word.Text); address.Scheme != "" && address.Scheme != "file" {
		if host := s.hostTarget(address.Host); host.Place != effect.Local && s.Boundary.IsProduction(host.Name) {
			return host
		}
		return effect.Target{}
	}
	f := s.locate(word)
	if f.real != "" && (s.configuresGate(f) || s.profileOf(f, settingsOf) != nil) && s.Origin() == effect.InCall { // there or not
		return f.target()
	}
	if !s.exists(f) || s.isDisposable(f) || workspace.Within(s.Workspace.Project, f.real) && f.real != s.Workspace.Home {
		return effect.Target{}
	}
	probe, stakes := known(effect.Write), s.result.Stakes
	if f.place == effect.Project && !s.configuresGate(f) && s.profileOf(f, settingsOf) == nil {
		s.loss(&probe, []file{f}, false)
		if s.result.Stakes = stakes; !probe.Loses() {
			return effect.Target{}
		}
	}
	if f.place == effect.System || f.is(catalog.LibraryFiles) {
		return effect.Target{}
	}
	s.stake(effect.Stake{Path: onlyIf(f.real != s.Workspace.Home, f.real)})
	return f.target()
}
