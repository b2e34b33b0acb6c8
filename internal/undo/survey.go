package undo

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Bounds on a save, besides those that the user sets. The last three are for what a turn's save can spare.
const (
	maxEntries      = 50_000
	maxSpareEntries = 2_000 // under one folder
	maxIgnoredFile  = 1_000_000
	maxSpareBytes   = 32_000_000
)

// Why something was not saved.
const (
	tooLarge   = "too large"
	tooMany    = "too many files"
	saveIsFull = "over the cap on one save"
	diskIsFull = "the disk is nearly full"
	outOfTime  = "out of time"
	tooWide    = "a whole home or temporary folder"
	outOfReach = "outside the folders that the gate may read"
)

// A folder holds dependencies or a cache if it has one of these names, or holds one of these marks.
var (
	dependencyNames = [...]string{"node_modules", "bower_components", ".pnpm-store", "site-packages", "__pycache__", ".venv", ".tox"}
	dependencyMarks = [...]string{"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}
)

// survey finds what a save is to hold. It copies nothing, and follows no link.
type survey struct {
	ctx    context.Context
	disk   *workspace.Workspace
	state  string
	reason Reason

	entries []entry
	skipped []Skipped
	heads   []head

	folders folders
	added   map[string]bool
	ignored map[string]bool // what git called ignored, which is walked by itself
	later   []func()        // walks of what can be spared, which get the room that is left
}

// walk is how one tree is gone through.
type walk struct {
	root string
	// whole takes what git holds too.
	whole, spare, ignored bool
	stop                  int // the number of the survey's entries at which it gives up
}

func (s *Store) newSurvey(ctx context.Context, reason Reason) *survey {
	disk := workspace.New(ctx, s.Disk)
	state, err := filepath.EvalSymlinks(s.State)
	if err != nil {
		state = disk.Real(s.State)
	}
	return &survey{ctx: ctx, disk: disk, state: state, reason: reason,
		folders: folders{}, added: map[string]bool{}, ignored: map[string]bool{}}
}

func (v *survey) skip(path, why string, spare bool) {
	skipped := Skipped{path, why, spare && v.reason == ForTurn}
	if len(v.skipped) == 0 || v.skipped[len(v.skipped)-1] != skipped {
		v.skipped = append(v.skipped, skipped)
	}
}

// mayEnter reports whether a root of the save may be looked at.
func (v *survey) mayEnter(path string) bool {
	switch {
	case !filepath.IsAbs(path), workspace.Within(path, v.state):
		return false
	case !v.disk.Reaches(filepath.Dir(path)) && (!v.disk.Reaches(path) || v.disk.Real(path) != path):
		v.skip(path, outOfReach, false)
		return false
	case workspace.Within(v.disk.Home, path), workspace.TempRoot(path) == path, filepath.Dir(path) == path:
		v.skip(path, tooWide, true)
		return false
	}
	return true
}

// everything takes all that is at a path.
func (v *survey) everything(path string) {
	if v.mayEnter(path) {
		v.visit(path, walk{root: path, whole: true, stop: maxEntries})
	}
}

// unheld takes what git does not hold in a folder, which is everything if it is in no repository.
func (v *survey) unheld(folder string) {
	if !v.mayEnter(folder) {
		return
	}
	repo := v.disk.Repo(folder)
	if repo == nil || workspace.Within(v.disk.Home, repo.Root) || !v.dirty(repo, folder) {
		v.visit(folder, walk{root: folder, stop: maxEntries})
	}
}

func (v *survey) postpone(w walk) {
	v.later = append(v.later, func() {
		if w.spare, w.stop = true, maxEntries; v.reason == ForTurn {
			w.stop = min(len(v.entries)+maxSpareEntries, maxEntries)
		}
		v.visit(w.root, w)
	})
}

func (v *survey) finish() {
	for i := 0; i < len(v.later); i++ {
		v.later[i]()
	}
}

func (v *survey) visit(path string, w walk) {
	switch {
	case path == v.state, v.ignored[path] && !w.ignored && !w.whole:
		return
	case v.ctx.Err() != nil:
		v.skip(w.root, outOfTime, w.spare)
		return
	case len(v.entries) >= w.stop:
		v.skip(w.root, tooMany, w.spare)
		return
	}
	path = databaseOf(path)
	info, err := v.folders.lstat(path)
	var e entry
	if err == nil {
		e, err = entryOf(path, info)
	}
	switch e.spare = w.spare; {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errSpecial):
	case err != nil:
		v.skip(path, cause(err), w.spare)
	case e.mode.IsDir():
		v.folders[path] = true
		v.visitFolder(e, w)
	case w.ignored && v.reason == ForTurn && e.size > maxIgnoredFile:
		v.skip(path, tooLarge, true)
	default:
		v.add(e)
	}
}

func (v *survey) add(e entry) {
	if !v.added[e.path] {
		v.added[e.path] = true
		v.entries = append(v.entries, e)
	}
}

func (v *survey) visitFolder(folder entry, w walk) {
	path := folder.path
	if v.reason != ForUndone && v.leaves(path, w) {
		return
	}
	room := w.stop - len(v.entries)
	names, err := readNames(path, room+1)
	if err != nil {
		v.skip(path, cause(err), w.spare)
		return
	}
	has := func(name string) bool { _, found := slices.BinarySearch(names, name); return found }
	if v.reason != ForUndone && path != v.disk.Project && slices.ContainsFunc(dependencyMarks[:], has) {
		return
	}
	v.add(folder)
	if !w.whole && has(".git") && v.nested(path) {
		return
	}
	if len(names) > room {
		v.skip(w.root, tooMany, w.spare)
	}
	for _, name := range names {
		v.visit(filepath.Join(path, name), w)
	}
}

// leaves reports whether a walk stays out of a folder, going by its name. One that only looks like build output is
// taken if there is room, unless git ignores it.
func (v *survey) leaves(folder string, w walk) bool {
	switch {
	case folder == v.disk.Project:
		return false
	case slices.Contains(dependencyNames[:], filepath.Base(folder)):
		return true
	case w.spare || strings.Contains(filepath.ToSlash(folder), "/.git/") || !listed(catalog.RebuildableFiles, folder):
		return false
	}
	if !w.whole || !v.gitIgnores(folder) { // what git ignores never reaches the other walks
		v.postpone(walk{root: folder, whole: w.whole})
	}
	return true
}

// listed reports whether a list of the catalog names a path itself, and not merely a folder above it.
func listed(list catalog.Paths, path string) bool {
	name, parent := strings.ToLower(filepath.Base(path)), strings.ToLower(filepath.Base(filepath.Dir(path)))
	return list.Has(name) || list.Has(parent+"/"+name) && !list.Has(parent)
}

// readNames returns, in order, at most limit of the names in a folder, or all of them if limit is negative.
func readNames(folder string, limit int) (names []string, err error) {
	file, err := os.OpenFile(folder, os.O_RDONLY|openFlags, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if names, err = file.Readdirnames(limit); errors.Is(err, io.EOF) {
		err = nil
	}
	slices.Sort(names)
	return names, err
}
