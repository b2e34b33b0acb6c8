package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/workspace"
)

// strand adds to an effect the commits that only a reference holds of those at from, once it is moved to another tip or,
// with the zero tip, deleted.
func (g gitSite) strand(e *effect.Effect, ref string, from, to tip) {
	if g.throwaway || strings.HasPrefix(ref, workspace.Remotes) || to.reaches(from) {
		return
	}
	if g.repo == nil {
		e.Note(effect.LossUnknown, true)
		return
	}
	dropped, kept := []string{ref}, to
	for _, other := range slices.Sorted(maps.Keys(g.tips)) {
		if other != ref {
			dropped, kept = append(dropped, other), kept.joined(g.tips[other])
		}
	}
	commits, err := g.repo.Stranded(from.revision(), dropped, kept.revisions)
	e.Note(effect.LossUnknown, err != nil && (ref == head || g.hasRef(ref)) || strings.Contains(from.revision(), "$"))
	if len(commits) > 0 {
		g.stake(effect.Stake{Repo: g.repo.Root, Ref: ref})
	}
	fresh := len(slices.DeleteFunc(slices.Clone(from.fresh), func(commit int) bool { return slices.Contains(kept.fresh, commit) }))
	if e.Act == effect.Delete {
		commits = g.worthKeeping(ref, commits)
	}
	g.tallyCommits(e, effect.UnpushedCommits, commits, fresh)
}

func (t tip) reaches(other tip) bool {
	return slices.Contains(t.revisions, other.revision()) &&
		!slices.ContainsFunc(other.fresh, func(commit int) bool { return !slices.Contains(t.fresh, commit) })
}

// worthKeeping leaves out of a deleted branch's commits the run's own on its own branch, and all of them if the branch was
// squashed or rebased into another.
func (g gitSite) worthKeeping(ref string, commits []workspace.Commit) []workspace.Commit {
	if g.recallsBranch(history.MadeBranch, strings.TrimPrefix(ref, workspace.Heads)) {
		commits = slices.DeleteFunc(commits, g.committedInRun)
	}
	if len(commits) == 0 {
		return nil
	}
	for _, holder := range [...]string{g.headRef(), workspace.Remotes + "origin/" + head} {
		if holder != ref && g.repo.HoldsChangesOf(g.tipOf(holder).revision(), commits[0].ID) {
			return nil
		}
	}
	return commits
}

// committedInRun compares whole seconds, which is all that git records.
func (g gitSite) committedInRun(commit workspace.Commit) bool {
	return !g.Started.IsZero() && commit.Authored.Unix() > g.Started.Unix()
}

// tallyCommits counts commits towards a fact, and says whose they are. Fresh ones are those that the action is yet to make.
func (g gitSite) tallyCommits(e *effect.Effect, name effect.FactName, commits []workspace.Commit, fresh int) {
	inRun, others := fresh, 0
	_, email := g.repo.User()
	for _, commit := range commits {
		if g.committedInRun(commit) && (email == "" || strings.EqualFold(commit.Email, email)) {
			inRun++
		} else if email != "" && !strings.EqualFold(commit.Email, email) {
			others++
		}
	}
	for _, fact := range [...]effect.Fact{{Name: name, Count: len(commits) + fresh}, {Name: effect.CommitsOfRun, Count: inRun},
		{Name: effect.CommitsOfOthers, Count: others}} {
		if fact.Count > 0 && !e.Has(fact.Name) {
			e.Facts = append(e.Facts, fact)
		}
	}
}

// moveRef points a reference elsewhere, and adds to an effect what that strands.
func (g gitSite) moveRef(e *effect.Effect, ref string, to tip) {
	if ref == head || g.hasRef(ref) || g.repo == nil && !g.unborn {
		g.strand(e, ref, g.tipOf(ref), to)
	}
	g.point(ref, to)
}

// emitMove emits work on references, which discards whatever it loses.
func (g gitSite) emitMove(e effect.Effect) {
	if e.Has(effect.UnpushedCommits, effect.LossUnknown) {
		e.Act, e.Targets = effect.Discard, append([]effect.Target{g.commitsTarget()}, e.Targets...)
	}
	if e.Has(effect.Modified, effect.NotInGit) {
		e.Act, e.Targets = effect.Discard, append([]effect.Target{g.changesTarget()}, e.Targets...)
	}
	g.emit(e)
}

func (g gitSite) commitsTarget() effect.Target {
	return effect.Target{Kind: effect.Work, Name: "local commits", Place: g.place, Aliases: []string{"commits", "commit"}}
}

// loseFiles adds to an effect those of some files that no earlier step of the action has put in a commit or in the stash.
func (g gitSite) loseFiles(e *effect.Effect, dirty []workspace.Dirty) {
	dirty = slices.DeleteFunc(dirty, func(d workspace.Dirty) bool {
		g.stake(effect.Stake{Path: d.Path})
		return g.isSaved(d) || d.Conflict && g.wrote(d.Path)
	})
	g.tallyDirty(e, dirty)
}

func (c *checkout) isSaved(d workspace.Dirty) bool {
	holds := func(held selection) bool { return held.holds(d) }
	return slices.ContainsFunc(c.saved, holds) || slices.ContainsFunc(c.stashed, holds)
}

// canAsk reports whether there may be work in the tree that git can be asked about, and notes if there is no telling.
func (g gitSite) canAsk(e *effect.Effect) bool {
	e.Note(effect.LossUnknown, !g.own && g.repo == nil)
	return !g.own && g.onDisk()
}
