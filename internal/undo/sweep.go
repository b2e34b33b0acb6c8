package undo

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/gardefou/gardefou/internal/constant"
)

// usage spares most saves a count of the store. A writer removes its file first and writes it last, so after a crash
// the next one sweeps.
type usage struct {
	Bytes int64     `json:"bytes"`
	Swept time.Time `json:"swept"`
}

func (s *Store) readUsage() (used usage) {
	text, err := os.ReadFile(s.path(usageFile))
	if err != nil || json.Unmarshal(text, &used) != nil {
		return usage{}
	}
	return used
}

func (s *Store) needsSweep(used usage) bool {
	return used.Bytes > s.Limits.MaxStore() || time.Since(used.Swept).Abs() > 24*time.Hour
}

// takeUsage begins a write.
func (s *Store) takeUsage(ctx context.Context) usage {
	used := s.readUsage()
	_ = os.Remove(s.path(usageFile)) // if it stays, the daily sweep corrects it
	if used.Swept.IsZero() {
		used, _ = s.sweep(ctx) // putUsage tries again
	}
	return used
}

// putUsage ends a write. Old saves make way only now, when the new one is safe.
func (s *Store) putUsage(ctx context.Context, used usage) {
	if s.needsSweep(used) {
		var err error
		if used, err = s.sweep(ctx); err != nil {
			return
		}
	}
	if text, err := json.Marshal(used); err == nil {
		_ = os.WriteFile(s.path(usageFile), text, 0o600) // without it, the next save sweeps
	}
}

// Tidy removes the saves that are too old or over the cap, at most once a day. Saving does so too.
func (s *Store) Tidy(ctx context.Context) {
	if _, err := os.Lstat(s.path()); err != nil || !s.needsSweep(s.readUsage()) {
		return
	}
	if unlock, err := s.lock(ctx); err == nil {
		defer unlock()
		s.putUsage(ctx, s.takeUsage(ctx))
	}
}

// sweep keeps the newest saves that fit, and removes the rest with every object that only they needed. It leaves a
// tenth of the cap free, so that it need not run again at once. If it cannot tell what a save needs, it removes nothing.
func (s *Store) sweep(ctx context.Context) (usage, error) {
	if s.KeepAll {
		return usage{}, constant.Error("the limits are not known")
	}
	labels, err := s.labels()
	if err != nil {
		return usage{}, err
	}
	used, oldest := usage{Swept: time.Now()}, time.Now().Add(-s.Limits.Keep())
	needed, chunks := map[string]bool{}, map[string]bool{}
	var dropped []label
	for i, l := range labels {
		objects, err := s.objectsOf(l, chunks)
		if errors.Is(err, errDamaged) {
			dropped = append(dropped, l)
			continue
		} else if err = errors.Join(err, ctx.Err()); err != nil {
			return usage{}, err
		}
		size := sizeOnDisk(s.path(savesFolder, string(l)))
		for object := range objects {
			if !needed[object] {
				size += sizeOnDisk(s.path(objectsFolder, object))
			}
		}
		if l.time().Before(oldest) || used.Bytes+size > s.Limits.MaxStore()/10*9 {
			dropped = append(dropped, labels[i:]...)
			break
		}
		used.Bytes += size
		for object := range objects {
			needed[object] = true
		}
	}
	return used, s.remove(dropped, needed)
}

// objectsOf returns the objects that a save needs, apart from those that the visited chunks list.
func (s *Store) objectsOf(l label, visited map[string]bool) (map[string]bool, error) {
	save, err := s.readSave(l)
	if err != nil {
		return nil, err
	}
	objects := map[string]bool{}
	for _, chunk := range save.chunks {
		objects[chunk] = true
	}
	for _, ref := range save.Refs {
		objects[ref.Bundle] = true
	}
	err = s.eachEntry(save, visited, func(e entry) {
		if e.mode.IsRegular() {
			objects[e.content], objects[e.journals[0]], objects[e.journals[1]] = true, true, true
		}
	})
	if delete(objects, ""); errors.Is(err, errDamaged) { // the rest of it can still be restored
		err = nil
	}
	return objects, err
}

func sizeOnDisk(path string) int64 {
	info, err := os.Lstat(path)
	if err != nil {
		return 0
	}
	return onDisk(info.Size())
}

// remove takes headers away before objects, so that no save is ever left without its content.
func (s *Store) remove(dropped []label, needed map[string]bool) error {
	for _, l := range dropped {
		if err := os.Remove(s.path(savesFolder, string(l))); err != nil {
			return err
		}
	}
	for _, folder := range [...]string{objectsFolder, draftsFolder} {
		names, err := readNames(s.path(folder), -1)
		for _, name := range names {
			if !needed[name] {
				err = errors.Join(err, os.RemoveAll(s.path(folder, name)))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
