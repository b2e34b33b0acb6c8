package old

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// rewind handles the subcommands that can throw work away.
func (g gitCall) rewind() shell.Word {
	forced := g.has("-f", "--force", "--discard-changes")
	switch first := g.operand(0); {
	case g.name == "reset" && g.has("--hard"):
		g.discard(nil, first)
	case g.name == "checkout" || g.name == "switch":
		g.checkout(forced)
	case g.name == "restore" && (!g.has("--staged", "-S") || g.has("--worktree", "-W")):
		g.discard(g.words(), "")
	case g.name == "clean" && !g.has("-n", "--dry-run"):
		g.clean()
	case g.name == "stash" && oneOf(first, "drop", "clear"):
		e := g.discarding("stash", "n.stash")
		e.Note(effect.UnpushedCommits, first == "clear" || !g.recalls(history.MadeResource, g.stashEntry()))
		e.Aggravate(effect.Bulk, first == "clear")
		g.emit(e)
	case g.name == "stash" && first == "apply": // that entry's work is in the tree again, so it may be dropped
		g.note(history.MadeResource, g.stashEntry(), "")
	case g.name == "branch":
		return g.branchCommand(forced)
	case g.name == "worktree":
		g.worktree(forced)
	case g.name == "rm" && !g.has("--cached", "-n"):
		g.remove(g.Dir, g.words())
	case g.name == "reflog" && oneOf(first, "expire", "delete"), g.name == "prune", g.name == "gc" && g.has("--prune=now", "--prune=all"),
		g.name == "update-ref" && g.has("-d"), strings.HasPrefix(g.name, "filter-") && !g.has("--analyze"):
		e := g.discarding("history", "n.commit", "reflog")
		e.Verbs = []string{"rewrite", "scrub", "purge", "expire", "prune", "strip", "reword", "rename"}
		e.Note(effect.UnpushedCommits, true)
		g.emit(e)
	}
	return shell.Opaque()
}

func (g gitCall) stashEntry() string { return "git " + cmp.Or(g.operand(1), "stash@{0}") }

func (g gitCall) discarding(name string, aliases ...string) effect.Effect {
	return effect.Effect{Act: effect.Discard, Targets: []effect.Target{{Kind: effect.Resource, Name: name, Place: effect.Project, Aliases: aliases}}, Verbs: []string{g.name}}
}

// discard emits the loss of uncommitted changes to paths, or to the whole tree, and of the commits that
// moving the branch to a revision would strand.
func (g gitCall) discard(paths []shell.Word, revision string) {
	e := effect.Effect{Act: effect.Discard, Verbs: []string{g.name}}
	if g.repo == nil {
		e.Targets = []effect.Target{{Kind: effect.Work, Name: "uncommitted changes", Place: g.here.place}}
		e.Note(effect.LossUnknown, g.here.place != effect.Scratch)
		g.emit(e)
		return
	}
	if paths == nil {
		paths = shell.Words(g.repo.Root)
	}
	var files []file
	for _, word := range paths {
		f := g.locate(g.Dir, word)
		if files = append(files, f); f.unresolved || workspace.Within(g.here.real, f.real) || word.Text == ":/" {
			files[len(files)-1] = g.locate(g.Dir, shell.Word{Text: g.repo.Root})
			e.Targets = []effect.Target{{Kind: effect.Work, Name: "uncommitted changes", Place: effect.Project, Aliases: []string{"hard", revision}}}
			break
		}
		e.Targets = append(e.Targets, f.target())
	}
	if g.here.place != effect.Scratch {
		g.loss(&e, files, true)
	}
	if revision != "" && revision != "HEAD" && g.here.place != effect.Scratch {
		if !e.Loses() {
			e.Targets[0].Name = "local commits"
		}
		e.Targets[0].Aliases = append(e.Targets[0].Aliases, "n.commit", "n.branch")
		g.strand(&e, "HEAD", g.current(), revision)
	}
	g.emit(e)
}

// strand counts the commits that would be left on no branch. Those of this run count too: they may hold the
// user's work.
func (g gitCall) strand(e *effect.Effect, rev, branch, keep string) {
	commits, err := g.repo.Stranded(rev, []string{workspace.Heads + branch}, strings.Fields(keep))
	e.Note(effect.LossUnknown, err != nil && (keep != "" || g.repo.HasRef(rev)))
	if len(commits) > 0 {
		e.Facts = append(e.Facts, effect.Fact{Name: effect.UnpushedCommits, Count: len(commits)})
	}
}

