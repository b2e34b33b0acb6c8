package resolve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

const stashRef = "refs/stash"

func (g gitSite) stash(o op.GitStash) {
	e := known(effect.Change, g.changesTarget())
	e.Operation, e.Targets[0].Implied = "stash", true
	picked := g.selected(o.GitPaths)
	picked.untracked = picked.untracked || slices.ContainsFunc(g.staged, func(staged selection) bool {
		return staged.untracked && !staged.vague && staged.files[0] == g.top // they are tracked by then
	})
	picked.savedBy = g.Status
	g.stashed = append(g.stashed, picked)
	g.emit(e)
}

// stashEntry finds an entry: one that the action adds, by its index in stashed, or else one on disk, by its id.
func (g gitSite) stashEntry(word shell.Word) (added int, id string) {
	number := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(word.Text, "stash"), "@{"), "}")
	back, err := strconv.Atoi(cmp.Or(number, "0"))
	switch {
	case err != nil || back < 0:
		return -1, ""
	case back < len(g.stashed):
		return len(g.stashed) - 1 - back, ""
	case g.repo == nil || g.dropped:
		return -1, ""
	}
	back -= len(g.stashed)
	return -1, cmp.Or(g.repo.StashEntry(back), "stash@{"+strconv.Itoa(back)+"}")
}

func (g gitSite) unstash(o op.GitUnstash) {
	switch added, id := g.stashEntry(o.Entry); {
	case added >= 0 && o.Drops:
		g.stashed = slices.Delete(g.stashed, added, added+1)
	case added >= 0:
		g.stashed[added] = selection{} // its work is in the tree again
	case id != "": // git keeps a popped entry that conflicts
		g.note(history.AppliedStash, id, "")
		g.dropped, g.popped = o.Drops, g.popped || o.Drops && g.repo.HasRef(stashRef)
	}
	e := known(effect.Change, g.stashTarget(o.Entry))
	e.Operation = "unstash"
	g.emit(e)
}

func (g gitSite) stashTarget(entry shell.Word) effect.Target {
	return effect.Target{Kind: effect.Work, Name: cmp.Or(entry.Text, "stash"), Place: g.place, Aliases: []string{"stash", "stashes"}}
}

func (g gitSite) dropStash(o op.GitDropStash) {
	e := known(effect.Discard, g.stashTarget(o.Entry))
	e.Operation = "drop"
	e.Aggravate(effect.Bulk, o.All)
	added, id := g.stashEntry(o.Entry)
	if g.repo != nil && !g.throwaway {
		g.stake(effect.Stake{Repo: g.repo.Root, Ref: stashRef})
	}
	switch {
	case g.throwaway:
	case o.All:
		e.Note(effect.UnpushedCommits, true)
		g.stashed = nil
	case added >= 0:
		picked := g.stashed[added]
		if g.stashed = slices.Delete(g.stashed, added, added+1); len(picked.files) > 0 {
			g.dropAdded(&e, picked)
		}
	default:
		e.Note(effect.UnpushedCommits, id == "" || !g.recalls(history.AppliedStash, id) && g.holdsOthersWork(id))
		g.dropped = true
	}
	g.emit(e)
}

// dropAdded adds to an effect what goes with an entry that the action itself adds.
func (g gitSite) dropAdded(e *effect.Effect, picked selection) {
	if !g.canAsk(e) {
		return
	}
	dirty, err := g.repo.StatusOf(!picked.untracked, picked.pathspecs...)
	e.Note(effect.LossUnknown, err != nil)
	dirty = slices.DeleteFunc(dirty, func(d workspace.Dirty) bool { return !picked.takes(d.Standing) })
	e.Note(effect.UnpushedCommits, len(dirty) == 0 && g.repo.StashEntry(0) != "") // it adds none then, and an older one goes
	g.loseFiles(e, dirty)
}

// holdsOthersWork reports whether an entry holds anything but the agent's own changes.
func (g gitSite) holdsOthersWork(id string) bool {
	entry, files, err := g.repo.Stashed(id)
	if err != nil || !g.committedInRun(entry) {
		return true
	}
	probe, stakes := known(effect.Discard), g.result.Stakes
	g.tallyDirty(&probe, files)
	g.result.Stakes = stakes
	return probe.Loses()
}
