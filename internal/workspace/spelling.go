package workspace

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const systemIgnoresCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// IgnoresCase says that names which differ only in case are one file, as they usually are on macOS and Windows.
// It is a variable so that tests can play those systems on any other.
var IgnoresCase = systemIgnoresCase

// dataVolume is where macOS mounts /Users, /private and the like a second time, with no symbolic link to show it.
const dataVolume = "/System/Volumes/Data"

// Fold returns the form of a path in which two names of one file are equal.
func Fold(path string) string {
	if IgnoresCase {
		return strings.ToLower(filepath.ToSlash(path))
	}
	return path
}

// Familiar returns a real path as people write it. On macOS, /etc, /tmp and /var are links into /private.
func Familiar(path string) string {
	for _, dir := range [...]string{"/private/etc", "/private/tmp", "/private/var"} {
		if Within(path, dir) {
			return path[len("/private"):]
		}
	}
	return path
}

// Entry returns the path of a name in a real folder. Where case is ignored it is spelled as on disk, because
// git, the run's notes and the user's rules all compare paths as text.
func (w *Workspace) Entry(folder, name string) string {
	path := filepath.Join(folder, name)
	if long := w.longName(path); long != path {
		return long
	}
	if _, mounted := onDrive(folder); !IgnoresCase && !mounted || name == "." || name == ".." {
		return path
	}
	if strings.EqualFold(path, dataVolume) {
		return "/"
	}
	// The folders above the project are not listed: that is slow, and macOS may ask the user for leave.
	prefix := strings.TrimSuffix(path, name)
	for _, known := range [...]string{w.Project, w.Home} {
		rest, under := strings.CutPrefix(known, prefix)
		if next, _, _ := strings.Cut(rest, string(filepath.Separator)); under && sameName(next, name) {
			return prefix + next
		}
	}
	if systemIgnoresCase && w.Look(path) == Missing { // under any spelling, unless this volume does heed case
		return path
	}
	for _, other := range w.namesIn(folder) {
		if other == name {
			return prefix + name
		} else if sameName(other, name) {
			path = prefix + other
		}
	}
	return path
}

// sameName also ignores how an accent is encoded, as macOS does.
func sameName(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

// namesIn lists a real folder once. One that cannot be listed has no names.
func (w *Workspace) namesIn(folder string) []string {
	names, seen := w.names[folder]
	if !seen && w.reaches(folder) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		w.names[folder] = names
	}
	return names
}
