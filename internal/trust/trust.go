// Package trust keeps what the user has accepted for good in a project: decisions, and the project's own policy.
package trust

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/workspace"
)

// The list is one journal for all projects. A note's name is the id of an entry.
const (
	listKey                    = store.ProjectPrefix + "trust list"
	given     history.NoteKind = "trust-given" // its value is an Entry
	withdrawn history.NoteKind = "trust-withdrawn"
)

// Entry is what the user accepted at one time. It is listed and withdrawn whole.
type Entry struct {
	ID      string    `json:"id"` // a decision's, or from IDOf
	Project string    `json:"project"`
	Since   time.Time `json:"since"`
	// Place is the project as PlaceOf gave it, which outlasts the worktree. If empty, it is looked up.
	Place   string         `json:"place,omitempty"`
	Trusted []string       `json:"trusted"`         // in words
	Keys    []string       `json:"keys"`            // the names of its notes of the kind history.TrustedEffect
	Others  []history.Note `json:"notes,omitempty"` // its notes of any other kind
}

// Add puts a note on the project into the entry, with the words by which the list shows it.
func (e *Entry) Add(note history.Note, description string) {
	if slices.Contains(e.notes(), note) {
		return
	}
	if e.Trusted = append(e.Trusted, description); note.Kind == history.TrustedEffect {
		e.Keys = append(e.Keys, note.Name)
	} else {
		e.Others = append(e.Others, note)
	}
}

func (e *Entry) notes() []history.Note {
	notes := slices.Clone(e.Others)
	for _, key := range e.Keys {
		notes = append(notes, history.Note{Kind: history.TrustedEffect, Name: key})
	}
	return notes
}

// List is the user's trust. It serves one goroutine, as its workspace does.
type List struct {
	Store store.Store
	Disk  *workspace.Workspace
}

// PlaceOf names a folder in a way that is the same in every worktree of its repository. It keeps the path within the
// repository, since trusted effects name files from their project.
func (l List) PlaceOf(folder string) string {
	real := l.Disk.Real(folder)
	if repo := l.Disk.Repo(real); repo != nil {
		return filepath.Join(repo.Common, real[len(repo.Root):])
	}
	return folder
}

// IDOf returns the id for an entry that stems from no decision, but from a content in a folder.
func (l List) IDOf(folder, content string) string {
	sum := sha256.Sum256([]byte(l.PlaceOf(folder) + "\x00" + content))
	return hex.EncodeToString(sum[:4])
}

func (l List) isAt(entry Entry, folder, place string) bool {
	if entry.Place == "" {
		entry.Place = l.PlaceOf(entry.Project)
	}
	return entry.Project == folder || entry.Place == place
}

// Entries returns the trust that has not been withdrawn, oldest first.
func (l List) Entries(ctx context.Context) ([]Entry, error) {
	notes, err := l.Store.Notes(ctx, listKey)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, note := range notes {
		entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.ID == note.Name })
		if note.Kind != given {
			continue
		}
		var entry Entry
		if json.Unmarshal([]byte(note.Value), &entry) != nil {
			return nil, store.ErrDamaged
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// Notes returns what is trusted in a folder, or in the same folder of another worktree. A damaged list trusts nothing.
func (l List) Notes(ctx context.Context, folder string) (notes []history.Note, err error) {
	entries, err := l.Entries(ctx)
	if errors.Is(err, store.ErrDamaged) {
		return nil, nil
	} else if len(entries) == 0 {
		return nil, err
	}
	place := l.PlaceOf(folder)
	for _, entry := range entries {
		if l.isAt(entry, folder, place) {
			notes = append(notes, entry.notes()...)
		}
	}
	return notes, nil
}

// Give stores an entry, in place of any with its id, and returns it as stored.
func (l List) Give(ctx context.Context, entry Entry) (Entry, error) {
	entry.Since, entry.Place = time.Now(), l.PlaceOf(entry.Project)
	text, err := json.Marshal(entry)
	if err != nil {
		return entry, err
	}
	return entry, l.add(ctx, history.Note{Kind: given, Name: entry.ID, Value: string(text)})
}

// Withdraw ends the trust in what an entry holds, also where another entry gave it. It returns those that it removed.
func (l List) Withdraw(ctx context.Context, entry Entry) (removed []Entry, err error) {
	entries, err := l.Entries(ctx)
	if err != nil {
		return nil, err
	}
	place := entry.Place
	if place == "" {
		place = l.PlaceOf(entry.Project)
	}
	shared := func(note history.Note) bool { return slices.Contains(entry.notes(), note) }
	var notes []history.Note
	for _, other := range entries {
		if l.isAt(other, entry.Project, place) && slices.ContainsFunc(other.notes(), shared) {
			removed, notes = append(removed, other), append(notes, history.Note{Kind: withdrawn, Name: other.ID})
		}
	}
	return removed, l.add(ctx, notes...)
}

func (l List) add(ctx context.Context, notes ...history.Note) error {
	return l.Store.Update(ctx, listKey, func(run *store.Run) error {
		run.NewNotes = notes
		return nil
	})
}
