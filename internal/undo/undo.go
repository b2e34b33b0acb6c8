// Package undo saves what a call may destroy, and puts it back.
//
// Its folder holds objects, each named by the SHA-256 of its content, and a small header for each save. A header
// appears by a rename, once all that it refers to is whole, and none of that changes afterwards, so a process may die at any
// point. Writers hold one lock; readers need none.
package undo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Store is the saves of one user. It is safe for use by many goroutines and many processes at once.
type Store struct {
	State  string // the gate's state folder, which is itself never saved
	Limits config.Undo
	// Disk says where the project and the home folder are, and what may be read.
	Disk workspace.Options
	// KeepAll stops the removal of saves, for when the user's limits could not be read.
	KeepAll bool
}

// Reason is why a save was made.
type Reason string

// The reasons.
const (
	ForTurn   Reason = "turn"    // the project's work that git does not hold, before a turn's first action
	ForCall   Reason = "call"    // what a call is known to destroy
	ForUndone Reason = "restore" // what a restore overwrote
)

// Origin names a save and the call that it came before.
type Origin struct {
	ID   string `json:"id"` // letters and digits; for ForCall, the decision's
	Run  string `json:"run,omitempty"`
	Call string `json:"call,omitempty"` // with its secrets masked, but not escaped
	// Ask is the run's name for the question, if the call was put to a person.
	Ask string `json:"ask,omitempty"`
}

// Save describes one save. It holds nothing of any file's content.
type Save struct {
	Origin
	Reason  Reason    `json:"reason"`
	Time    time.Time `json:"time"`
	Project string    `json:"project"`
	// Roots are the files and folders that it stands for.
	Roots []string `json:"roots,omitempty"`

	Files   int       `json:"files"` // links included
	Bytes   int64     `json:"bytes"`
	Refs    []Ref     `json:"refs,omitempty"`
	Skipped []Skipped `json:"skipped,omitempty"` // the first maxSkipped
	// MoreSkipped counts the rest.
	MoreSkipped int `json:"more_skipped,omitempty"`

	chunks []string // the objects that list its entries
	heads  []head
}

// Skipped is something that was not saved.
type Skipped struct {
	Path string `json:"path"`
	Why  string `json:"why"`
	// Spare marks what a turn's save takes only if it is small, such as an ignored file.
	Spare bool `json:"spare,omitempty"`
}

// gone reports whether it is a path, and nothing is there.
func (s Skipped) gone() bool {
	_, err := os.Lstat(s.Path)
	return filepath.IsAbs(s.Path) && err != nil
}

const maxSkipped = 20

func (s *Store) path(names ...string) string {
	return filepath.Join(append([]string{s.State, "undo"}, names...)...)
}

// The names in the store's folder.
const (
	objectsFolder = "objects"
	savesFolder   = "saves"
	draftsFolder  = "drafts"
	lockFile      = "lock"
	usageFile     = "usage"
)

// lock makes the store's folders, and waits until no other writer is in them.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	for _, folder := range [...]string{objectsFolder, savesFolder, draftsFolder} {
		if err := os.MkdirAll(s.path(folder), 0o700); err != nil {
			return nil, err
		}
	}
	type outcome struct {
		file *lockedfile.File
		err  error
	}
	locked := make(chan outcome)
	go func() { // the system call cannot be interrupted, so it may outlive an impatient caller
		file, err := lockedfile.OpenFile(s.path(lockFile), os.O_RDWR|os.O_CREATE, 0o600)
		select {
		case locked <- outcome{file, err}:
		case <-ctx.Done():
			if err == nil {
				file.Close()
			}
		}
	}()
	select {
	case got := <-locked:
		return func() { got.file.Close() }, got.err
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for another save: %w", ctx.Err())
	}
}
