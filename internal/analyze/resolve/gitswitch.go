package resolve

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func (g gitSite) switchTo(o op.GitSwitch) {
	if o.To.Text == "-" || o.To.Text == "@{-1}" {
		if o.To.Text = g.previous; !g.switched && g.repo != nil {
			o.To.Text = g.repo.PreviousBranch()
		}
		o.To.Text, o.Paths = cmp.Or(o.To.Text, "@{-1}"), nil
	}
	if overwrite, restores := g.asRestore(o); restores {
		g.restore(overwrite)
		return
	}
	if o.Forced {
		g.restore(op.GitOverwrite{Operation: "restore", Source: shell.Word{Text: cmp.Or(o.To.Text, head)}, Submodules: o.Submodules})
	}
	if o.Tracks && o.New.Name.Text == "" {
		_, o.New.Name.Text, _ = strings.Cut(strings.TrimPrefix(o.To.Text, workspace.Remotes), "/")
	}
	if o.Orphan {
		o.To.Text = noCommit
	}
	branch, at := g.destination(o)
	e := g.onBranch(effect.Change, "switch", cmp.Or(branch, o.To.Text))
	if o.To.Open && o.Paths != nil { // it may name files
		e.Certainty = effect.Likely
	}
	g.leaveDetached(&e, at)
	g.emitMove(e)
	g.lastSwitch = g.doubt(o, branch)
	if o.New.Name.Text != "" {
		g.emitMove(g.branchOff(o.New, o.To))
	}
	g.checkOut(branch, at)
}

// doubtfulSwitch is a switch that git may refuse, which leaves the branch as it was.
type doubtfulSwitch struct {
	status  *shell.Status
	ifDirty bool // only uncommitted changes would be in its way
}

func (g gitSite) doubt(o op.GitSwitch, branch string) doubtfulSwitch {
	creates, exists := o.New.Name.Text != "", g.hasRef(workspace.Heads+branch)
	if g.own || !g.onDisk() || creates && !exists && o.To.Text == "" || branch == g.branch() {
		return doubtfulSwitch{}
	}
	return doubtfulSwitch{g.Status, creates != exists}
}

// unswitched returns the site as it is if the last switch failed, provided that the shell goes on all the same.
func (g gitSite) unswitched() (gitSite, bool) {
	if !g.lastSwitch.status.Overlooked() || g.previous == "" {
		return g, false
	}
	if g.lastSwitch.ifDirty {
		dirty, err := g.repo.StatusOf(true)
		if err == nil && !slices.ContainsFunc(dirty, func(d workspace.Dirty) bool { return !g.isSaved(d) }) {
			return g, false
		}
	}
	stayed, shared := *g.checkout, *g.repository
	shared.tips = maps.Clone(shared.tips)
	stayed.repository, stayed.current = &shared, g.previous
	g.checkout = &stayed
	return g, true
}

// asRestore reads a checkout as git does when no "--" says where its paths begin.
func (g gitSite) asRestore(o op.GitSwitch) (overwrite op.GitOverwrite, restores bool) {
	if o.Paths == nil {
		return overwrite, false
	}
	overwrite = op.GitOverwrite{GitPaths: *o.Paths, Operation: "restore", Source: o.To, Submodules: o.Submodules}
	if g.isRevision(o.To) {
		return overwrite, len(o.Paths.Specs) > 0
	}
	overwrite.Specs, overwrite.Source = append([]shell.Word{o.To}, o.Paths.Specs...), shell.Word{}
	return overwrite, true
}

// isRevision reports whether a word that may be a revision or a path is the former.
func (g gitSite) isRevision(word shell.Word) bool {
	if _, listed := word.Marked(op.MarkUnder); listed || word.Glob != "" || strings.ContainsAny(word.Text, "*?:") || word.Text == "." {
		return false
	}
	return !g.exists(g.resolve(word, false)) || slices.ContainsFunc([]string{workspace.Heads, workspace.Tags, workspace.Remotes},
		func(prefix string) bool { return !strings.Contains(word.Text, "..") && g.hasRef(prefix+word.Text) })
}

