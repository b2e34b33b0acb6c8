package undo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/workspace"
)

const (
	stashRef     = "refs/stash"
	branchPrefix = "refs/heads/"
	maxRefs      = 100 // in one save
)

// Ref is the tip that a branch, a tag or an entry of the stash had.
type Ref struct {
	Repo    string `json:"repo"`
	Name    string `json:"name"`             // in full
	Remote  string `json:"remote,omitempty"` // set if it is that remote's, as last fetched
	Tip     string `json:"tip"`
	Message string `json:"message,omitempty"` // a stash's
	// Bundle is the object with the commits that nothing else led to, in case git prunes them.
	Bundle string `json:"bundle,omitempty"`
}

// Command returns a git command that brings the tip back, to be run in Repo.
func (r Ref) Command() string {
	switch {
	case r.Remote != "":
		return "git push --force " + Quote(r.Remote) + " " + Quote(r.Tip+":"+r.Name)
	case r.Name == stashRef:
		return "git stash store " + r.Tip
	}
	return "git branch " + Quote(strings.TrimPrefix(r.rescueBranch(), branchPrefix)) + " " + r.Tip
}

// Quote makes a word safe to paste into a shell.
func Quote(word string) string {
	quoted, _ := syntax.Quote(word, syntax.LangBash) // it fails only for a NUL, which no name holds
	return quoted
}

// rescueBranch is where a tip goes back if its own name is in use. Moving that could lose newer work.
func (r Ref) rescueBranch() string {
	return fmt.Sprintf("%srestored-%.8s", branchPrefix, r.Tip)
}

// local is the reference in the repository that shows where r is now.
func (r Ref) local() string {
	if branch, ok := strings.CutPrefix(r.Name, branchPrefix); ok && r.Remote != "" {
		return "refs/remotes/" + r.Remote + "/" + branch
	}
	return r.Name
}

// tips returns r with each tip that it has now: one, none, or one for each entry of the stash, newest first.
func (r Ref) tips(repo *workspace.Repo) (tips []Ref) {
	args := []string{"rev-parse", "--verify", "--quiet", r.local()}
	if r.Name == stashRef {
		args = []string{"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", stashRef, "--"}
	}
	out, _ := repo.Run(args...) // it fails if there is none
	for line := range strings.Lines(out) {
		tip, message, _ := strings.Cut(strings.TrimSpace(line), " ")
		r.Tip, r.Message = tip, redact.Clip(redact.Mask(message), 200)
		tips = append(tips, r)
	}
	return tips
}

// putRefs records the tips of references, with one bundle for each repository.
func (w *writer) putRefs(ctx context.Context, v *survey, stakes []effect.Stake) (refs []Ref) {
	byRepo := map[*workspace.Repo][]Ref{}
	for i, stake := range stakes {
		repo, ref := v.disk.Repo(stake.Repo), Ref{Name: stake.Ref, Remote: redact.Mask(stake.Remote)}
		switch {
		case repo == nil || !strings.HasPrefix(ref.Name, "refs/") && ref.Name != "HEAD":
			continue
		case i >= maxRefs:
			v.skip(ref.Name, "too many references", false)
			continue
		}
		ref.Repo = repo.Root
		tips := ref.tips(repo)
		if len(tips) == 0 && ref.Remote != "" {
			v.skip(ref.Name, "its tip on "+ref.Remote+" was never fetched", false)
		}
		byRepo[repo] = append(byRepo[repo], tips...)
	}
	for repo, tips := range byRepo {
		bundle, err := w.putBundle(ctx, repo, tips)
		if err != nil {
			v.skip(repo.Root, "the tips were noted, but their commits could not be copied: "+cause(err), false)
		}
		for _, ref := range tips {
			ref.Bundle = bundle
			refs = append(refs, ref)
		}
	}
	return refs
}

// putBundle copies the commits that only the given references lead to. There is no object if there are none.
func (w *writer) putBundle(ctx context.Context, repo *workspace.Repo, refs []Ref) (object string, err error) {
	var wanted, excluded []string
	for _, ref := range refs {
		wanted, excluded = append(wanted, ref.local(), ref.Tip), append(excluded, "--exclude="+ref.local())
	}
	if len(wanted) == 0 {
		return "", nil
	}
	wanted = slices.Concat(wanted, []string{"--not"}, excluded, []string{"--glob=refs/heads/*"},
		excluded, []string{"--glob=refs/tags/*"}, excluded, []string{"--glob=refs/remotes/*"})
	if first, err := repo.Run(slices.Concat([]string{"rev-list", "--max-count=1"}, wanted, []string{"--"})...); first == "" {
		return "", err
	}
	draft := w.path(draftsFolder, "bundle")
	defer os.Remove(draft)
	defer os.Remove(draft + ".lock") // which git leaves if it is stopped
	if _, err := repo.Run(append([]string{"bundle", "create", draft}, wanted...)...); err != nil {
		return "", err
	}
	bundle, err := w.putFile(ctx, draft, w.Limits.MaxFile())
	if err != nil {
		return "", err
	}
	return bundle.content, nil
}

// lost reports whether a reference no longer leads to its saved tip.
func (r Ref) lost(disk *workspace.Workspace) bool {
	repo := disk.Repo(r.Repo)
	if repo == nil || repo.Root != r.Repo {
		return false // there is nowhere to put it back
	}
	if r.Name == stashRef {
		return !slices.ContainsFunc(r.tips(repo), func(now Ref) bool { return now.Tip == r.Tip })
	}
	reaches := func(name string) bool {
		_, err := repo.Run("merge-base", "--is-ancestor", r.Tip, name)
		return err == nil
	}
	return !reaches(r.local()) && (r.Remote != "" || !reaches(r.rescueBranch()))
}

// restoreRef brings a tip's commits back into the repository, and says where they are. It never moves a branch
// and never pushes.
func (s *Store) restoreRef(ctx context.Context, r Ref) (string, error) {
	repo := workspace.New(ctx, s.Disk).Repo(r.Repo)
	if repo == nil {
		return "", errors.New("the repository is gone")
	}
	if _, err := repo.Run("rev-list", "--quiet", "--objects", r.Tip, "--not", "--all", "--"); err != nil {
		if _, err := repo.Run("bundle", "unbundle", s.path(objectsFolder, r.Bundle)); err != nil {
			return "", fmt.Errorf("git has pruned the commits, and they could not be brought back: %w", err)
		}
	}
	switch {
	case r.Remote != "":
		return fmt.Sprintf("%s on %s is yours to put back: in %s, run %s", r.Name, r.Remote, r.Repo, r.Command()), nil
	case r.Name == stashRef:
		_, err := repo.Run("update-ref", "--create-reflog", "-m", "restored: "+r.Message, stashRef, r.Tip)
		return fmt.Sprintf("the stash has %.12s again: %s", r.Tip, r.Message), err
	case len(r.tips(repo)) > 0:
		_, err := repo.Run("update-ref", r.rescueBranch(), r.Tip, "")
		return fmt.Sprintf("%s has moved, so its old tip is now the branch %s", r.Name, strings.TrimPrefix(r.rescueBranch(), branchPrefix)), err
	}
	_, err := repo.Run("update-ref", r.Name, r.Tip, "")
	return fmt.Sprintf("%s is at %.12s again", r.Name, r.Tip), err
}
