package undo

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// FileClockLag is how far the times of files can run behind the clock.
const FileClockLag = 10 * time.Millisecond

// Difference is a file, link or folder that is not as it was saved.
type Difference struct {
	Path    string `json:"path"`
	Folder  bool   `json:"folder,omitempty"`
	Missing bool   `json:"missing"` // otherwise it has changed
	Size    int64  `json:"size"`    // as saved
	// Since is the latest moment at which it can have come to differ.
	Since time.Time `json:"since"`

	saved entry
}

// comparer compares saved entries with the disk, and reads each file at most once.
type comparer struct {
	ctx     context.Context
	folders folders
	objects map[string]string // by path
	buffer  []byte
}

func newComparer(ctx context.Context) *comparer {
	return &comparer{ctx: ctx, folders: folders{}, objects: map[string]string{}, buffer: make([]byte, bufferSize)}
}

// compare takes an entry of the save that was made at a moment.
func (c *comparer) compare(saved entry, moment time.Time) (d Difference, differs bool) {
	d = Difference{Path: saved.path, Folder: saved.mode.IsDir(), Size: saved.size, saved: saved}
	info, err := c.folders.lstat(saved.path)
	if err != nil {
		d.Missing, d.Since = true, c.lastRemoval(saved.path)
		return d, true
	}
	d.Since = time.Unix(0, stampOf(info).changed)
	now, err := entryOf(saved.path, info)
	switch {
	case err != nil || now.mode.Type() != saved.mode.Type():
		return d, true
	case now.mode.Type() == fs.ModeSymlink:
		return d, now.content != saved.content
	case now.mode.IsDir():
		return d, now.mode != saved.mode
	case saved.database && c.journalsDiffer(saved):
		d.Since = time.Now()
		return d, true
	case now.stamp == saved.stamp && saved.settledBy(moment):
		return d, false
	}
	return d, now.mode != saved.mode || now.size != saved.size || c.objectAt(saved.path) != saved.content
}

func (c *comparer) journalsDiffer(saved entry) bool {
	for i, suffix := range journalSuffixes {
		if now := c.objectAt(saved.path + suffix); now != saved.journals[i] && (saved.journals[i] != "" || now != nameOf(nil)) {
			return true
		}
	}
	return false
}

// objectAt returns the name that a file would have as an object, or nothing if it cannot be read.
func (c *comparer) objectAt(path string) string {
	object, known := c.objects[path]
	if known {
		return object
	}
	if file, _, err := openFile(path); err == nil {
		defer file.Close()
		if object, _, err = pour(c.ctx, io.Discard, file, c.buffer); err != nil {
			object = ""
		}
	}
	c.objects[path] = object
	return object
}

// lastRemoval returns when the nearest folder above a missing path last gained or lost a name.
func (c *comparer) lastRemoval(path string) time.Time {
	for path = filepath.Dir(path); !c.folders.plain(path); {
		path = filepath.Dir(path)
	}
	info, err := os.Lstat(path)
	if err != nil {
		return time.Now()
	}
	return info.ModTime()
}

// liveGitFolder returns the git folder of a working repository that a path lies in, or nothing. Git has gone on using
// that, and files of an earlier turn among its own would set its branches back.
func (c *comparer) liveGitFolder(path string) string {
	at := strings.LastIndex(filepath.ToSlash(path), "/.git/")
	if at < 0 {
		return ""
	}
	folder := path[:at+len("/.git")]
	if c.folders.plain(filepath.Join(folder, "objects")) && c.folders.plain(filepath.Join(folder, "refs")) &&
		c.objectAt(filepath.Join(folder, "HEAD")) != "" {
		return folder
	}
	return ""
}
