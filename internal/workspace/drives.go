package workspace

import (
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// userTemp is Windows' temporary folder, under a user's home.
const userTemp = "/AppData/Local/Temp"

// IsRooted reports whether a path does not start in the current folder. A drive counts on any system, since WSL reaches it too.
func IsRooted(name string) bool {
	return strings.HasPrefix(name, "/") || hasDrive(name) && len(name) > 2 && (name[2] == '/' || name[2] == '\\') ||
		onWindows && (strings.HasPrefix(name, `\`) || len(name) == 2 && hasDrive(name))
}

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && isLetter(name[:1])
}

func isLetter(name string) bool { return len(name) == 1 && name[0]|0x20 >= 'a' && name[0]|0x20 <= 'z' }

// Native returns an absolute path in the one spelling by which this system knows it.
func (w *Workspace) Native(name string) string {
	switch {
	case onWindows:
		return filepath.FromSlash(windowsPath(name, filepath.VolumeName(w.Project), w.Home))
	case hasDrive(name):
		return "/mnt/" + strings.ToLower(name[:1]) + strings.ReplaceAll(name[2:], `\`, "/")
	}
	return name
}

// windowsPath spells a path as Windows resolves it, with forward slashes. It reads the forms of Git Bash, Cygwin and WSL, the
// prefixes that switch parsing off, and this machine's own administrative shares. A path without a drive is on the given one.
func windowsPath(name, drive, home string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	for _, prefix := range [...]string{"//?/", "//./", "/??/"} {
		if rest, found := strings.CutPrefix(name, prefix); found && hasDrive(rest) {
			name = rest
		} else if found && strings.HasPrefix(strings.ToUpper(rest), "UNC/") {
			name = "/" + rest[len("UNC"):]
		}
	}
	names := strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
	switch {
	case len(names) == 0:
	case strings.HasPrefix(name, "//") && len(names) > 1:
		if drive = "//" + names[0] + "/" + names[1]; IsLocal(names[0]) && isLetter(strings.TrimSuffix(names[1], "$")) {
			drive = names[1][:1] + ":"
		}
		names = names[2:]
	case hasDrive(name):
		drive, names[0] = name[:2], names[0][2:]
	case name[0] != '/':
		return name
	case names[0] == "tmp" && home != "":
		return windowsPath(home+userTemp+name[len("/tmp"):], drive, "")
	default:
		if letter, rest, mounted := cutMount(names, true); mounted {
			drive, names = letter+":", rest
		}
	}
	if hasDrive(drive) {
		drive = strings.ToUpper(drive)
	}
	return drive + path.Clean("/"+strings.Join(plainNames(names), "/"))
}

// cutMount takes the folder on which a drive is mounted off the names of a path. With bare, a letter alone is one, as in Git Bash.
func cutMount(names []string, bare bool) (letter string, rest []string, mounted bool) {
	if len(names) > 1 && (names[0] == "mnt" || names[0] == "cygdrive") && isLetter(names[1]) {
		return names[1], names[2:], true
	}
	if bare && len(names) > 0 && isLetter(names[0]) {
		return names[0], names[1:], true
	}
	return "", names, false
}

// plainNames drops what Windows ignores in a name: dots and blanks at its end, and the name of a stream.
func plainNames(names []string) []string {
	for i, name := range names {
		name, _, _ = strings.Cut(name, ":")
		if names[i] = name; name != ".." {
			names[i] = strings.TrimRight(name, ". ")
		}
	}
	return names
}

// onDrive returns the names of a real path after its drive, in lower case, if it is on one of Windows' drives.
func onDrive(real string) ([]string, bool) {
	if !hasDrive(real) && !strings.HasPrefix(real, "/mnt/") {
		return nil, false
	}
	names := strings.FieldsFunc(strings.ToLower(real), func(r rune) bool { return r == '/' || r == '\\' })
	if hasDrive(real) {
		return names[1:], true
	}
	_, names, mounted := cutMount(names, false)
	return names, mounted
}

func isWindowsOwn(real string) bool {
	names, _ := onDrive(real)
	return len(names) > 0 && slices.Contains([]string{"windows", "program files", "program files (x86)", "programdata"}, names[0])
}

// IsDriveRoot reports whether a real path is a whole drive or share, one of Windows' own folders on it, or the folder of users
// or of one user.
func IsDriveRoot(real string) bool {
	names, on := onDrive(real)
	if !on {
		return isShare(real) && filepath.Dir(real) == real
	}
	return len(names) == 0 || len(names) == 1 && isWindowsOwn(real) || len(names) <= 2 && names[0] == "users"
}

// windowsTemp returns the temporary folder of Windows or of one of its users that holds a path, or the empty string.
func windowsTemp(real string) string {
	if at := strings.Index(filepath.ToSlash(real)+"/", userTemp+"/"); at >= 0 {
		return real[:at+len(userTemp)]
	}
	names, _ := onDrive(real)
	if len(names) < 2 || names[0] != "windows" || names[1] != "temp" {
		return ""
	}
	for range names[2:] {
		real = filepath.Dir(real)
	}
	return real
}

func isShare(real string) bool { return onWindows && strings.HasPrefix(real, `\\`) }

// isForeignShare reports whether a path is on another machine than the project and the home folder. To look at it would sign the
// user in there.
func (w *Workspace) isForeignShare(real string) bool {
	return isShare(real) && !slices.ContainsFunc(append([]string{w.Project, w.Home}, w.Folders...), func(own string) bool {
		return Within(real, filepath.VolumeName(filepath.FromSlash(own)))
	})
}

// longName returns the path of a file that is given by its short name, such as PROGRA~1.
func (w *Workspace) longName(name string) string {
	if !onWindows || !strings.Contains(filepath.Base(name), "~") || !w.reaches(name) {
		return name
	}
	if long, err := filepath.EvalSymlinks(name); err == nil {
		return long
	}
	return name
}
