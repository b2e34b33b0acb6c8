package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/history"
)

// Files keeps state and log in a folder that many processes share:
//
//	runs/NAME.state                       one run's state, and how much of each journal counts
//	runs/NAME.messages, .calls, .notes    its journals, one JSON value a line
//	projects/...                          the same for keys that start with ProjectPrefix
//	log/2006-01-02.jsonl                  the records of one day, in UTC
//
// Nothing is synced to disk, because the hook cannot afford it. What a power cut tears is found by checksum.
type Files struct{ dir string }

const (
	runsFolder     = "runs"
	projectsFolder = "projects"
	logFolder      = "log"
	stateSuffix    = ".state"
)

// NewFiles returns the store in dir. Folders are made by the first Update.
func NewFiles(dir string) *Files { return &Files{dir} }

// stem is the path of a key's files, less their suffix. A digest is a safe name on every file system.
func (f *Files) stem(key string) string {
	folder := runsFolder
	if strings.HasPrefix(key, ProjectPrefix) {
		folder = projectsFolder
	}
	digest := sha256.Sum256([]byte(key))
	return filepath.Join(f.dir, folder, hex.EncodeToString(digest[:16]))
}

// Update implements Store.
func (f *Files) Update(ctx context.Context, key string, change func(*Run) error) error {
	stem := f.stem(key)
	file, size, err := lockState(ctx, stem)
	if err != nil {
		return err
	}
	defer file.Close()

	run := new(Run)
	head, body, err := readState(file, size, stem)
	if err == nil {
		err = checkJournals(stem, head)
	}
	if err == nil {
		run.State, err = DecodeState(body, head.updatedAt())
	}
	if errors.Is(err, ErrDamaged) {
		run.Damaged, head.journals = true, [journalCount]extent{}
	} else if err != nil {
		return err
	}

	if err := change(run); err != nil {
		return err
	}
	next, err := Encode(run)
	if err != nil || !run.Damaged && next.Repeats(body) {
		return err
	}

	// All that needs room is written first, where nothing counts until the header points at it. The log goes
	// before the header, so that no decision takes effect without its record.
	if size == 0 && !run.Damaged {
		if err := beginState(ctx, file, stem); err != nil {
			return err
		}
	}
	for journal, lines := range next.Journals {
		if err := head.journals[journal].add(ctx, stem+Journal(journal).suffix(), lines); err != nil {
			return err
		}
	}
	if run.Damaged || !bytes.Equal(next.State, body) {
		if err := head.writeBody(file, next.State); err != nil {
			return err
		}
	}
	if err := f.appendLog(ctx, next.Records); err != nil {
		return err
	}
	head.updated = time.Now().UnixNano()
	return head.write(file)
}

// Messages implements Store.
func (f *Files) Messages(ctx context.Context, key string) ([]history.Message, error) {
	return DecodeLines[history.Message](readJournal(ctx, f.stem(key), MessageJournal))
}

// Calls implements Store.
func (f *Files) Calls(ctx context.Context, key string) ([]history.Call, error) {
	return DecodeLines[history.Call](readJournal(ctx, f.stem(key), CallJournal))
}

// Notes implements Store.
func (f *Files) Notes(ctx context.Context, key string) ([]history.Note, error) {
	return DecodeLines[history.Note](readJournal(ctx, f.stem(key), NoteJournal))
}

// States implements Store. It leaves out runs whose state is damaged.
func (f *Files) States(ctx context.Context) ([]State, error) {
	paths, err := f.list(runsFolder, stateSuffix)
	if err != nil {
		return nil, err
	}
	var states []State
	for _, path := range paths {
		var state State
		err := view(ctx, strings.TrimSuffix(path, stateSuffix), func(head header, body []byte) (err error) {
			state, err = DecodeState(body, head.updatedAt())
			return err
		})
		if err != nil && !errors.Is(err, ErrDamaged) {
			return nil, err
		}
		if !state.Updated.IsZero() {
			states = append(states, state)
		}
	}
	slices.SortFunc(states, latestFirst)
	return states, nil
}

// Prune implements Store. A day of the log goes only when all of it is old enough.
func (f *Files) Prune(ctx context.Context, before time.Time) error {
	states, statesErr := f.list(runsFolder, stateSuffix)
	days, daysErr := f.list(logFolder, logSuffix)
	failures := []error{statesErr, daysErr}
	for _, path := range states {
		if olderThan(path, before) {
			failures = append(failures, pruneRun(ctx, strings.TrimSuffix(path, stateSuffix), before))
		}
	}
	for _, path := range days {
		if olderThan(path, before) {
			failures = append(failures, remove(path))
		}
	}
	return errors.Join(failures...)
}

func pruneRun(ctx context.Context, stem string, before time.Time) error {
	file, size, err := lockState(ctx, stem)
	if err != nil {
		return err
	}
	defer file.Close()
	if size > 0 && !olderThan(file.Name(), before) {
		return nil // it came back to life while we waited
	}
	if _, _, err := readState(file, size, stem); err != nil && !errors.Is(err, ErrDamaged) {
		return err
	}
	for journal := range journalCount {
		if err := remove(stem + journal.suffix()); err != nil {
			return err
		}
	}
	return removeLocked(file)
}

// list returns the paths in one of the store's folders that end in suffix, sorted by name.
func (f *Files) list(folder, suffix string) ([]string, error) {
	folder = filepath.Join(f.dir, folder)
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}
