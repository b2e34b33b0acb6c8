package workspace

import (
	"path/filepath"
	"strings"
)

// Repo is a git work tree. Its branch, remotes and settings are read from files, without spawning git.
type Repo struct {
	Root   string // the top of the work tree
	Common string // the git folder that its worktrees share

	w        *Workspace
	gitDir   string
	settings []setting
	loaded   bool
}

type setting struct{ key, value string }

// Repo returns the repository that holds a real path, or nil.
func (w *Workspace) Repo(path string) *Repo {
	if repo, seen := w.repos[path]; seen || path == "" {
		return repo
	}
	repo := w.open(path)
	if parent := filepath.Dir(path); repo == nil && parent != path {
		repo = w.Repo(parent)
	}
	if w.repos == nil {
		w.repos = map[string]*Repo{}
	}
	w.repos[path] = repo
	return repo
}

func (w *Workspace) open(root string) *Repo {
	repo := &Repo{w: w, Root: root, gitDir: w.Real(filepath.Join(root, ".git"))}
	switch w.Look(repo.gitDir) {
	case IsFolder:
	case IsFile:
		text, _ := w.ReadFile(repo.gitDir)
		target, ok := strings.CutPrefix(strings.TrimSpace(text), "gitdir: ")
		if !ok {
			return nil
		}
		repo.gitDir = w.Real(Join(root, target))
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

// Branch returns the branch that is checked out, or the empty string.
func (r *Repo) Branch() string {
	name, attached := strings.CutPrefix(r.line(r.gitDir, "HEAD"), "ref: refs/heads/")
	if !attached {
		return ""
	}
	if name == ".invalid" { // the references are in a reftable
		name, _ = r.git("symbolic-ref", "--short", "HEAD")
	}
	return strings.TrimSpace(name)
}

// DefaultBranch returns a remote's default branch, or the empty string if git has not recorded it.
func (r *Repo) DefaultBranch(remote string) string {
	name, _ := strings.CutPrefix(r.line(r.Common, "refs/remotes/"+remote+"/HEAD"), "ref: refs/remotes/"+remote+"/")
	return name
}

// HasRef reports whether a full reference, such as refs/tags/v1, exists.
func (r *Repo) HasRef(ref string) bool {
	return r.w.Look(filepath.Join(r.Common, ref)) == IsFile || strings.Contains(r.line(r.Common, "packed-refs")+"\n", " "+ref+"\n")
}

// Setting returns the last value of a key in the repository's own configuration. The section and the
// variable are given in lower case: "remote.origin.url".
func (r *Repo) Setting(key string) (value string) {
	for _, s := range r.config() {
		if s.key == key {
			value = s.value
		}
	}
	return value
}

// RemoteURLs returns the address of every remote.
func (r *Repo) RemoteURLs() (urls []string) {
	for _, s := range r.config() {
		if strings.HasPrefix(s.key, "remote.") && (strings.HasSuffix(s.key, ".url") || strings.HasSuffix(s.key, ".pushurl")) {
			urls = append(urls, s.value)
		}
	}
	return urls
}

func uncommented(line string) string {
	quoted := false
	for i, c := range line {
		if quoted = quoted != (c == '"'); !quoted && (c == '#' || c == ';') {
			return line[:i]
		}
	}
	return line
}

func (r *Repo) config() []setting {
	if r.loaded {
		return r.settings
	}
	r.loaded = true
	section := ""
	for line := range strings.Lines(r.line(r.Common, "config")) {
		line = strings.TrimSpace(uncommented(line))
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			name, subsection, nested := strings.Cut(header, " ")
			if section = strings.ToLower(name) + "."; nested {
				section += strings.Trim(subsection, `" `) + "."
			}
		}
		if name, value, ok := strings.Cut(line, "="); ok {
			r.settings = append(r.settings, setting{section + strings.ToLower(strings.TrimSpace(name)), strings.Trim(value, "\" \t")})
		}
	}
	return r.settings
}
