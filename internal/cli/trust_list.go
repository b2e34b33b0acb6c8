package cli

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
)

// The trust list is one journal for all projects. A note's name is the id of a decision.
const (
	trustListKey                    = store.ProjectPrefix + "trust list"
	trustGiven     history.NoteKind = "trust-given" // its value is a trustEntry
	trustWithdrawn history.NoteKind = "trust-withdrawn"
)

// trustEntry is what the user made routine by trusting one decision.
type trustEntry struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Since   time.Time `json:"since"`
	Trusted []string  `json:"trusted"` // in words
	Keys    []string  `json:"keys"`    // as effect.Effect.Key gives them
}

// trustList is a store whose notes on a project include what the user trusts there at present.
type trustList struct{ store.Store }

// entries returns the trust that has not been withdrawn, oldest first.
func (l trustList) entries(ctx context.Context) ([]trustEntry, error) {
	notes, err := l.Store.Notes(ctx, trustListKey)
	if err != nil {
		return nil, err
	}
	var entries []trustEntry
	for _, note := range notes {
		entries = slices.DeleteFunc(entries, func(e trustEntry) bool { return e.ID == note.Name })
		if note.Kind != trustGiven {
			continue
		}
		var entry trustEntry
		if json.Unmarshal([]byte(note.Value), &entry) != nil {
			return nil, store.ErrDamaged
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (l trustList) give(ctx context.Context, entry trustEntry) error {
	text, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	return l.add(ctx, history.Note{Kind: trustGiven, Name: entry.ID, Value: string(text)})
}

// withdraw ends the trust in an entry's effects, also where another decision gave it. It returns what it removed.
func (l trustList) withdraw(ctx context.Context, entry trustEntry) ([]trustEntry, error) {
	entries, err := l.entries(ctx)
	if err != nil {
		return nil, err
	}
	var removed []trustEntry
	var notes []history.Note
	for _, other := range entries {
		if other.Project == entry.Project && slices.ContainsFunc(other.Keys, func(key string) bool { return slices.Contains(entry.Keys, key) }) {
			removed, notes = append(removed, other), append(notes, history.Note{Kind: trustWithdrawn, Name: other.ID})
		}
	}
	return removed, l.add(ctx, notes...)
}

func (l trustList) add(ctx context.Context, notes ...history.Note) error {
	return l.Update(ctx, trustListKey, func(run *store.Run) error {
		run.NewNotes = notes
		return nil
	})
}

// Notes implements store.Store. A damaged list trusts nothing.
func (l trustList) Notes(ctx context.Context, key string) ([]history.Note, error) {
	notes, err := l.Store.Notes(ctx, key)
	project, ofProject := strings.CutPrefix(key, store.ProjectPrefix)
	if err != nil || !ofProject {
		return notes, err
	}
	entries, err := l.entries(ctx)
	if err != nil && !errors.Is(err, store.ErrDamaged) {
		return nil, err
	}
	for _, entry := range entries {
		if entry.Project != project {
			continue
		}
		for _, effect := range entry.Keys {
			notes = append(slices.Clip(notes), history.Note{Kind: history.TrustedEffect, Name: effect})
		}
	}
	return notes, nil
}
