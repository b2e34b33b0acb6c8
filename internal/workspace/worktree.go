package workspace

import (
	"path/filepath"
	"slices"
	"strings"
)

// Worktrees returns the roots of the repository's linked worktrees, whatever made them.
func (r *Repo) Worktrees() (roots []string) {
	records := filepath.Join(r.Common, "worktrees")
	entries, _ := r.w.ReadDir(records)
	for _, entry := range entries {
		record := filepath.Join(records, entry.Name())
		if link := r.line(record, "gitdir"); link != "" {
			roots = append(roots, r.w.Real(filepath.Dir(Join(record, link))))
		}
	}
	return roots
}

// WorktreeEnding returns the root of the only worktree whose path ends in a name, as git's commands accept it.
func (r *Repo) WorktreeEnding(name string) string {
	matches := slices.DeleteFunc(r.Worktrees(), func(root string) bool {
		return !strings.HasSuffix(Fold(filepath.ToSlash(root)), Fold("/"+name))
	})
	if len(matches) != 1 {
		return ""
	}
	return matches[0]
}

// ExpectWorktree makes a real path count as one of the project's worktrees before it is on disk.
func (w *Workspace) ExpectWorktree(root string) { w.expected = append(w.expected, root) }

// Worktree returns the root of the project's work tree that holds a real path, or the empty string. Git's linked
// worktrees count, with their submodules, and so do Jujutsu's workspaces.
func (w *Workspace) Worktree(path string) string {
	if at := slices.IndexFunc(w.expected, func(root string) bool { return Within(path, root) }); at >= 0 {
		return w.expected[at]
	}
	own := w.Repo(w.Project)
	if own == nil || Within(w.Home, own.Root) {
		return ""
	}
	for other := w.Repo(path); other != nil; other = w.Repo(filepath.Dir(other.Root)) {
		if other.Common == own.Common {
			return other.Root
		}
		if !Within(other.Common, own.Common) || other.Root == filepath.Dir(other.Root) {
			break
		}
	}
	return w.jujutsuWorkspace(path, filepath.Join(own.Root, ".jj", "repo"))
}

// jujutsuWorkspace returns the workspace of a store that holds a path. Such a workspace names the store in a file.
func (w *Workspace) jujutsuWorkspace(path, store string) string {
	if w.Look(store) != IsFolder {
		return ""
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if named, err := w.ReadFile(filepath.Join(dir, ".jj", "repo")); err == nil && w.Real(Join(filepath.Join(dir, ".jj"), named)) == store {
			return dir
		}
	}
	return ""
}
