package resolve

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func (g gitSite) changesTarget() effect.Target {
	return effect.Target{Kind: effect.Work, Name: "uncommitted changes", Place: g.place, Aliases: []string{"changes", "edits"}}
}

func (g gitSite) restore(o op.GitOverwrite) {
	e := g.overwriting(o)
	e.Note(effect.Restorable, !e.Loses())
	g.emit(e)
}

// overwriting is the effect of replacing tracked files.
func (g gitSite) overwriting(o op.GitOverwrite) effect.Effect {
	picked := g.selected(o.GitPaths)
	e := known(effect.Discard, picked.targets(g.changesTarget())...)
	if e.Operation = o.Operation; !picked.whole {
		for _, f := range picked.files {
			g.result.Writes = append(g.result.Writes, f.path())
		}
	}
	if !g.canAsk(&e) {
		return e
	}
	if !o.OnlyInner {
		g.overwriteTracked(&e, picked, o.Source)
	}
	if config, _ := g.config(); o.Submodules || config.Bool("submodule.recurse") {
		g.overwriteSubmodules(&e, picked)
	}
	return e
}

func (g gitSite) overwriteTracked(e *effect.Effect, picked selection, source shell.Word) {
	dirty, err := g.repo.StatusOf(true, picked.pathspecs...)
	e.Note(effect.LossUnknown, err != nil)
	if source.Text == "" && !g.unstaged { // the index is the source, so what it holds stays
		dirty = slices.DeleteFunc(dirty, func(d workspace.Dirty) bool { return d.Standing == workspace.Staged })
	} else if source.Text != "" && source.Text != head {
		inTheWay, _ := g.repo.InTheWay(g.tipOf(source.Text).revision(), picked.pathspecs...) // it may be yet to fetch
		dirty = append(dirty, inTheWay...)
	}
	for _, staged := range g.staged { // files that the action adds are tracked by then
		if source.Text != "" && staged.untracked {
			added, err := g.repo.StatusOf(false, staged.pathspecs...)
			e.Note(effect.LossUnknown, err != nil)
			dirty = append(dirty, slices.DeleteFunc(added, func(d workspace.Dirty) bool {
				return d.Standing > workspace.Ignored || !staged.takes(d.Standing) || !picked.reaches(d.Path)
			})...)
		}
	}
	g.loseFiles(e, dirty)
	if g.popped && picked.whole {
		e.Note(effect.Modified, true)
		g.stake(effect.Stake{Repo: g.repo.Root, Ref: stashRef})
	}
	for _, undone := range g.undone {
		g.strand(e, g.headRef(), undone, g.tipOf(""))
	}
}

// reaches reports whether it may take in something at a path.
func (s selection) reaches(path string) bool {
	return slices.ContainsFunc(s.files, func(f file) bool {
		return f.pattern || workspace.Within(path, f.real) || workspace.Within(f.real, path)
	})
}

func (g gitSite) overwriteSubmodules(e *effect.Effect, picked selection) {
	submodules, err := g.submodules()
	e.Note(effect.LossUnknown, err != nil)
	for _, inner := range submodules {
		if picked.reaches(inner.Root) {
			dirty, err := inner.StatusOf(!picked.untracked)
			e.Note(effect.LossUnknown, err != nil)
			g.tallyDirty(e, dirty)
		}
	}
}

// removeTracked deletes files as rm would, but for those that git does not track.
func (g gitSite) removeTracked(o op.GitRemove) {
	var words []shell.Word
	for _, f := range g.selected(o.GitPaths).files {
		word := shell.Word{Text: f.real, Marks: []shell.Mark{{Kind: op.MarkTracked}}}
		switch f.real {
		case "":
			word.Text, word.Open = f.name, f.unresolved
		case g.top.real:
			word.Text = filepath.Join(f.real, "*")
		}
		words = append(words, word)
	}
	g.remove(words)
}

