// Package store keeps each run's state and the decision log.
package store

import (
	"context"
	"iter"
	"time"

	"github.com/gardefou/gardefou/internal/constant"
	"github.com/gardefou/gardefou/internal/history"
)

// Store is safe for use by many goroutines and many processes at once. A key names a run, or a project's
// lasting notes, and may be any string.
type Store interface {
	// Update calls change with the key's state under an exclusive lock, then saves the state and all that
	// change added. If it returns an error, the caller must not allow anything on the strength of it.
	// When change fails, nothing is saved. It must not call the store.
	Update(ctx context.Context, key string, change func(*Run) error) error

	// Messages, Calls and Notes return what Update added under the key, oldest first. An unknown key has none.
	// After ErrDamaged, the key's next Update has Run.Damaged set and starts afresh.
	Messages(ctx context.Context, key string) ([]history.Message, error)
	Calls(ctx context.Context, key string) ([]history.Call, error)
	Notes(ctx context.Context, key string) ([]history.Note, error)

	// States returns the state of every run, most recently updated first.
	States(ctx context.Context) ([]State, error)

	// Records yields the log from a position on, oldest first, each record with the position after it.
	// The empty position is the start. A damaged record yields ErrDamaged, and the sequence goes on.
	// Some records are only answers to others; Decisions joins them.
	Records(ctx context.Context, from Position) iter.Seq2[Logged, error]

	// Latest yields the same records newest first, at a cost that does not grow with those that are not asked for.
	Latest(ctx context.Context) iter.Seq2[Logged, error]

	// Prune removes the runs and records last touched before a time. Keys that start with ProjectPrefix stay.
	Prune(ctx context.Context, before time.Time) error
}

// ProjectPrefix starts the keys under which a project's lasting notes are kept.
const ProjectPrefix = "project:"

// Position is an opaque place in the log.
type Position string

// Logged is a record with the position that follows it.
type Logged struct {
	Record
	Next Position `json:"-"`
}

// Run is a run's state as Update hands it out, with room for what is to be added.
type Run struct {
	State
	// Damaged says that what was stored could not be read. State is then zero and the journals are empty.
	Damaged bool

	NewMessages []history.Message
	NewCalls    []history.Call
	NewNotes    []history.Note
	NewRecords  []Record
}

// ErrDamaged marks stored data that cannot be read.
const ErrDamaged = constant.Error("damaged data in the state folder")
