// Package workspace looks up facts on disk and in git, and knows where the trust boundary runs.
// It changes nothing, and runs no program but git.
package workspace

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gardefou/gardefou/internal/constant"
	"github.com/gardefou/gardefou/internal/textfile"
)

// Options says where a workspace is.
type Options struct {
	Project, Home string
	Folders       []string // more folders that count as the project
	Git           string   // git's path; empty means the first found in the system's usual folders
	// Getenv reads the environment that the agent gave the gate. It is nil if they share none.
	Getenv func(name string) string
	// Confined keeps every lookup inside Roots. Of anything else, nothing is known.
	Confined bool
	Roots    []string
}

// Workspace caches what it looks up, so it serves one decision and one goroutine.
type Workspace struct {
	Options
	ctx      context.Context
	real     map[string]string
	names    map[string][]string // by folder
	repos    map[string]*Repo
	configs  map[string]Config     // by file
	clusters map[string]kubeconfig // by file
	expected []string              // worktrees that are about to be made
	inGit    time.Duration         // spent waiting for git so far
}

// New returns the workspace for one decision. ctx bounds its calls to git.
func New(ctx context.Context, options Options) *Workspace {
	w := &Workspace{Options: options, ctx: ctx, real: map[string]string{}, names: map[string][]string{},
		repos: map[string]*Repo{}, configs: map[string]Config{}, clusters: map[string]kubeconfig{}}
	w.Project, w.Home = w.Real(options.Project), w.Real(options.Home)
	return w
}

// ErrOutOfReach is the error for a path that a confined workspace may not look at.
const ErrOutOfReach = constant.Error("outside the folders that the gate may read")

// Within reports whether path is dir or lies under it. Case is ignored where file systems usually ignore it.
func Within(path, dir string) bool {
	if dir == "" || len(path) < len(dir) {
		return false
	}
	head, rest := path[:len(dir)], path[len(dir):]
	return Fold(head) == Fold(dir) && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

// Relative names a path from dir if it is within it, and otherwise leaves it as it is.
func Relative(path, dir string) string {
	if relative, err := filepath.Rel(dir, path); err == nil && Within(path, dir) {
		return relative
	}
	return path
}

// Reaches reports whether a path may be looked at.
func (w *Workspace) Reaches(path string) bool {
	return !w.Confined && !onWindows || w.reaches(w.Real(path))
}

func (w *Workspace) reaches(path string) bool {
	return !w.isForeignShare(path) && (!w.Confined || slices.ContainsFunc(w.Roots, func(root string) bool { return Within(path, root) }))
}

// Bounds on one path: the symbolic links followed, and the names in it.
const (
	maxLinks = 40
	maxNames = 256
)

// Real resolves an absolute path as the kernel would: links are followed, dangling ones too, before ".." is
// applied. The part that does not exist is kept as it is. A loop of links, or a path past the bounds, gives the
// empty string.
func (w *Workspace) Real(path string) string {
	if path == "" || strings.Count(filepath.ToSlash(path), "/") > maxNames {
		return ""
	}
	links := 0
	return w.resolve(w.Native(path), &links)
}

func (w *Workspace) resolve(path string, links *int) string {
	if real, seen := w.real[path]; seen {
		return real
	}
	dir, name := filepath.Split(strings.TrimRightFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator }))
	if name == "" || dir == "" {
		return filepath.Clean(path)
	}
	parent := w.resolve(dir, links)
	if parent == "" {
		return ""
	}
	real := w.Entry(parent, name)
	if w.reaches(real) {
		if target, err := os.Readlink(real); err == nil && !Within(real, "/dev") && !Within(real, "/proc") {
			if *links++; *links > maxLinks {
				return ""
			}
			real = w.resolve(w.Native(Join(parent, target)), links)
		}
	}
	w.real[path], w.real[path+string(filepath.Separator)] = real, real
	return real
}

// Link makes later lookups follow a link that is not on disk yet. Both paths are real.
func (w *Workspace) Link(path, target string) {
	w.real[path], w.real[path+string(filepath.Separator)] = target, target
}

// Join makes path absolute without cleaning it, since ".." after a link does not undo it.
func Join(dir, path string) string {
	if IsRooted(path) {
		return path
	}
	return strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + path
}

// Presence is what is at a path.
type Presence int

// What can be at a path.
const (
	NotKnown Presence = iota
	Missing
	IsFile
	IsFolder
)

// Look says what is at a real path, without following a link there.
func (w *Workspace) Look(path string) Presence {
	if !w.reaches(path) {
		return NotKnown
	}
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		return Missing
	case err != nil:
		return NotKnown
	case info.IsDir():
		return IsFolder
	}
	return IsFile
}

// AppearedAfter reports whether the file at a real path came into being after a time.
func (w *Workspace) AppearedAfter(path string, since time.Time) bool {
	if since.IsZero() || !w.reaches(path) {
		return false
	}
	born, ok := birth(path)
	return ok && born.After(since)
}

// MaxFile bounds the files that are read, in bytes.
const MaxFile = 1 << 20

// ReadFile returns the text of a regular file.
func (w *Workspace) ReadFile(path string) (string, error) {
	if w.Confined || onWindows {
		if path = w.Real(path); !w.reaches(path) {
			return "", ErrOutOfReach
		}
	}
	text, err := textfile.Read(path, MaxFile)
	return string(text), err
}

// HidesText reports whether a path for which ReadFile gave err would yield text to a shell all the same: it is
// a FIFO or a device, out of reach, or too large and not a binary.
func (w *Workspace) HidesText(path string, err error) bool {
	if !errors.Is(err, textfile.ErrTooLarge) {
		return errors.Is(err, ErrOutOfReach) || errors.Is(err, textfile.ErrNotRegular) && w.Look(path) != IsFolder
	}
	file, _, err := textfile.Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	start := make([]byte, 128) // a shell refuses a file with a NUL early in its first line
	n, _ := file.Read(start)
	line, _, _ := bytes.Cut(start[:n], []byte("\n"))
	return !bytes.Contains(line, []byte{0})
}

// ReadDir lists a folder.
func (w *Workspace) ReadDir(path string) ([]fs.DirEntry, error) {
	if !w.Reaches(path) {
		return nil, ErrOutOfReach
	}
	return os.ReadDir(w.Native(path))
}
