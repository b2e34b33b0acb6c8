package undo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/workspace"
)

// status is what git says that it does not hold. Its paths are absolute.
type status struct {
	head                        string
	changed, untracked, ignored []string
}

func readStatus(repo *workspace.Repo, folder string) (s status, err error) {
	args := []string{"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--ignore-submodules=all", "--untracked-files=normal", "--ignored=matching"}
	if folder != repo.Root {
		args = append(args, "--", ":(literal)"+folder)
	}
	out, err := repo.Run(args...)
	for line := range strings.SplitSeq(out, "\x00") {
		afterFields := func(n int) string {
			fields := strings.SplitN(line, " ", n+1)
			path := filepath.Join(repo.Root, fields[len(fields)-1])
			if workspace.Within(folder, path) { // the folder lies in one that is untracked or ignored
				return folder
			}
			return path
		}
		switch kind, rest, _ := strings.Cut(line, " "); kind {
		case "#":
			if commit, ok := strings.CutPrefix(rest, "branch.oid "); ok && commit != "(initial)" {
				s.head = commit
			}
		case "1":
			s.changed = append(s.changed, afterFields(8))
		case "u":
			s.changed = append(s.changed, afterFields(10))
		case "?":
			s.untracked = append(s.untracked, afterFields(1))
		case "!":
			s.ignored = append(s.ignored, afterFields(1))
		}
	}
	return s, err
}

// dirty takes what git does not hold in a folder of a repository. It reports whether git could say what that is.
func (v *survey) dirty(repo *workspace.Repo, folder string) bool {
	if slices.ContainsFunc(v.heads, func(h head) bool { return h.Repo == repo.Root }) && folder == repo.Root {
		return true
	}
	status, err := readStatus(repo, folder)
	if err != nil || slices.Contains(status.ignored, folder) {
		return false
	}
	v.heads = append(v.heads, head{repo.Root, status.head})
	for _, path := range status.ignored {
		v.ignored[path] = true
	}
	for _, path := range status.changed {
		before := len(v.entries)
		if v.visit(path, walk{root: folder, stop: maxEntries}); len(v.entries) == before+1 {
			v.entries[before].tracked = true
		}
	}
	for _, path := range status.untracked {
		v.visit(path, walk{root: folder, stop: maxEntries})
	}
	for _, path := range submodules(repo) {
		if workspace.Within(path, folder) && v.folders.plain(path) {
			v.nested(path)
		}
	}
	v.later = append(v.later, func() {
		for _, path := range status.ignored {
			if v.ctx.Err() == nil && !v.rebuilt(path) {
				v.postpone(walk{root: path, ignored: true})
			}
		}
	})
	return true
}

// rebuilt reports whether a path that git ignores is the output of a build. A turn's save goes further, and leaves
// out logs and scratch folders too, but for the files of an untracked folder, which is to come back whole.
func (v *survey) rebuilt(path string) bool {
	inUntracked := v.added[filepath.Dir(path)] && !v.folders.plain(path)
	return listed(catalog.RebuildableFiles, path) || v.reason == ForTurn && !inUntracked && listed(catalog.RebuildableIfIgnored, path)
}

// nested takes the work in a repository that lies within the survey's, and reports whether it is one. If its history is
// in the folder too, whatever removes the folder takes that as well, so the rest is saved if there is room.
func (v *survey) nested(folder string) bool {
	repo := v.disk.Repo(folder)
	if repo == nil || repo.Root != folder || !v.dirty(repo, folder) {
		return false
	}
	if workspace.Within(repo.Common, folder) {
		v.postpone(walk{root: folder, whole: true})
	}
	return true
}

func submodules(repo *workspace.Repo) (paths []string) {
	file := filepath.Join(repo.Root, ".gitmodules")
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	out, _ := repo.Run("config", "--null", "--file", file, "--get-regexp", `^submodule\..*\.path$`) // it fails if there is none
	for setting := range strings.SplitSeq(out, "\x00") {
		if _, path, _ := strings.Cut(setting, "\n"); filepath.IsLocal(path) && filepath.Clean(path) != "." {
			paths = append(paths, filepath.Join(repo.Root, path))
		}
	}
	return paths
}

func (v *survey) gitIgnores(path string) bool {
	repo := v.disk.Repo(filepath.Dir(path))
	if repo == nil || workspace.Within(v.disk.Home, repo.Root) {
		return false
	}
	_, err := repo.Run("check-ignore", "--quiet", "--", path)
	return err == nil
}
