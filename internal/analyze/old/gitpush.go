package old

import (
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// repoTarget says where a git URL lies.
func (a *analyzer) repoTarget(url string) effect.Target {
	name := workspace.RepoName(url)
	target := effect.Target{Kind: effect.Repository, Name: name, Place: a.Boundary.Repo(name)}
	if target.Place != effect.Trusted && strings.HasPrefix(name, "/") {
		target.Place = a.Workspace.Place(name)
	}
	target.Implied = target.Place == effect.Trusted
	return target
}

// destination resolves the remote that a push goes to.
func (g gitCall) destination(name string) effect.Target {
	url := g.remotes[name]
	for _, key := range [...]string{".pushurl", ".url"} {
		if url == "" && g.repo != nil {
			url = g.repo.Setting("remote." + name + key)
		}
	}
	if url == "" && strings.ContainsAny(name, ":/") {
		return g.repoTarget(name)
	}
	if url == "" {
		return effect.Target{Kind: effect.Repository, Name: name, Implied: name == "origin"}
	}
	target := g.repoTarget(url)
	if g.here.place == effect.Elsewhere && name == "origin" && g.remotes[name] == "" && !g.made(g.here.real) {
		target.Implied = true // another of the user's projects, and its own remote
	}
	if !target.Implied {
		target.Aliases = []string{name}
	} else {
		target.Aliases = []string{"n.remote"}
	}
	return target
}

func (g gitCall) push() {
	if g.isDry() || g.has("-n") {
		return
	}
	name, refspecs := "origin", g.words()
	if len(refspecs) > 0 {
		name, refspecs = refspecs[0].Text, refspecs[1:]
	} else if g.repo != nil && g.repo.Setting("branch."+g.current()+".remote") != "" {
		name = g.repo.Setting("branch." + g.current() + ".remote")
	}
	remote := g.destination(name)
	emit := func(e effect.Effect, forced bool) {
		e.Targets = append(e.Targets, remote)
		e.Aggravate(effect.Forced, e.Act == effect.Push && (forced || g.has("-f", "--force", "--force-with-lease", "--mirror")))
		e.Note(effect.Leased, e.Is(effect.Forced) && !forced && !g.has("-f", "--force", "--mirror"))
		e.Aggravate(effect.Unchecked, g.skipsHooks())
		if e.Topics = append(e.Topics, "n.remote"); e.Has(effect.Leased) {
			e.Verbs = append(e.Verbs, "update")
		}
		g.emit(e)
	}
	if g.has("--all", "--mirror", "--branches", "--prune") {
		emit(effect.Effect{Act: effect.Push, Targets: []effect.Target{{Kind: effect.Branch, Name: "every branch", Place: remote.Place, Implied: true}}, Aggravations: []effect.Aggravation{effect.Bulk}}, false)
	}
	if g.has("--tags", "--follow-tags") {
		emit(effect.Effect{Act: effect.Push, Targets: []effect.Target{{Kind: effect.Tag, Name: "tags", Place: remote.Place}}, Verbs: []string{"release", "cut", "publish"}}, false)
	}
	if len(refspecs) == 0 && !g.has("--all", "--mirror", "--tags", "--branches") {
		refspecs = shell.Words("HEAD")
	}
	deleted := effect.Effect{Act: effect.Delete, Topics: []string{"n.branch", "n.remote"}}
	for _, refspec := range refspecs {
		text, forced := strings.CutPrefix(refspec.Text, "+")
		source, ref, mapped := strings.Cut(text, ":")
		if !mapped {
			ref = source
		}
		e := g.pushOf(ref, name, remote.Place)
		e.Note(effect.Unresolved, refspec.Open)
		if !g.has("-d", "--delete") && source != "" {
			emit(e, forced)
			continue
		}
		e.Targets[0].Implied = refspec.Open
		deleted.Targets = append(deleted.Targets, e.Targets[0])
		deleted.Aggravate(effect.Bulk, refspec.Open)
		deleted.Note(effect.Unresolved, refspec.Open)
	}
	if len(deleted.Targets) > 0 {
		emit(deleted, false)
	}
}

func (g gitCall) pushOf(ref, remote string, place effect.Place) effect.Effect {
	branch := strings.TrimPrefix(ref, "refs/heads/")
	if branch == "HEAD" || branch == "@" {
		branch = g.current()
	}
	tag, isTag := strings.CutPrefix(ref, "refs/tags/")
	versioned := strings.Contains(ref, ".") && strings.ContainsAny(strings.TrimPrefix(ref, "v")[:1], "0123456789")
	if isTag || branch != g.current() && (versioned || g.repo != nil && g.repo.HasRef("refs/tags/"+ref)) {
		return effect.Effect{Act: effect.Push, Targets: []effect.Target{{Kind: effect.Tag, Name: tag, Place: place}}, Verbs: []string{"release", "cut", "publish"}}
	}
	e := effect.Effect{Act: effect.Push, Targets: []effect.Target{{Kind: effect.Branch, Name: branch, Place: place, Implied: branch == g.current()}}}
	shared := oneOf(branch, "main", "master", "trunk", "prod", "production", "gh-pages") || g.repo != nil && branch == g.repo.DefaultBranch(remote) && branch != ""
	made := g.recalls(history.MadeBranch, branch) && !shared
	e.Note(effect.DefaultBranch, shared)
	e.Note(effect.MadeInRun, made)
	e.Note(effect.OtherBranch, !shared && !made && (branch != g.current() || branch == ""))
	if shared {
		e.Targets[0].Aliases = []string{"n.default"}
	}
	return e
}
