package undo

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/constant"
)

// keptMode is what a save keeps of a mode.
const keptMode = fs.ModeDir | fs.ModeSymlink | fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// entry is a file, a link or a folder as it was saved.
type entry struct {
	path    string // absolute, with no link above it
	content string // a file's object, or a link's target
	// journals holds the objects of a database's journalSuffixes, or empty strings where it had none.
	journals [len(journalSuffixes)]string
	stamp
	mode     fs.FileMode
	database bool // SQLite's
	tracked  bool // git holds another version
	spare    bool // known only while saving
}

// stamp changes whenever a file's content does. A folder has none.
type stamp struct{ size, modified, changed, inode int64 }

func entryOf(path string, info fs.FileInfo) (e entry, err error) {
	e = entry{path: path, mode: info.Mode() & keptMode}
	switch {
	case info.Mode().IsRegular():
		e.stamp = stampOf(info)
	case info.Mode()&fs.ModeSymlink != 0:
		e.content, err = os.Readlink(path)
	case !info.IsDir():
		err = errSpecial
	}
	return e, err
}

const (
	errSpecial = constant.Error("not a file, a link or a folder")
	errDamaged = constant.Error("the saved copy is damaged")
)

// settledBy reports whether a file had been quiet for long enough that a later write must change its stamp.
func (s stamp) settledBy(moment time.Time) bool {
	tick, last := 20*time.Millisecond, max(s.modified, s.changed)
	if last%int64(time.Second) == 0 { // the file system keeps whole seconds, or every second one
		tick = 2 * time.Second
	}
	return last+int64(tick) < moment.UnixNano()
}

// SQLite keeps committed data in these files beside a database. They are saved and restored with it, as one, since a
// journal of another age corrupts it. The index of a write-ahead log is rebuilt, and never saved.
var journalSuffixes = [...]string{"-wal", "-journal"}

const (
	walIndexSuffix = "-shm"
	sqliteMagic    = "SQLite format 3\x00"
)

// databaseOf returns the database of which a file is a journal, or else the file.
func databaseOf(path string) string {
	for _, suffix := range append(journalSuffixes[:], walIndexSuffix) {
		if database, ok := strings.CutSuffix(path, suffix); ok && isDatabase(database) {
			return database
		}
	}
	return path
}

func isDatabase(path string) bool {
	file, _, err := openFile(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(sqliteMagic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == sqliteMagic
}

// openFile opens a regular file, never what a link points to, and never blocks.
func openFile(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|openFlags, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errSpecial
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// An entry is stored as four texts and seven numbers, each followed by a NUL, which is the one byte that no name holds.
const (
	textFields  = 4
	entryFields = textFields + 7
)

func (e entry) appendTo(chunk []byte) []byte {
	for _, text := range [textFields]string{e.path, e.content, e.journals[0], e.journals[1]} {
		chunk = append(append(chunk, text...), 0)
	}
	for _, number := range [...]int64{e.size, e.modified, e.changed, e.inode, int64(e.mode), bit(e.database), bit(e.tracked)} {
		chunk = append(strconv.AppendInt(chunk, number, 36), 0)
	}
	return chunk
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

func decodeEntries(chunk string) ([]entry, error) {
	fields := strings.Split(chunk, "\x00")
	entries := make([]entry, 0, len(fields)/entryFields)
	for ; len(fields) > entryFields; fields = fields[entryFields:] {
		var numbers [entryFields - textFields]int64
		for i := range numbers {
			var err error
			if numbers[i], err = strconv.ParseInt(fields[textFields+i], 36, 64); err != nil {
				return nil, errDamaged
			}
		}
		entries = append(entries, entry{
			path: fields[0], content: fields[1], journals: [...]string{fields[2], fields[3]},
			stamp: stamp{numbers[0], numbers[1], numbers[2], numbers[3]},
			mode:  fs.FileMode(numbers[4]), database: numbers[5] == 1, tracked: numbers[6] == 1,
		})
	}
	return entries, nil
}

// folders remembers which paths are folders with no link at or above them.
type folders map[string]bool

func (f folders) plain(path string) bool {
	plain, known := f[path]
	if known {
		return plain
	}
	if parent := filepath.Dir(path); parent == path {
		plain = true
	} else if f.plain(parent) {
		info, err := os.Lstat(path)
		plain = err == nil && info.IsDir()
	}
	f[path] = plain
	return plain
}

// lstat describes what is at a path. What can be reached only through a link does not exist.
func (f folders) lstat(path string) (fs.FileInfo, error) {
	if !f.plain(filepath.Dir(path)) {
		return nil, fs.ErrNotExist
	}
	return os.Lstat(path)
}

// cause is an error without the path, for a message that names that already.
func cause(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return err.Error()
}
