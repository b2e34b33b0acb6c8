package undo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/workspace"
)

// Outcome is what a restore did.
type Outcome struct {
	Restored []Difference `json:"restored"`
	Refs     []string     `json:"refs,omitempty"` // a sentence for each
	// Overwritten is the id of the save of what was in the way, if anything was.
	Overwritten string `json:"overwritten,omitempty"`
}

// Restore puts back what was found to differ. It first saves what is in the way, and leaves alone whatever it could
// not save. It writes through no link. The error has a line for each path that it could not restore.
func (s *Store) Restore(ctx context.Context, losses []Loss) (outcome Outcome, err error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return outcome, err
	}
	defer unlock()
	files, refs := flatten(losses)
	r := restorer{writer: s.newWriter(), ctx: ctx, modes: map[string]fs.FileMode{}}
	failures := []error{r.saveOverwritten(files, &outcome)}
	for _, d := range files {
		if err := r.put(d.saved); err != nil {
			failures = append(failures, fmt.Errorf("%s: %s", d.Path, cause(err)))
		} else {
			outcome.Restored = append(outcome.Restored, d)
		}
	}
	failures = append(failures, r.closeFolders())
	for _, ref := range slices.Backward(refs) { // so that the newest stash ends on top
		if done, err := s.restoreRef(ctx, ref); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", ref.Name, err))
		} else {
			outcome.Refs = append(outcome.Refs, done)
		}
	}
	for _, loss := range losses {
		for _, skipped := range loss.Unsaved {
			if skipped.gone() { // an older save may have had it
				failures = append(failures, fmt.Errorf("%s was not saved: %s", skipped.Path, skipped.Why))
			}
		}
	}
	return outcome, errors.Join(failures...)
}

// flatten returns each path once, and a folder before what it holds.
func flatten(losses []Loss) (files []Difference, refs []Ref) {
	for _, loss := range losses {
		files, refs = append(files, loss.Files...), append(refs, loss.Refs...)
	}
	slices.SortStableFunc(files, func(a, b Difference) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b Difference) bool { return a.Path == b.Path }), refs
}

type restorer struct {
	*writer
	ctx     context.Context
	saved   map[string]bool        // the paths whose present content is in the store
	skipped []Skipped              // what of the present content is not
	modes   map[string]fs.FileMode // to be given to folders once they are filled
}

func (r *restorer) saveOverwritten(files []Difference, outcome *Outcome) error {
	v := r.newSurvey(r.ctx, ForUndone)
	save := Save{Origin: Origin{ID: nameOf([]byte(rand.Text()))[:12]}, Time: time.Now()}
	for _, d := range files {
		info, err := v.folders.lstat(d.Path)
		switch {
		case err == nil && info.IsDir() && d.Folder: // only its mode changes
			v.add(entry{path: d.Path, mode: info.Mode() & keptMode})
		case err == nil:
			v.everything(d.Path)
			save.Roots = append(save.Roots, d.Path)
		}
		if d.saved.database { // a journal that has outlived its database is saved as a plain file
			for _, suffix := range journalSuffixes {
				v.everything(d.Path + suffix)
			}
		}
	}
	if len(v.entries) == 0 {
		r.skipped = v.skipped
		return nil
	}
	save.Roots = enclosing(save.Roots, v.entries)
	_ = os.Remove(r.path(usageFile)) // the next save sweeps; now, that could take away what is being restored
	save, err := r.commit(r.ctx, save, v)
	if err != nil {
		return fmt.Errorf("what is in the way could not be saved: %w", err)
	}
	if r.saved, r.skipped = v.added, v.skipped; len(save.chunks) > 0 {
		outcome.Overwritten = save.ID
	}
	return nil
}

// enclosing adds to roots the entries that lie under none of them.
func enclosing(roots []string, entries []entry) []string {
	covered := map[string]bool{}
	for _, root := range roots {
		covered[root] = true
	}
	for _, e := range entries { // a folder comes before what it holds
		if !covered[e.path] && !covered[filepath.Dir(e.path)] {
			roots = append(roots, e.path)
		} else {
			covered[e.path] = true
		}
	}
	return roots
}

