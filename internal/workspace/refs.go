package workspace

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The prefixes of full references.
const (
	Heads   = "refs/heads/"
	Tags    = "refs/tags/"
	Remotes = "refs/remotes/"
)

// Ref is a reference.
type Ref struct {
	Name   string // in full
	Target string // the reference that it stands for, if it is symbolic
}

// InReftable reports whether the references are in a binary table, which only git reads.
func (r *Repo) InReftable() bool { return r.w.Look(filepath.Join(r.Common, "reftable")) == IsFolder }

// Refs lists the references. It spawns git, once.
func (r *Repo) Refs() ([]Ref, error) {
	if r.refs != nil {
		return r.refs, nil
	}
	out, err := r.git("for-each-ref", "--format=%(refname) %(symref)")
	if err != nil {
		return nil, err
	}
	r.refs = []Ref{}
	for line := range strings.Lines(out) {
		name, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		r.refs = append(r.refs, Ref{name, target})
	}
	return r.refs, nil
}

func (r *Repo) listed(name string) (Ref, bool) {
	refs, _ := r.Refs()
	if at := slices.IndexFunc(refs, func(ref Ref) bool { return ref.Name == name }); at >= 0 {
		return refs[at], true
	}
	return Ref{}, false
}

// Branch returns the branch that is checked out, or the empty string.
func (r *Repo) Branch() string {
	name, attached := strings.CutPrefix(r.line(r.gitDir, "HEAD"), "ref: "+Heads)
	if !attached {
		return ""
	}
	if name != ".invalid" { // which a reftable leaves there
		return name
	}
	if r.head == nil {
		out, _ := r.w.spawn(r, nil, "symbolic-ref", "--quiet", "HEAD")
		r.head = new(strings.TrimPrefix(strings.TrimSpace(out), Heads))
	}
	return *r.head
}

// Rebasing returns the branch that a rebase in progress will move when it ends, or the empty string.
func (r *Repo) Rebasing() string {
	name := r.line(r.gitDir, "rebase-merge/head-name") + r.line(r.gitDir, "rebase-apply/head-name")
	if branch, attached := strings.CutPrefix(name, Heads); attached {
		return branch
	}
	return ""
}

// InProgress reports whether a merge, a rebase or the like has stopped half way.
func (r *Repo) InProgress() bool {
	signs := []string{"rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"}
	return slices.ContainsFunc(signs, func(name string) bool {
		return r.w.Look(filepath.Join(r.gitDir, name)) != Missing || r.InReftable() && strings.HasSuffix(name, "HEAD") && r.CommitOf(name) != ""
	})
}

// DefaultBranch returns a remote's default branch, or the empty string if git has not recorded it.
func (r *Repo) DefaultBranch(remote string) string {
	prefix := Remotes + remote + "/"
	if r.InReftable() {
		head, _ := r.listed(prefix + "HEAD")
		return strings.TrimPrefix(head.Target, prefix)
	}
	return strings.TrimPrefix(r.line(r.Common, prefix+"HEAD"), "ref: "+prefix)
}

// HasRef reports whether a full reference, such as refs/tags/v1, exists.
func (r *Repo) HasRef(ref string) bool {
	if !r.InReftable() {
		if r.w.Look(filepath.Join(r.Common, ref)) == IsFile {
			return true
		}
		path := filepath.Join(r.Common, "packed-refs")
		if packed, err := r.w.ReadFile(path); err == nil || r.w.Look(path) == Missing {
			return strings.Contains(packed+"\n", " "+ref+"\n")
		}
	}
	_, found := r.listed(ref)
	return found || r.refs == nil // if git cannot say, there may be something to lose
}

// CommitOf returns the id of the commit that a revision names, or the empty string. It spawns git.
func (r *Repo) CommitOf(rev string) string {
	if checkRevisions([]string{rev}) != nil {
		return ""
	}
	out, _ := r.git("rev-parse", "--quiet", "--verify", rev+"^{commit}")
	return strings.TrimSpace(out)
}

// checkRevisions keeps a word of the agent's from being taken for an option.
func checkRevisions(revisions []string) error {
	for _, rev := range revisions {
		if rev == "" || rev[0] == '-' {
			return errors.New("not a revision: " + strconv.Quote(rev))
		}
	}
	return nil
}

// FollowingTags returns the annotated tags that would go with a push of rev, if tags follow. Which tags a remote has is
// not recorded, so these are the ones at rev itself and on commits that no branch of the remote is known to have.
func (r *Repo) FollowingTags(rev, remote string) (tags []string, err error) {
	if err := checkRevisions([]string{rev}); err != nil {
		return nil, err
	}
	out, err := r.git("for-each-ref", "--merged="+rev, "--format=%(*objectname) %(refname)", Tags)
	if err != nil || out == "" {
		return nil, err
	}
	tip := r.CommitOf(rev) + "\n"
	unsent, err := r.git("rev-list", rev, "--not", "--remotes="+remote, "--")
	for line := range strings.Lines(out) {
		if commit, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); commit != "" && strings.Contains(tip+unsent, commit) {
			tags = append(tags, strings.TrimPrefix(name, Tags))
		}
	}
	return tags, err
}
