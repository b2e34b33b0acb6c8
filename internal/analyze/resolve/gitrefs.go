package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func isUnhooked(commit shell.Word) bool {
	_, unhooked := commit.Marked(op.MarkUnhooked)
	return unhooked
}

func (g gitSite) reset(o op.GitReset) {
	e, ref, to := g.onBranch(effect.Change, "reset", g.branch()), g.headRef(), g.tipOf(o.To.Text)
	e.Aggravate(effect.Unchecked, isUnhooked(o.To))
	switch o.Files {
	case op.FilesLeft:
		g.unstage()
		if o.To.Text != "" && g.isRevision(o.To) {
			g.undone, g.saved = append(g.undone, g.tipOf("")), nil
			g.point(ref, to)
		}
		g.emit(e)
	case op.FilesMerged:
		g.loseStaged(&e)
		fallthrough
	case op.FilesUpdated:
		g.moveRef(&e, ref, to)
		g.emitMove(e)
	default:
		source := shell.Word{Text: cmp.Or(o.To.Text, head)}
		files := g.overwriting(op.GitOverwrite{Operation: "reset", Source: source, Submodules: o.Submodules})
		if g.moveRef(&e, ref, to); e.Loses() && files.Loses() {
			files.Targets = append(files.Targets, g.commitsTarget())
		} else if e.Loses() {
			files.Targets[0] = g.commitsTarget()
		}
		for _, fact := range e.Facts {
			if !files.Has(fact.Name) {
				files.Facts = append(files.Facts, fact)
			}
		}
		files.Targets, files.Aggravations = append(files.Targets, e.Targets...), e.Aggravations
		files.Note(effect.Restorable, !files.Loses())
		g.staged, g.undone = nil, nil
		g.emit(files)
	}
}

// onRef returns an effect on a branch, a tag or another reference.
func (g gitSite) onRef(act effect.Act, operation, ref string) effect.Effect {
	e := g.onBranch(act, operation, strings.TrimPrefix(ref, workspace.Heads))
	if tag, isTag := strings.CutPrefix(ref, workspace.Tags); isTag {
		e.Targets[0] = effect.Target{Kind: effect.Tag, Name: tag, Place: g.place}
	}
	return e
}

func (g gitSite) setRef(o op.GitSetRef) {
	ref := o.Ref.Text
	if ref == head {
		ref = g.headRef()
	}
	e := g.onRef(effect.Change, "tag", ref)
	if branch, isBranch := strings.CutPrefix(ref, workspace.Heads); isBranch {
		e = g.branchOff(op.GitBranching{Name: shell.Word{Text: branch, Open: o.Ref.Open}, Resets: o.Forced}, o.To)
	} else if o.Forced || !g.hasRef(ref) {
		if !strings.HasPrefix(ref, workspace.Tags) {
			e.Operation = "reset"
		}
		if e.Note(effect.LossUnknown, o.Ref.Open && e.Operation != "tag"); o.Forced {
			g.moveRef(&e, ref, g.tipOf(o.To.Text))
		}
		g.point(ref, g.tipOf(o.To.Text))
	}
	e.Aggravate(effect.Unchecked, isUnhooked(o.To))
	g.emitMove(e)
}

// branchOff is the effect of creating a branch, or of moving one that is there.
func (g gitSite) branchOff(b op.GitBranching, start shell.Word) effect.Effect {
	name, ref := b.Name.Text, workspace.Heads+b.Name.Text
	e := g.onBranch(effect.Change, "create-branch", name)
	switch exists := g.hasRef(ref); {
	case b.Resets && (exists || g.repo == nil):
		e.Operation = "reset"
		g.moveRef(&e, ref, g.tipOf(start.Text))
	case !exists:
		e.Note(effect.LossUnknown, b.Resets && b.Name.Open && !g.throwaway)
		g.point(ref, g.tipOf(start.Text))
	}
	if e.Operation != "reset" && g.remoteBranch(name) == "" { // nobody else has it
		g.noteBranch(history.MadeBranch, name)
	}
	if config, _ := g.config(); start.Text != "" && workspace.IsTrue(cmp.Or(config.Get("branch.autosetupmerge"), "true")) {
		g.track(name, start.Text)
	}
	return e
}

// remoteBranch returns the reference under which a remote's branch of that name was fetched, or the empty string.
func (g gitSite) remoteBranch(name string) string {
	config, _ := g.config()
	for _, remote := range config.RemoteNames() {
		if ref := workspace.Remotes + remote + "/" + name; g.hasRef(ref) {
			return ref
		}
	}
	return ""
}

