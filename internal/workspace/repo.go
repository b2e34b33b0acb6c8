package workspace

import (
	"path/filepath"
	"strings"
)

// Repo is a git work tree. Its branch, remotes and settings are read from files, without spawning git.
type Repo struct {
	Root   string // the top of the work tree
	Common string // the git folder that its worktrees share

	w      *Workspace
	gitDir string
	reader *configReader // nil until the configuration is needed
	refs   []Ref         // nil until git has listed them
	head   *string       // the branch, once git has named it
}

// Repo returns the repository that holds a real path, or nil.
func (w *Workspace) Repo(path string) *Repo {
	if repo, seen := w.repos[path]; seen || path == "" {
		return repo
	}
	repo := w.RepoAt(filepath.Join(path, ".git"), path)
	if parent := filepath.Dir(path); repo == nil && parent != path {
		repo = w.Repo(parent)
	}
	w.repos[path] = repo
	return repo
}

// RepoAt returns the repository that git would use when told its folder and its work tree, or nil.
func (w *Workspace) RepoAt(gitDir, root string) *Repo {
	repo := &Repo{w: w, Root: root, gitDir: w.Real(gitDir)}
	switch w.Look(repo.gitDir) {
	case IsFolder:
	case IsFile:
		text, _ := w.ReadFile(repo.gitDir)
		target, ok := strings.CutPrefix(strings.TrimSpace(text), "gitdir: ")
		if !ok {
			return nil
		}
		repo.gitDir = w.Real(Join(filepath.Dir(gitDir), target))
	default:
		return nil
	}
	repo.Common = w.Real(Join(repo.gitDir, repo.line(repo.gitDir, "commondir")))
	if repo.gitDir == "" || repo.Common == "" || !w.reaches(repo.gitDir) || !w.reaches(repo.Common) {
		return nil
	}
	return repo
}

func (r *Repo) line(dir, name string) string {
	text, _ := r.w.ReadFile(filepath.Join(dir, name))
	return strings.TrimSpace(text)
}

// Submodules returns those that are checked out directly in the work tree.
func (r *Repo) Submodules() (submodules []*Repo, err error) {
	settings, err := r.w.parseConfig(filepath.Join(r.Root, ".gitmodules"))
	for _, s := range settings {
		if _, isPath := s.Subsection("submodule", "path"); isPath {
			root := r.w.Real(Join(r.Root, s.Value))
			if inner := r.w.Repo(root); inner != nil && inner.Root == root && root != r.Root && Within(root, r.Root) {
				submodules = append(submodules, inner)
			}
		}
	}
	return submodules, err
}
