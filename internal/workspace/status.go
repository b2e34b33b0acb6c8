package workspace

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Standing is how a file differs from what git holds.
type Standing int

// The ways in which a file can differ.
const (
	Untracked Standing = iota
	Ignored
	Changed // in the work tree
	Staged  // in the index alone
)

// Dirty is a file, or a whole untracked or ignored folder, that git does not hold as it is.
type Dirty struct {
	Path     string
	Standing Standing
	Blob     string // the id of the content that git put there, if there is any
	Conflict bool   // a merge left it in conflict, and it was edited since
	Nested   bool   // it is in a submodule or in another worktree
}

// Status lists what git does not hold under the given absolute paths, which may hold wildcards.
// With tracked, it lists only what git's own commands would overwrite: changes to this repository's tracked files.
func (r *Repo) Status(tracked bool, paths ...string) ([]Dirty, error) {
	literal, glob := ":(literal)", ""
	if IgnoresCase { // the index may spell a name otherwise than the disk does
		literal, glob = ":(literal,icase)", ":(icase)"
	}
	var pathspecs []string
	for _, path := range paths {
		if !strings.ContainsAny(path, "*?") {
			pathspecs = append(pathspecs, literal+path)
			continue
		}
		if strings.Contains(path, "[") { // a bracket may be part of a folder's name
			pathspecs = append(pathspecs, glob+strings.ReplaceAll(path, "[", "[[]"))
		}
		pathspecs = append(pathspecs, glob+path)
	}
	if slices.Contains(paths, r.Root) {
		pathspecs = nil
	}
	files, err := r.StatusOf(tracked, pathspecs...)
	if tracked || err != nil {
		return files, err
	}
	if files, err = r.throughWorktrees(files); err != nil {
		return nil, err
	}
	inner, err := r.inSubmodules(paths)
	return append(files, inner...), err
}

// StatusOf is Status for pathspecs as git reads them at the root. It does not look into submodules or worktrees.
func (r *Repo) StatusOf(tracked bool, pathspecs ...string) ([]Dirty, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all", "--untracked-files=no"}
	if !tracked {
		args = append(args, "--untracked-files=normal", "--ignored=matching")
	}
	if len(pathspecs) > 0 { // threads pay off only over a whole tree
		args = append([]string{"-c", "core.preloadIndex=false"}, args...)
	}
	out, err := r.gitOnFiles(slices.Concat(args, []string{"--"}, pathspecs)...)
	if err != nil {
		return nil, err
	}
	var files []Dirty
	for entry := range strings.SplitSeq(out, "\x00") {
		if file, differs := r.statusEntry(entry); differs {
			files = append(files, file)
		}
	}
	overlooked, err := r.overlooked(tracked, pathspecs)
	return append(files, overlooked...), err
}

// Untracked lists what git does not track under some pathspecs, and what it does not hold of the worktrees there.
func (r *Repo) Untracked(pathspecs ...string) ([]Dirty, error) {
	files, err := r.StatusOf(false, pathspecs...)
	if err != nil {
		return nil, err
	}
	return r.throughWorktrees(slices.DeleteFunc(files, func(file Dirty) bool { return file.Standing > Ignored }))
}

func (r *Repo) pathOf(name string) string { return filepath.Join(r.w.Real(r.Root), name) }

// statusEntry reads one entry of the second porcelain format. A deletion loses nothing.
func (r *Repo) statusEntry(entry string) (Dirty, bool) {
	switch fields := strings.SplitN(entry, " ", 9); {
	case fields[0] == "?":
		return Dirty{Path: r.pathOf(entry[2:]), Standing: Untracked}, true
	case fields[0] == "!":
		return Dirty{Path: r.pathOf(entry[2:]), Standing: Ignored}, true
	case len(fields) < 9:
	case fields[0] == "u":
		return r.conflict(strings.SplitN(entry, " ", 11)[7:])
	case fields[1] == ".D" || fields[1][0] == 'D':
	case fields[1][1] == '.' || fields[1][1] == 'D':
		return Dirty{Path: r.pathOf(fields[8]), Standing: Staged, Blob: fields[6]}, true
	default:
		return Dirty{Path: r.pathOf(fields[8]), Standing: Changed, Blob: fields[6]}, true
	}
	return Dirty{}, false
}

// conflict takes the ids of a file's three stages and its name, and reports whether the file was edited since the merge.
func (r *Repo) conflict(fields []string) (Dirty, bool) {
	stages, name := fields[:len(fields)-1], fields[len(fields)-1]
	file := Dirty{Path: r.pathOf(name), Standing: Changed, Conflict: true}
	if r.w.Look(file.Path) != IsFile || r.holdsBlob(file.Path, stages...) {
		return file, false
	}
	if merged, err := r.git("rev-parse", "--quiet", "--verify", "AUTO_MERGE:"+name); err == nil {
		file.Blob = strings.TrimSpace(merged)
		return file, !r.holdsBlob(file.Path, file.Blob)
	}
	text, _ := r.w.ReadFile(file.Path) // not every merge records its result
	return file, !strings.Contains(text, "\n>>>>>>> ")
}