// track makes a remote's branch, given as REMOTE/BRANCH, the upstream of a local one.
func (g gitSite) track(branch, upstream string) {
	config, _ := g.config()
	remote, name, _ := strings.Cut(strings.TrimPrefix(upstream, workspace.Remotes), "/")
	if slices.Contains(config.RemoteNames(), remote) {
		g.settings = append(g.settings, workspace.Setting{Key: "branch." + branch + ".remote", Value: remote},
			workspace.Setting{Key: "branch." + branch + ".merge", Value: workspace.Heads + name})
	}
}

func (g gitSite) deleteRefs(o op.GitDeleteRefs) {
	if len(o.Refs) == 0 {
		g.inert()
	}
	for _, word := range o.Refs {
		ref := word.Text
		if ref == stashRef {
			g.dropStash(op.GitDropStash{All: true})
			continue
		}
		if ref == head {
			ref = g.headRef()
		}
		e := g.onRef(effect.Delete, "", ref)
		if word.Open {
			e.Targets[0].Name, e.Targets[0].Implied = "", true
			e.Aggravate(effect.Bulk, true)
			e.Note(effect.LossUnknown, o.Forced && !g.throwaway)
		} else if o.Forced {
			g.moveRef(&e, ref, tip{})
		}
		e.Note(effect.Restorable, !e.Loses())
		g.emit(e)
	}
}

func (g gitSite) rename(o op.GitRename) {
	from, ref := cmp.Or(o.From.Text, g.branch()), workspace.Heads+o.To.Text
	e, at := g.onBranch(effect.Change, "rename-branch", from), g.tipOf(o.From.Text)
	e.Targets = append(e.Targets, effect.Target{Kind: effect.Branch, Name: o.To.Text, Place: g.place})
	if from == o.To.Text {
		g.emit(e)
		return
	}
	if !g.hasRef(ref) && g.remoteBranch(o.To.Text) == "" && (o.Copies || g.recallsBranch(history.MadeBranch, from)) {
		g.noteBranch(history.MadeBranch, o.To.Text)
	}
	if o.Forced && g.repo != nil {
		g.moveRef(&e, ref, at)
	}
	config, _ := g.config()
	g.settings = append(g.settings, config.Renamed("branch", from, o.To.Text)...)
	if g.point(ref, at); !o.Copies {
		if from == g.branch() {
			g.current, g.switched = o.To.Text, true
		}
		g.point(workspace.Heads+from, tip{})
	}
	g.emitMove(e)
}

func (g gitSite) rebase(o op.GitRebase) {
	if o.Branch.Text != "" && o.Branch.Text != head {
		g.checkOut(onlyIf(!o.Branch.Open, o.Branch.Text), g.tipOf(o.Branch.Text))
	}
	e := g.onBranch(effect.Change, "rebase", g.branch())
	e.Aggravate(effect.Unchecked, g.scene.Unchecked)
	if o.Onto.Text != "" && o.Upstream.Text != "" && !o.Upstream.Open && g.repo != nil { // what lies between the two is left behind
		g.strand(&e, g.headRef(), g.tipOf(o.Upstream.Text), g.tipOf(o.Onto.Text))
	}
	if o.Drops {
		g.strand(&e, g.headRef(), g.tipOf(""), g.tipOf(cmp.Or(o.Upstream.Text, noCommit)))
	} else if o.Edited {
		e.Certainty = effect.Likely
	}
	g.noteRebased()
	g.emitMove(e)
}

func (g gitSite) noteRebased() { g.noteBranch(history.RebasedBranch, g.branch()) }

func (g gitSite) erase(o op.GitErase) {
	config, _ := g.config()
	if o.IfHastened && !slices.ContainsFunc(config, hastens) {
		g.work(op.GitWork{Operation: "maintain"})
		return
	}
	e := known(effect.Discard, effect.Target{Kind: effect.Work, Name: "history", Place: g.place})
	if e.Operation = o.Operation; o.Operation != "rewrite" {
		e.Targets[0].Name, e.Targets[0].Aliases = "unreachable commits", []string{"reflog", "unreachable"}
	} else if g.repo != nil && !g.throwaway {
		refs, _ := g.repo.Refs()
		for _, ref := range refs {
			if strings.HasPrefix(ref.Name, workspace.Heads) {
				g.stake(effect.Stake{Repo: g.repo.Root, Ref: ref.Name})
			}
		}
	}
	e.Note(effect.UnpushedCommits, !g.throwaway)
	g.emit(e)
}

// hastens reports whether a setting has git forget lost commits within less than a week.
func hastens(s workspace.Setting) bool {
	return strings.HasPrefix(s.Key, "gc.") && strings.Contains(s.Key, "expire") &&
		!slices.ContainsFunc([]string{"never", "false", "days", "week", "month", "year"}, func(long string) bool {
			return strings.Contains(s.Value, long)
		})
}
