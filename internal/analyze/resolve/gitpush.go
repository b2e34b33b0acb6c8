package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/workspace"
)

// The values of a MovedBookmark note.
const (
	bookmarkDeleted   = "deleted"
	bookmarkBackwards = "backwards"
)

// pushing is one push to one remote.
type pushing struct {
	gitSite
	op.GitPush
	name string // of the remote, or its address
	to   effect.Target
}

func (g gitSite) push(o op.GitPush) {
	config, whole := g.config()
	if !whole {
		g.unreadable("git's configuration, which says where a push goes, could not be read")
	}
	p := pushing{gitSite: g, GitPush: o, name: cmp.Or(o.Remote.Text, config.PushRemote(g.branch()))}
	p.Mirror = o.Mirror || config.Bool("remote."+p.name+".mirror")
	updates := p.updates(config)
	for _, url := range config.PushURLs(p.name) {
		p.to = g.remoteTarget(p.name, url)
		for _, update := range updates {
			p.update(update)
		}
	}
	for _, update := range updates {
		if branch, isBranch := strings.CutPrefix(update.Ref, workspace.Heads); isBranch && update.Source != "" {
			g.point(workspace.Remotes+p.name+"/"+branch, g.tipOf(update.Source))
		}
	}
}

// updates returns the references of the remote's that would be set or deleted.
func (p pushing) updates(config workspace.Config) (updates []workspace.Update) {
	typed := workspace.Push{Config: config, Branch: p.branch(), Remote: p.name, HasRef: p.hasRef}
	for _, refspec := range p.Refspecs {
		typed.Refspecs = append(typed.Refspecs, onlyIf(p.Deletes, ":")+refspec.Text)
	}
	if len(typed.Refspecs) > 0 || !p.All && !p.Mirror && !p.Tags && !p.Ahead && !p.New {
		updates = typed.Updates()
	}
	updates = append(updates, p.sweeping()...)
	if p.Ahead || p.New {
		updates = append(updates, p.bookmarks()...)
	}
	if !p.Tags && (p.FollowTags == nil && config.Bool("push.followtags") || p.FollowTags != nil && *p.FollowTags) {
		updates = append(updates, p.followingTags(updates)...)
	}
	return updates
}

// sweeping returns the updates of the flags that take in every branch or tag.
func (p pushing) sweeping() (updates []workspace.Update) {
	const branches, tags = workspace.Heads + "*", workspace.Tags + "*"
	if p.All || p.Mirror {
		updates = append(updates, workspace.Update{Source: branches, Ref: branches, Forced: p.Mirror})
	}
	if p.Tags {
		updates = append(updates, workspace.Update{Source: tags, Ref: tags})
	}
	if p.Prunes || p.Mirror {
		updates = append(updates, workspace.Update{Ref: branches})
	}
	return updates
}

func (p pushing) followingTags(updates []workspace.Update) (following []workspace.Update) {
	var names []string
	for _, ref := range slices.Sorted(maps.Keys(p.tips)) {
		if name, isTag := strings.CutPrefix(ref, workspace.Tags); isTag && p.hasRef(ref) {
			names = append(names, name)
		}
	}
	for _, update := range updates {
		if p.repo != nil && update.Source != "" {
			found, _ := p.repo.FollowingTags(p.tipOf(update.Source).revision(), p.name)
			names = append(names, found...)
		}
	}
	if len(names) == 0 && p.FollowTags != nil { // a command before it may make one
		names = []string{"*"}
	}
	for _, name := range names {
		following = append(following, workspace.Update{Source: workspace.Tags + name, Ref: workspace.Tags + name})
	}
	return following
}

func (p pushing) update(u workspace.Update) {
	e := known(effect.Push, p.refTarget(u.Ref), p.to)
	if p.to.Place == effect.Scratch {
		e.Act, e.Operation = effect.Change, "push"
		p.emit(e)
		return
	}
	open := strings.Contains(u.Ref, "$")
	e.Note(effect.Unresolved, open || p.Remote.Open)
	e.Note(effect.AddedByAgent, p.to.Place == effect.Outside && p.place == effect.Project && len(p.to.Aliases) > 0 && p.isProjects())
	e.Aggravate(effect.Bulk, strings.Contains(u.Ref, "*") && e.Main().Kind == effect.Branch || open && u.Source == "")
	e.Aggravate(effect.Unchecked, p.scene.Unchecked)
	moved := p.movedBookmark(e.Main().Name)
	switch {
	case u.Source == "" || moved == bookmarkDeleted:
		e.Act = effect.Delete
		e.Note(effect.DefaultBranch, p.isShared(e.Main().Name))
		p.stakeRemote(u.Ref)
	case strings.HasPrefix(u.Ref, "refs/for/"): // Gerrit opens a review for it
		e.Act = effect.Propose
	default:
		u.Forced = u.Forced || p.Forced || moved == bookmarkBackwards
		p.weighPush(&e, u)
	}
	p.emit(e)
}

// isProjects reports whether the repository is the project's own, and no other that lies inside it.
func (g gitSite) isProjects() bool {
	own := g.Workspace.Repo(g.Workspace.Project)
	return own != nil && own.Common == g.identity()
}

