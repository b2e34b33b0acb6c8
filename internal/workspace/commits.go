package workspace

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// commitFormat is what commits reads.
const commitFormat = "--format=%H %at %ae"

// Commit is a commit's id, and when and by whom it was first written.
type Commit struct {
	ID       string
	Authored time.Time
	Email    string
}

// commits runs rev-list, newest first.
func (r *Repo) commits(args ...string) (commits []Commit, err error) {
	out, err := r.git(slices.Concat([]string{"rev-list", "--max-count=1000", commitFormat}, args, []string{"--"})...)
	for line := range strings.Lines(out) {
		if fields := append(strings.Fields(line), "", "", ""); fields[0] != "commit" {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			commits = append(commits, Commit{fields[0], time.Unix(seconds, 0), fields[2]})
		}
	}
	return commits, err
}

// Stranded lists the commits that rev reaches and that would be left on no branch, tag or remote without the
// references in dropped, which are given in full. Those that a revision in kept reaches are not lost; one that
// git cannot resolve keeps nothing.
func (r *Repo) Stranded(rev string, dropped, kept []string) ([]Commit, error) {
	if err := checkRevisions([]string{rev}); err != nil {
		return nil, err
	}
	kept = slices.DeleteFunc(slices.Clone(kept), func(rev string) bool { return checkRevisions([]string{rev}) != nil })
	args := []string{rev, "--ignore-missing", "--not"}
	for _, prefix := range [...]string{Heads, Tags, Remotes} {
		for _, ref := range dropped {
			args = append(args, "--exclude="+ref)
		}
		args = append(args, "--glob="+prefix+"*")
	}
	return r.commits(append(args, kept...)...)
}

// Overwritten lists the commits of a reference that another revision has neither as they are nor rebased.
func (r *Repo) Overwritten(ref, by string) ([]Commit, error) {
	if err := checkRevisions([]string{ref, by}); err != nil || !r.HasRef(ref) {
		return nil, err
	}
	return r.commits("--cherry-pick", "--right-only", "--no-merges", by+"..."+ref)
}

// HoldsChangesOf reports whether every file that rev has changed since it parted from holder is the same in holder, as
// it is after a squash.
func (r *Repo) HoldsChangesOf(holder, rev string) bool {
	if checkRevisions([]string{holder, rev}) != nil {
		return false
	}
	base, err := r.git("merge-base", holder, rev)
	if err != nil {
		return false
	}
	changed, err := r.changedFiles(strings.TrimSpace(base), rev)
	different, failed := r.changedFiles(holder, rev)
	return errors.Join(err, failed) == nil && len(changed) > 0 && !slices.ContainsFunc(changed, func(file Dirty) bool {
		return slices.ContainsFunc(different, func(other Dirty) bool { return other.Path == file.Path })
	})
}

// changedFiles lists the files that differ between two commits, or those of one that has no parent. Blob is the first's.
func (r *Repo) changedFiles(commits ...string) (files []Dirty, err error) {
	out, err := r.git(slices.Concat([]string{"diff-tree", "-r", "-z", "--root", "--no-commit-id", "--no-renames"}, commits, []string{"--"})...)
	for parts := strings.Split(out, "\x00"); len(parts) > 1; parts = parts[2:] {
		if fields := strings.Fields(parts[0]); len(fields) == 5 { // two modes, two ids and a letter
			file := Dirty{Path: r.pathOf(parts[1]), Standing: Changed, Blob: fields[2]}
			if fields[4] == "A" {
				file.Standing, file.Blob = Untracked, ""
			}
			files = append(files, file)
		}
	}
	return files, err
}

// reflog returns the lines of a reference's log, newest first. A reftable has none in files.
func (r *Repo) reflog(dir, ref string) []string {
	lines := strings.FieldsFunc(r.line(dir, filepath.Join("logs", ref)), func(r rune) bool { return r == '\n' })
	slices.Reverse(lines)
	return lines
}

// StashEntry returns the id of the entry that is so many back from the newest, or the empty string.
func (r *Repo) StashEntry(back int) string {
	if r.InReftable() {
		return r.CommitOf("stash@{" + strconv.Itoa(back) + "}")
	}
	if lines := r.reflog(r.Common, "refs/stash"); back < len(lines) {
		return append(strings.Fields(lines[back]), "", "")[1]
	}
	return ""
}

// Stashed returns an entry of the stash, and the files that it holds.
func (r *Repo) Stashed(id string) (entry Commit, files []Dirty, err error) {
	if err := checkRevisions([]string{id}); err != nil {
		return entry, nil, err
	}
	commits, err := r.commits("--no-walk", id)
	if len(commits) == 0 {
		return entry, nil, errors.Join(err, errors.New("no such entry"))
	}
	files, err = r.changedFiles(id+"^1", id)
	if untracked := r.CommitOf(id + "^3"); untracked != "" {
		more, failed := r.changedFiles(untracked)
		files, err = append(files, more...), errors.Join(err, failed)
	}
	return commits[0], files, err
}

// JustCommitted reports whether HEAD may have been last moved by anything but a checkout.
func (r *Repo) JustCommitted() bool {
	lines := r.reflog(r.gitDir, "HEAD")
	if len(lines) == 0 {
		return r.InReftable()
	}
	_, message, _ := strings.Cut(lines[0], "\t")
	return message != "" && !slices.ContainsFunc([]string{"checkout:", "reset:", "clone:"}, func(move string) bool {
		return strings.HasPrefix(message, move)
	})
}

// PreviousBranch returns the branch that was checked out before this one, or the empty string.
func (r *Repo) PreviousBranch() string {
	for _, line := range r.reflog(r.gitDir, "HEAD") {
		if _, move, isSwitch := strings.Cut(line, "\tcheckout: moving from "); isSwitch {
			if name, _, _ := strings.Cut(move, " "); r.HasRef(Heads + name) {
				return name
			}
			return ""
		}
	}
	out, err := r.git("rev-parse", "--symbolic-full-name", "@{-1}")
	if name, isBranch := strings.CutPrefix(strings.TrimSpace(out), Heads); isBranch && err == nil {
		return name
	}
	return ""
}
