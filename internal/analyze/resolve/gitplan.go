package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/workspace"
)

const (
	head     = "HEAD"           // the commit that is checked out
	noCommit = "refs/no-commit" // a revision that leads to none
)

// gitPlan is what the action's git commands so far would have done. None has run, so the disk shows none of it.
type gitPlan struct {
	checkouts   []*checkout
	gitSettings workspace.Config // stored for all of the user's repositories
	newCommits  int
}

// repository is what the work trees of one repository share.
type repository struct {
	throwaway bool // it is scratch, or the run's own
	settings  workspace.Config
	tips      map[string]tip // the references that were set or deleted, by full name
	stashed   []selection    // the entries that were added to the stash, oldest first
	dropped   bool           // entries were taken off the stash, so the others have moved
}

// checkout is one work tree.
type checkout struct {
	*repository
	repo   *workspace.Repo // nil if there is none on this machine, or none yet
	top    file
	place  effect.Place
	unborn bool // the action makes it
	own    bool // nothing in it is anybody's work

	switched          bool
	current, previous string // branches, once it has switched
	detached          tip    // where it is if it has switched to no branch
	lastSwitch        doubtfulSwitch

	staged   []selection
	saved    []selection // changes that a commit holds by now
	unstaged bool        // what the index held may be in the files alone
	popped   bool        // the files have the only copy of what was an entry of the stash
	undone   []tip       // commits that a reset took off the branch, and whose changes it left in the files
}

// tip is where a reference points. The zero tip is that of one that was deleted.
type tip struct {
	revisions []string // as they read before the action; it reaches all of them
	fresh     []int    // the action's own commits that it reaches
}

func (t tip) joined(other tip) tip {
	return tip{slices.Concat(t.revisions, other.revisions), slices.Concat(t.fresh, other.fresh)}
}

// revision returns the commit that it is at, merges aside.
func (t tip) revision() string {
	if len(t.revisions) == 0 {
		return ""
	}
	return t.revisions[0]
}

// checkoutAt returns the work tree that holds a folder.
func (s Site) checkoutAt(folder file) *checkout {
	repo := s.Workspace.Repo(folder.real)
	for _, c := range slices.Backward(s.checkouts) {
		if c.unborn && workspace.Within(folder.real, c.top.real) && (repo == nil || workspace.Within(c.top.real, repo.Root)) {
			return c
		}
	}
	if repo != nil {
		folder = s.fileAt(repo.Root)
	}
	return s.checkoutOf(repo, folder)
}

func (s Site) checkoutOf(repo *workspace.Repo, top file) *checkout {
	c := &checkout{repo: repo, top: top, place: top.place, own: s.isThrowaway(top)}
	for _, other := range s.checkouts {
		sameRepository := repo != nil && other.repo != nil && repo.Common == other.repo.Common
		if (sameRepository || repo == nil && other.repo == nil) && other.top == top {
			return other
		}
		if sameRepository {
			c.repository = other.repository
		}
	}
	if c.repository == nil {
		c.repository = &repository{throwaway: c.own, tips: map[string]tip{}}
		if repo != nil {
			c.throwaway = s.isThrowaway(s.fileAt(repo.Common)) && (c.own || !workspace.Within(repo.Common, top.real))
		}
	}
	if top.unresolved {
		c.place = effect.Project
	} else if c.own && c.throwaway {
		c.place = effect.Scratch
	}
	s.checkouts = append(s.checkouts, c)
	return c
}

func (s Site) isThrowaway(folder file) bool {
	if folder.real == "" {
		return folder.place == effect.Scratch
	}
	return !workspace.Within(s.Workspace.Project, folder.real) && (folder.place == effect.Scratch || s.made(folder.real)) &&
		s.movedInto(folder.real) == ""
}

// onDisk reports whether git can be asked about the work tree's files.
func (c *checkout) onDisk() bool { return c.repo != nil && !c.unborn }

// branch returns the branch that is checked out, or the empty string.
func (c *checkout) branch() string {
	if c.switched || c.repo == nil {
		return c.current
	}
	return cmp.Or(c.repo.Branch(), c.repo.Rebasing())
}

// headRef returns the reference that a commit would move.
func (c *checkout) headRef() string {
	if branch := c.branch(); branch != "" {
		return workspace.Heads + branch
	}
	return head
}

// checkOut switches to a branch, or else to a commit.
func (c *checkout) checkOut(branch string, at tip) {
	c.previous, c.current, c.detached, c.switched = c.branch(), branch, at, true
}

func (c *checkout) point(ref string, at tip) {
	if ref == head {
		c.current, c.detached, c.switched = "", at, true
	} else {
		c.tips[ref] = at
	}
}

func (c *checkout) hasRef(ref string) bool {
	if at, planned := c.tips[ref]; planned {
		return len(at.revisions) > 0
	}
	return c.repo != nil && c.repo.HasRef(ref)
}

// tipOf says what a revision would name, in terms of the repository as it is on disk. The empty revision is HEAD.
func (c *checkout) tipOf(revision string) tip {
	name, suffix := revision, ""
	if at := strings.IndexAny(revision, "~^@"); at >= 0 {
		name, suffix = revision[:at], revision[at:]
	}
	if name == "" && !strings.HasPrefix(suffix, "@{") {
		suffix = strings.TrimPrefix(suffix, "@")
	}
	at := c.tipOfName(name)
	if suffix == "" {
		return at
	}
	if strings.HasPrefix(suffix, "@{") && (name == "" || name == head && !c.switched) {
		return tip{revisions: []string{onlyIf(c.switched, c.current) + name + suffix}}
	}
	return tip{revisions: []string{strings.TrimPrefix(at.revision(), onlyIf(suffix[0] == '@', workspace.Heads)) + suffix}}
}

func (c *checkout) tipOfName(name string) tip {
	if name == "" || name == head {
		if name = c.headRef(); name == head && c.switched {
			return c.detached
		}
	}
	for _, ref := range [...]string{name, workspace.Tags + name, workspace.Heads + name, workspace.Remotes + name} {
		if at, planned := c.tips[ref]; planned {
			return at
		}
	}
	return tip{revisions: []string{name}}
}

// noteBranch remembers something about a branch of this repository.
func (g gitSite) noteBranch(kind history.NoteKind, branch string) {
	if branch != "" {
		g.note(kind, branch, g.identity())
	}
}

func (g gitSite) recallsBranch(kind history.NoteKind, branch string) bool {
	for note := range g.noted(kind) {
		if note.Name == branch && (note.Value == "" || note.Value == g.identity()) {
			return true
		}
	}
	return false
}

// identity tells a repository from others across the calls of a run.
func (c *checkout) identity() string {
	if c.repo == nil {
		return workspace.Join(c.top.real, ".git")
	}
	return c.repo.Common
}
