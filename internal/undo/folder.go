package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// openFolder opens a folder for writing, and makes it if it is missing.
func (r *restorer) openFolder(path string) (*os.Root, error) {
	if _, err := (folders{}).lstat(path); errors.Is(err, fs.ErrNotExist) && filepath.Dir(path) != path {
		parent, err := r.openFolder(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		defer parent.Close()
		if err := parent.Mkdir(filepath.Base(path), 0o777); err != nil {
			return nil, err
		}
	}
	folder, info, err := openPlain(path)
	if err == nil && info.Mode()&0o200 == 0 && folder.Chmod(".", info.Mode()|0o200) == nil {
		r.modes[path] = info.Mode() & keptMode
	}
	return folder, err
}

// openPlain opens a folder with no link at or above it. It looks after opening, so that a link which appears
// meanwhile cannot send writes elsewhere.
func openPlain(path string) (*os.Root, fs.FileInfo, error) {
	diverted := fmt.Errorf("%s is now a link or a file, and nothing is written through that: move it aside", path)
	if !(folders{}).plain(path) {
		return nil, nil, diverted
	}
	folder, err := os.OpenRoot(path)
	if err != nil {
		return nil, nil, err
	}
	opened, openedErr := folder.Stat(".")
	named, namedErr := (folders{}).lstat(path)
	if openedErr != nil || namedErr != nil || !os.SameFile(opened, named) {
		folder.Close()
		return nil, nil, diverted
	}
	return folder, opened, nil
}

// closeFolders gives folders their modes, the deepest first, since a mode may forbid going in.
func (r *restorer) closeFolders() (failures error) {
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(r.modes))) {
		folder, _, err := openPlain(path)
		if err == nil {
			err = errors.Join(folder.Chmod(".", r.modes[path]), folder.Close())
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// removeTree removes a folder with all that it holds, even if parts of it are read-only.
func removeTree(path string) error {
	_ = filepath.WalkDir(path, func(path string, d fs.DirEntry, err error) error { // the removal reports what this misses
		if err == nil && d.IsDir() {
			if folder, _, err := openPlain(path); err == nil {
				_ = errors.Join(folder.Chmod(".", 0o700), folder.Close())
			}
		}
		return nil
	})
	parent, _, err := openPlain(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer parent.Close()
	return parent.RemoveAll(filepath.Base(path))
}