// mayReplace says why what is at a path must stay.
func (r *restorer) mayReplace(path string, info fs.FileInfo) error {
	for _, skipped := range r.skipped {
		if workspace.Within(skipped.Path, path) {
			return fmt.Errorf("%s is in the way and could not be saved (%s): move it aside", skipped.Path, skipped.Why)
		}
	}
	if !r.saved[path] && (info.IsDir() || info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink) {
		return errors.New("what is in the way could not be saved: move it aside")
	}
	return nil
}

func (r *restorer) put(e entry) error {
	parent, err := r.openFolder(filepath.Dir(e.path))
	if err != nil {
		return err
	}
	defer parent.Close()
	name := filepath.Base(e.path)
	present, _ := parent.Lstat(name) // nil if there is nothing, or if writing is about to fail too
	if present != nil && (!present.IsDir() || !e.mode.IsDir()) {
		if err := r.mayReplace(e.path, present); err != nil {
			return err
		}
	}
	if e.mode.IsDir() {
		return r.putFolder(parent, e, present)
	}
	drafts := map[string]string{} // by the name that each is to have
	defer func() {
		for _, draft := range drafts {
			_ = parent.Remove(draft) // it is gone unless something failed
		}
	}()
	if err := r.draftAll(parent, e, drafts); err != nil {
		return err
	}
	if err := r.clearWay(parent, e, present); err != nil {
		return err
	}
	for name, draft := range drafts { // a rename replaces a link, and leaves a file's other names as they are
		if err := parent.Rename(draft, name); err != nil {
			return err
		}
	}
	return nil
}

func (r *restorer) putFolder(parent *os.Root, e entry, present fs.FileInfo) error {
	name := filepath.Base(e.path)
	if present != nil && !present.IsDir() {
		if err := parent.Remove(name); err != nil {
			return err
		}
	}
	if err := parent.Mkdir(name, 0o700); err != nil && (present == nil || !present.IsDir()) {
		return err
	}
	r.modes[e.path] = e.mode
	return parent.Chmod(name, 0o700)
}

// draftAll writes a link, or a file with its journals, under other names.
func (r *restorer) draftAll(parent *os.Root, e entry, drafts map[string]string) error {
	name := filepath.Base(e.path)
	draftFor := func(name string) string {
		drafts[name] = ".gardefou-" + rand.Text()
		return drafts[name]
	}
	if !e.mode.IsRegular() {
		return parent.Symlink(e.content, draftFor(name))
	}
	err := r.draft(parent, draftFor(name), e.content, e)
	for i, journal := range e.journals {
		if journal != "" && err == nil {
			err = r.draft(parent, draftFor(name+journalSuffixes[i]), journal, e)
		}
	}
	return err
}

// draft keeps the old time of change, by which the gate knows that a file is not the agent's.
func (r *restorer) draft(parent *os.Root, name, object string, e entry) error {
	file, err := parent.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := r.copyObject(r.ctx, file, object, r.buffer); err != nil {
		file.Close()
		return err
	}
	return errors.Join(file.Chmod(e.mode), file.Close(), parent.Chtimes(name, time.Time{}, time.Unix(0, e.modified)))
}

// clearWay removes what a rename would not replace: a folder, and a database's journals.
func (r *restorer) clearWay(parent *os.Root, e entry, present fs.FileInfo) error {
	name := filepath.Base(e.path)
	if e.database {
		stale := []string{name + walIndexSuffix}
		for _, suffix := range journalSuffixes {
			if info, err := parent.Lstat(name + suffix); err == nil && databaseOf(e.path+suffix) != e.path {
				if err := r.mayReplace(e.path+suffix, info); err != nil {
					return err
				}
			}
			stale = append(stale, name+suffix)
		}
		for _, name := range stale {
			if err := parent.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	if present != nil && present.IsDir() {
		return removeTree(e.path)
	}
	return nil
}