// destination returns the branch that a switch ends on, if any, and its commit.
func (g gitSite) destination(o op.GitSwitch) (branch string, at tip) {
	name, at := o.To.Text, g.tipOf(o.To.Text)
	switch {
	case o.New.Name.Text != "":
		return o.New.Name.Text, at
	case o.Detaches, o.To.Open:
		return "", at
	case name == "" || name == head:
		return g.branch(), at
	case g.hasRef(workspace.Heads + name):
		return name, at
	}
	if fetched := g.remoteBranch(name); fetched != "" {
		g.track(name, fetched)
		g.point(workspace.Heads+name, g.tipOf(fetched))
		return name, g.tipOf(fetched)
	}
	isID := len(name) > 6 && strings.Trim(name, "0123456789abcdef") == ""
	isCommit := isID || strings.ContainsAny(name, "~^@") || strings.HasSuffix(name, head)
	return onlyIf(!isCommit && !g.hasRef(workspace.Tags+name) && !g.hasRef(workspace.Remotes+name), name), at
}

// leaveDetached adds to an effect the commits that were made on no branch, and that a switch leaves behind.
func (g gitSite) leaveDetached(e *effect.Effect, to tip) {
	if g.repo != nil && g.branch() == "" && (len(g.detached.fresh) > 0 || !g.switched && g.repo.JustCommitted()) {
		g.strand(e, head, g.tipOf(""), to)
	}
}

func (g gitSite) addWorktree(o op.GitAddWorktree) {
	top := g.locate(o.Path)
	branch, at := g.destination(op.GitSwitch{To: o.At, New: o.New, Detaches: o.Detaches})
	if o.At.Text == "" && o.New.Name.Text == "" && !o.Detaches {
		o.New.Name.Text = filepath.Base(top.name)
		branch = o.New.Name.Text
	}
	if o.New.Name.Text != "" {
		g.emitMove(g.branchOff(o.New, o.At))
	}
	e := known(effect.Change, effect.Target{Kind: effect.File, Name: top.name, Noun: "worktree", Place: g.place})
	e.Operation = "create-worktree"
	g.emit(e)
	if top.real == "" || g.exists(top) {
		return
	}
	if g.place == effect.Project && top.place != effect.System && !top.pattern {
		g.Workspace.ExpectWorktree(top.real)
		top = g.fileAt(top.real)
	}
	if top.pattern {
		return
	}
	g.write(top, change{mode: op.Touch})
	g.checkouts = append(g.checkouts, &checkout{repository: g.repository, repo: g.repo, top: top, place: g.place, unborn: true, own: true,
		switched: true, current: branch, detached: at})
}

func (g gitSite) removeWorktree(o op.GitRemoveWorktree) {
	top := g.locate(o.Path)
	if g.repo != nil && !o.Path.Open {
		if root := g.repo.WorktreeEnding(o.Path.Text); root != "" {
			top = g.fileAt(root)
		}
	}
	e := known(effect.Delete, effect.Target{Kind: effect.File, Name: top.name, Noun: "worktree", Place: g.place,
		Aliases: []string{filepath.Base(top.name)}})
	inner := g
	switch inner.checkout = g.checkoutAt(top); {
	case top.real == "" || top.pattern:
		e.Note(effect.LossUnknown, o.Forced && !g.throwaway)
	case inner.top.real == top.real && inner.onDisk():
		inner.leaveDetached(&e, tip{})
		inner.loseWorktree(&e, o.Forced, g.top)
	case inner.top.real != top.real || inner.repo == nil: // it is no worktree as far as can be seen, and git may know better
		e.Note(effect.LossUnknown, o.Forced && !g.isThrowaway(top))
	}
	e.Note(effect.Restorable, !e.Loses())
	g.emit(e)
}

// loseWorktree adds to an effect the files that go with a worktree, less copies of the main one's ignored files.
func (g gitSite) loseWorktree(e *effect.Effect, forced bool, main file) {
	if g.own {
		return
	}
	dirty, err := g.repo.Status(false)
	e.Note(effect.LossUnknown, err != nil)
	g.tallyDirty(e, slices.DeleteFunc(dirty, func(d workspace.Dirty) bool {
		if d.Standing != workspace.Ignored {
			return !forced // git would refuse
		}
		text, err := g.Workspace.ReadFile(d.Path)
		original, missing := g.Workspace.ReadFile(filepath.Join(main.real, d.Path[len(g.top.real):]))
		return main != g.top && err == nil && missing == nil && text == original
	}))
}