func (g gitCall) checkout(forced bool) {
	words := g.words()
	dashes := slices.IndexFunc(g.Args, func(w shell.Word) bool { return w.Text == "--" })
	switch name := g.value("-b", "-B", "-c", "-C", "--create", "--orphan"); {
	case name != "":
		if g.branch = name; g.repo == nil || !g.repo.HasRef("refs/remotes/origin/"+name) {
			g.note(history.MadeBranch, name, "")
		}
	case g.has("--ours", "--theirs"):
		return
	case dashes >= 0:
		g.discard(g.Args[dashes+1:], "")
		return
	case g.name == "checkout" && len(words) > 1:
		g.discard(words[1:], "")
		g.discard(words[:1], "")
		return
	case len(words) == 1 && g.name == "checkout" && g.exists(g.locate(g.Dir, words[0])) && (g.repo == nil || !g.repo.HasRef("refs/heads/"+words[0].Text)):
		g.discard(words, "")
		return
	case len(words) == 1:
		g.branch = words[0].Text
	}
	if forced {
		g.discard(nil, "")
	}
}

func (g gitCall) clean() {
	e := g.discarding("untracked files", "untracked", "ignored", "junk", "everything", "n.file")
	e.Verbs = nil // to "clean up" is not to ask for git clean
	paths := []string{g.here.real}
	for i, word := range g.words() {
		f := g.locate(g.Dir, word)
		paths, e.Targets = append(paths[:i], f.real), append(e.Targets[:i], f.target())
	}
	if g.repo == nil || slices.Contains(paths, "") {
		e.Note(effect.LossUnknown, true)
	} else if g.here.place != effect.Scratch {
		dirty, err := g.repo.Status(false, paths...)
		e.Note(effect.LossUnknown, err != nil)
		g.tallyDirty(&e, slices.DeleteFunc(dirty, func(d workspace.Dirty) bool {
			return (d.Standing != workspace.Untracked || g.has("-X")) && (d.Standing != workspace.Ignored || !g.has("-x", "-X"))
		}))
	}
	g.emit(e)
}

func (g gitCall) branchCommand(forced bool) shell.Word {
	switch {
	case g.has("--show-current") && g.current() != "":
		return shell.Word{Text: g.current()}
	case g.has("-D") || forced && g.has("-d", "--delete"):
		for _, word := range g.words() {
			e := effect.Effect{Act: effect.Delete, Targets: []effect.Target{{Kind: effect.Branch, Name: word.Text, Place: effect.Project, Implied: word.Open}}, Topics: []string{"n.branch"}}
			e.Aggravate(effect.Bulk, word.Open)
			if word.Open || g.repo == nil {
				e.Note(effect.LossUnknown, true)
			} else if !g.recalls(history.MadeBranch, word.Text) {
				g.strand(&e, "refs/heads/"+word.Text, word.Text, "")
			}
			g.emit(e)
		}
	case len(g.flags) == 0 && len(g.words()) > 0:
		g.note(history.MadeBranch, g.operand(0), "")
	}
	return shell.Opaque(shell.Mark{Kind: markSelected, Name: joined(g.Args).Text})
}

func (g gitCall) worktree(forced bool) {
	if len(g.words()) < 2 {
		return
	}
	f := g.locate(g.Dir, g.words()[1])
	switch {
	case g.operand(0) == "add" && f.real != "" && !g.exists(f):
		g.note(history.MadeFile, f.real, "")
		if name := g.value("-b", "-B"); name != "" {
			g.note(history.MadeBranch, name, "")
		}
	case g.operand(0) == "remove" && forced && f.place != effect.Scratch: // without force, git refuses to lose anything
		e := effect.Effect{Act: effect.Discard, Targets: []effect.Target{{Kind: effect.File, Name: f.name, Place: effect.Project, Aliases: []string{"worktree"}}}}
		e.Note(effect.LossUnknown, f.unresolved)
		g.loss(&e, []file{f}, false)
		g.emit(e)
	}
}