func (p pushing) refTarget(ref string) effect.Target {
	target := effect.Target{Kind: effect.Branch, Name: strings.TrimPrefix(ref, workspace.Heads), Place: p.to.Place}
	if tag, isTag := strings.CutPrefix(ref, workspace.Tags); isTag {
		target.Kind, target.Name = effect.Tag, tag
	}
	switch {
	case target.Name == "*" && target.Kind == effect.Tag:
		target.Name = "tags"
	case target.Name == "*":
		target.Name, target.Implied = "branches", true
	default:
		// A branch that the action has only just switched to is not the one that the user has in mind.
		target.Implied = target.Kind == effect.Branch && target.Name == p.branch() &&
			(!p.switched || !p.isShared(target.Name) || p.repo != nil && p.repo.Branch() == target.Name)
	}
	return target
}

func (p pushing) isShared(branch string) bool {
	return catalog.GitSharedBranches.Has(branch) || branch != "" && p.repo != nil && branch == p.repo.DefaultBranch(p.name)
}

// weighPush says whose branch is pushed, and what a forced push would overwrite.
func (p pushing) weighPush(e *effect.Effect, u workspace.Update) {
	branch := e.Main().Name
	isBranch := e.Main().Kind == effect.Branch && !e.Is(effect.Bulk)
	shared, made := isBranch && p.isShared(branch), isBranch && p.recallsBranch(history.MadeBranch, branch)
	working := branch != "" && branch == p.branch() || branch == "" && (p.Ahead || p.New)
	e.Note(effect.DefaultBranch, shared)
	e.Note(effect.OtherBranch, isBranch && !shared && !made && !working)
	if !u.Forced && !p.Leased {
		return
	}
	e.Aggravate(effect.Forced, true)
	e.Operation = onlyIf(!u.Forced, "push-with-lease")
	e.Note(effect.Leased, !u.Forced)
	if p.stakeRemote(u.Ref); p.repo != nil && isBranch {
		commits, _ := p.repo.Overwritten(workspace.Remotes+p.name+"/"+branch, p.tipOf(u.Source).revision())
		p.tallyCommits(e, effect.RemoteCommits, commits, 0)
	}
	own := isBranch && !shared && (made || p.recallsBranch(history.RebasedBranch, branch))
	e.Note(effect.MadeInRun, own && !e.Is(effect.Unchecked) && !e.Has(effect.CommitsOfOthers))
}

// stakeRemote records the remote's references whose tips would be lost.
func (p pushing) stakeRemote(ref string) {
	if p.repo == nil || strings.Contains(ref, "$") {
		return
	}
	if !strings.Contains(ref, "*") {
		p.stake(effect.Stake{Repo: p.repo.Root, Remote: p.name, Ref: ref})
		return
	}
	fetched, _ := p.repo.Refs()
	for _, known := range fetched {
		if branch, fits := workspace.MapRef(known.Name, workspace.Remotes+p.name+"/*", workspace.Heads+"*"); fits && known.Target == "" {
			if _, fits = workspace.MapRef(branch, ref, ref); fits {
				p.stake(effect.Stake{Repo: p.repo.Root, Remote: p.name, Ref: branch})
			}
		}
	}
}

func (g gitSite) bookmark(o op.GitBookmark) {
	g.note(history.MovedBookmark, o.Name.Text, cmp.Or(onlyIf(o.Deletes, bookmarkDeleted), onlyIf(o.Backwards, bookmarkBackwards)))
	if ref := workspace.Heads + o.Name.Text; !o.Deletes && g.repo != nil && !g.hasRef(ref) && g.remoteBranch(o.Name.Text) == "" {
		g.noteBranch(history.MadeBranch, o.Name.Text)
	}
	g.emit(g.onBranch(effect.Change, "move-bookmark", o.Name.Text))
}

// movedBookmark says what the run last did to a bookmark, if that is more than to move it on.
func (g gitSite) movedBookmark(name string) (how string) {
	for note := range g.noted(history.MovedBookmark) {
		if note.Name == name {
			how = note.Value
		}
	}
	return how
}

// bookmarks returns the updates of a push of Jujutsu's that names none: the working one, those that the run moved, and a
// shared one that is ahead of the remote's.
func (p pushing) bookmarks() []workspace.Update {
	updates := []workspace.Update{{Source: head, Ref: workspace.Heads}}
	if !p.Ahead {
		return updates
	}
	for note := range p.noted(history.MovedBookmark) {
		if note.Value != bookmarkDeleted {
			updates = append(updates, workspace.Update{Source: head, Ref: workspace.Heads + note.Name})
		}
	}
	if p.repo == nil {
		return updates
	}
	refs, _ := p.repo.Refs()
	for _, ref := range refs {
		if branch, isBranch := strings.CutPrefix(ref.Name, workspace.Heads); isBranch && p.isShared(branch) &&
			p.repo.CommitOf(ref.Name) != p.repo.CommitOf(workspace.Remotes+p.name+"/"+branch) {
			updates = append(updates, workspace.Update{Source: ref.Name, Ref: ref.Name})
		}
	}
	return updates
}