func (g gitSite) abort(o op.GitAbort) {
	e := g.onBranch(effect.Change, o.Operation, g.branch())
	if !g.own && g.onDisk() && g.repo.InProgress() {
		dirty, err := g.repo.StatusOf(true)
		e.Note(effect.LossUnknown, err != nil)
		g.loseFiles(&e, slices.DeleteFunc(dirty, func(d workspace.Dirty) bool {
			return !d.Conflict && (!o.All || d.Standing != workspace.Changed)
		}))
	}
	if e.Loses() {
		e.Act = effect.Discard
	}
	g.emit(e)
}

// loseStaged adds to an effect the changes that are staged, less those that a merge in progress put there.
func (g gitSite) loseStaged(e *effect.Effect) {
	if g.canAsk(e) {
		dirty, err := g.repo.StatusOf(true)
		e.Note(effect.LossUnknown, err != nil)
		merging := g.repo.InProgress()
		g.loseFiles(e, slices.DeleteFunc(dirty, func(d workspace.Dirty) bool {
			return !d.Conflict && (d.Standing != workspace.Staged || merging)
		}))
	}
}

func (g gitSite) clean(o op.GitClean) {
	named := len(o.Specs) > 0
	if !named {
		o.Specs = shell.Words(".")
	}
	picked := g.selected(o.GitPaths)
	all := effect.Target{Kind: effect.Work, Name: "untracked files", Noun: "file", Place: g.place, Aliases: []string{"untracked"}}
	if o.Ignored {
		all.Name, all.Aliases = onlyIf(o.Untracked, "untracked and ")+"ignored files", []string{"ignored"}
	}
	e := known(effect.Discard, picked.targets(all)...)
	if e.Operation = "delete"; g.canAsk(&e) {
		dirty, err := g.repo.Untracked(picked.pathspecs...)
		e.Note(effect.LossUnknown, err != nil)
		dirty = slices.DeleteFunc(append(dirty, g.noLongerTracked(&e, picked)...), func(d workspace.Dirty) bool {
			return !d.Nested && !picked.takes(d.Standing) || g.spares(o, d, named)
		})
		g.loseFiles(&e, dirty)
		g.guardDeleted(dirty)
	}
	g.emit(e)
}

// noLongerTracked returns the new files that an earlier step of the action has taken out of the index.
func (g gitSite) noLongerTracked(e *effect.Effect, picked selection) (files []workspace.Dirty) {
	if !g.unstaged {
		return nil
	}
	dirty, err := g.repo.StatusOf(true, picked.pathspecs...)
	e.Note(effect.LossUnknown, err != nil)
	for _, d := range dirty {
		if strings.Trim(d.Blob, "0") == "" {
			files = append(files, workspace.Dirty{Path: d.Path, Standing: workspace.Untracked})
		}
	}
	return files
}

// spares reports whether git clean leaves something that is not tracked.
func (g gitSite) spares(o op.GitClean, d workspace.Dirty, named bool) bool {
	isFolder := g.Workspace.Look(d.Path) == workspace.IsFolder
	if d.Nested || isFolder && g.Workspace.Look(filepath.Join(d.Path, ".git")) != workspace.Missing {
		return !o.Repositories
	}
	if isFolder && !o.Folders && !named && !workspace.Within(g.here.real, d.Path) {
		return true
	}
	name := "/" + filepath.ToSlash(strings.TrimPrefix(d.Path[len(g.top.real):], string(filepath.Separator)))
	return slices.ContainsFunc(o.Except, func(pattern shell.Word) bool {
		text := strings.TrimSuffix(pattern.Text, onlyIf(isFolder, "/"))
		if strings.HasSuffix(text, "/") {
			return false
		}
		return doublestar.MatchUnvalidated(path.Join("/", onlyIf(!strings.Contains(text, "/"), "**"), text, "**"), name)
	}) && !slices.ContainsFunc(o.Except, func(pattern shell.Word) bool { return strings.HasPrefix(pattern.Text, "!") })
}

// guardDeleted emits the deletion of those files that are the gate's, or an agent's settings.
func (g gitSite) guardDeleted(dirty []workspace.Dirty) {
	for _, d := range dirty {
		f := g.fileAt(d.Path)
		if e := known(effect.Delete, f.target()); !g.deletes(&e, f) && e.Act != effect.Delete {
			g.emit(e)
		}
	}
}
