package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
)

// Place says where a real path lies.
func (w *Workspace) Place(path string) effect.Place {
	switch {
	case w.covers(w.Project, path), slices.ContainsFunc(w.Folders, func(folder string) bool { return w.covers(w.Real(folder), path) }),
		w.Worktree(path) != "":
		return effect.Project
	case Within(path, w.Home):
		if Within(path, filepath.Join(w.Home, ".cache")) || Within(path, filepath.Join(w.Home, "Library", "Caches")) || windowsTemp(path) != "" {
			return effect.Scratch
		}
		return effect.Elsewhere
	case TempRoot(path) != "":
		return effect.Scratch
	case isSystem(path):
		return effect.System
	}
	return effect.Elsewhere
}

func isSystem(path string) bool {
	for _, dir := range [...]string{"/etc", "/usr", "/bin", "/sbin", "/lib", "/lib64", "/boot", "/dev", "/proc", "/sys", "/var", "/run",
		"/opt", "/Library", "/System", "/Applications", "/private"} {
		if Within(path, dir) {
			return true
		}
	}
	return isWindowsOwn(path)
}

// covers reports whether working in a folder makes a path part of the project. The hidden files of the home
// folder stay the user's own, and the system's files the system's, even when the agent was started above them.
func (w *Workspace) covers(folder, path string) bool {
	if !Within(path, folder) {
		return false
	}
	if Within(w.Home, folder) && Within(path, w.Home) {
		return !strings.HasPrefix(path[len(w.Home):], string(filepath.Separator)+".") &&
			!Within(path, filepath.Join(w.Home, "AppData"))
	}
	return filepath.Dir(folder) != folder || !isSystem(path)
}

// TempRoot returns the system's temporary folder that holds a path, or the empty string.
func TempRoot(path string) string {
	if dir := windowsTemp(path); dir != "" {
		return dir
	}
	for _, dir := range [...]string{"/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp", "/var/folders",
		"/private/var/folders"} {
		if Within(path, dir) {
			return dir
		}
	}
	return ""
}