// overlooked lists the edited files that git was told not to look at. It spares those marked skip-worktree when it
// overwrites others.
func (r *Repo) overlooked(tracked bool, pathspecs []string) (files []Dirty, err error) {
	out, err := r.git(append([]string{"ls-files", "-v", "--stage", "-z", "--"}, pathspecs...)...)
	for entry := range strings.SplitSeq(out, "\x00") {
		if !strings.HasPrefix(entry, "h ") && (tracked || !strings.HasPrefix(entry, "S ") && !strings.HasPrefix(entry, "s ")) {
			continue
		}
		about, name, _ := strings.Cut(entry, "\t")
		fields, path := strings.Fields(about), r.pathOf(name) // the mark, the mode, the id and the stage
		if len(fields) == 4 && strings.HasPrefix(fields[1], "100") && r.w.Look(path) == IsFile && !r.holdsBlob(path, fields[2]) {
			files = append(files, Dirty{Path: path, Standing: Changed, Blob: fields[2]})
		}
	}
	return files, err
}

// holdsBlob reports whether a file has one of the given contents, whatever its line endings.
func (r *Repo) holdsBlob(path string, ids ...string) bool {
	text, err := r.w.ReadFile(path)
	if err != nil {
		return false
	}
	for _, content := range [...]string{text, strings.ReplaceAll(text, "\r\n", "\n")} {
		object := []byte("blob " + strconv.Itoa(len(content)) + "\x00" + content)
		short, long := sha1.Sum(object), sha256.Sum256(object)
		if slices.Contains(ids, hex.EncodeToString(short[:])) || slices.Contains(ids, hex.EncodeToString(long[:])) {
			return true
		}
	}
	return false
}

// throughWorktrees replaces each folder that holds a linked worktree by what in it git does not hold.
func (r *Repo) throughWorktrees(files []Dirty) (found []Dirty, err error) {
	if len(files) == 0 {
		return nil, nil
	}
	roots := r.Worktrees()
	for i := 0; i < len(files); i++ {
		file := files[i]
		if !slices.ContainsFunc(roots, func(root string) bool { return Within(root, file.Path) }) {
			found = append(found, file)
			continue
		}
		if inner := r.w.Repo(file.Path); inner != nil && inner != r && inner.Root == file.Path && inner.Common == r.Common {
			nested, failed := inner.nestedStatus()
			found, err = append(found, nested...), errors.Join(err, failed)
			continue
		}
		entries, failed := r.w.ReadDir(file.Path)
		err = errors.Join(err, failed)
		for _, entry := range entries {
			files = append(files, Dirty{Path: filepath.Join(file.Path, entry.Name()), Standing: file.Standing})
		}
	}
	return found, err
}

// inSubmodules lists what git does not hold in the submodules that lie under any of the paths. They are asked one by
// one, since git would run their filters.
func (r *Repo) inSubmodules(paths []string) (found []Dirty, err error) {
	submodules, err := r.Submodules()
	for _, inner := range submodules {
		if len(paths) > 0 && !slices.ContainsFunc(paths, func(path string) bool { return takesIn(path, inner.Root) }) {
			continue
		}
		nested, failed := inner.nestedStatus()
		found, err = append(found, nested...), errors.Join(err, failed)
		if Within(inner.gitDir, inner.Root) { // its history is kept nowhere else
			found = append(found, Dirty{Path: inner.gitDir, Standing: Untracked, Nested: true})
		}
	}
	return found, err
}

func (r *Repo) nestedStatus() ([]Dirty, error) {
	files, err := r.Status(false)
	for i := range files {
		files[i].Nested = true
	}
	return files, err
}

// takesIn reports whether a path or a pattern names a folder or one above it.
func takesIn(pattern, folder string) bool {
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if matched, _ := filepath.Match(pattern, dir); matched {
			return true
		}
	}
	return Within(folder, pattern)
}

// Ignores reports whether git would ignore a new file at a path.
func (r *Repo) Ignores(path string) bool {
	_, err := r.gitOnFiles("check-ignore", "--quiet", "--", path)
	return err == nil
}

// PlainlyIgnored reports whether the .gitignore beside a file has it ignored. That much can be told without spawning git.
func (w *Workspace) PlainlyIgnored(path string) (ignored bool) {
	text, _ := w.ReadFile(filepath.Join(filepath.Dir(path), ".gitignore"))
	for line := range strings.Lines(text) {
		pattern, negated := strings.CutPrefix(strings.TrimRight(line, " \r\n"), "!")
		matched, err := filepath.Match(strings.TrimPrefix(strings.TrimPrefix(pattern, "**"), "/"), filepath.Base(path))
		if negated && (matched || err != nil || strings.Contains(pattern, "[")) {
			ignored = false
		} else if matched && !strings.Contains(pattern, "[") {
			ignored = true
		}
	}
	return ignored
}

// InTheWay lists the files of a revision at whose paths lies something that git does not track.
func (r *Repo) InTheWay(rev string, pathspecs ...string) (files []Dirty, err error) {
	if err := checkRevisions([]string{rev}); err != nil {
		return nil, err
	}
	out, err := r.git(append([]string{"diff-index", "--cached", "--name-only", "--no-renames", "--diff-filter=D", "-z", rev, "--"},
		pathspecs...)...)
	for name := range strings.SplitSeq(out, "\x00") {
		if name != "" && r.w.Look(r.pathOf(name)) == IsFile {
			files = append(files, Dirty{Path: r.pathOf(name), Standing: Untracked})
		}
	}
	return files, err
}
