package host

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gardefou/gardefou/internal/textfile"
)

// maxSettings bounds a settings file, in bytes.
const maxSettings = 8 << 20

// Plan is what an installer would do.
type Plan struct {
	Changes []Change
	Notes   []string // what is left for the user to do or to know, one sentence each
}

// Change replaces one whole file. Nil contents mean that the file does not exist.
type Change struct {
	Path          string
	Before, After []byte
	Public        bool // a new file is for every user to read
}

// Replace plans to give a file these contents, or to remove it if they are nil.
func Replace(path string, contents []byte) (Change, error) {
	before, err := readExactly(path)
	return Change{Path: path, Before: before, After: contents}, err
}

// Alters reports whether applying the change would make a difference.
func (c Change) Alters() bool {
	return (c.Before == nil) != (c.After == nil) || !bytes.Equal(c.Before, c.After)
}

// Apply makes the change in one step. It writes through a symbolic link, keeps the file's mode, and refuses
// if the file is no longer as it was planned from.
func (c Change) Apply() error {
	if !c.Alters() {
		return nil
	}
	now, err := Replace(c.Path, c.Before)
	if err != nil {
		return err
	}
	if now.Alters() {
		return fmt.Errorf("%s changed in the meantime: run the command again", c.Path)
	}
	if c.After == nil {
		return os.Remove(c.Path)
	}
	if _, err := os.Stat(c.Path); err != nil && isLink(c.Path) {
		return fmt.Errorf("%s is a link to a file that does not exist: create that file or remove the link", c.Path)
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	mode := fs.FileMode(0o600)
	if c.Public {
		mode = 0o644
	}
	return textfile.Replace(c.Path, c.After, mode)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// readExactly returns a file's bytes undecoded, or nil if it does not exist.
func readExactly(path string) ([]byte, error) {
	file, info, err := textfile.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > maxSettings {
		return nil, &fs.PathError{Op: "read", Path: path, Err: textfile.ErrTooLarge}
	}
	return io.ReadAll(file)
}
