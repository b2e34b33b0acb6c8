// Package memo keeps a fact that a host reveals in one event and leaves out of later ones.
package memo

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gardefou/gardefou/internal/textfile"
)

// lifetime is how long a fact outlasts the last Put of it. Hosts reveal these facts at each turn.
const lifetime = 7 * 24 * time.Hour

// Pad is one kind of fact, kept in the gate's state folder.
type Pad struct{ dir string }

// In returns the pad of that name in the state folder.
func In(state, name string) Pad { return Pad{filepath.Join(state, "memos", name)} }

// Get returns what was put under a key, or nothing.
func (p Pad) Get(key string) string {
	value, _ := textfile.Read(p.path(key), 1<<16) // callers have an answer for a fact that is unknown
	return string(value)
}

// Take forgets a key, and reports whether it had a value.
func (p Pad) Take(key string) bool { return os.Remove(p.path(key)) == nil }

// Put replaces the value under a key in one step, and forgets the values that have expired. Unlike textfile.Replace
// it does not wait for the disk, since a call may be waiting for it.
func (p Pad) Put(key, value string) error {
	if err := os.MkdirAll(p.dir, 0o700); err != nil {
		return err
	}
	p.prune()
	file, err := os.CreateTemp(p.dir, "new")
	if err != nil {
		return err
	}
	_, err = file.WriteString(value)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), p.path(key))
}

func (p Pad) prune() {
	entries, _ := os.ReadDir(p.dir) // what stays is tried again at the next Put
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.Remove(filepath.Join(p.dir, entry.Name()))
		}
	}
}

func (p Pad) path(key string) string {
	digest := sha256.Sum256([]byte(key))
	return filepath.Join(p.dir, hex.EncodeToString(digest[:16]))
}
