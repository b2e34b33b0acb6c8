package undo

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/constant"
	"github.com/gardefou/gardefou/internal/effect"
)

// SaveTurn saves the project's work that git does not hold, with small ignored files. If the store has a save with the
// origin's id, it returns that one. When ctx ends, it keeps what it has and names the rest as skipped.
func (s *Store) SaveTurn(ctx context.Context, origin Origin) (Save, error) {
	v := s.newSurvey(ctx, ForTurn)
	save := Save{Origin: origin, Time: time.Now(), Roots: []string{v.disk.Project}}
	v.unheld(v.disk.Project)
	return s.save(ctx, save, v, nil)
}

// SaveStakes saves what a call is known to destroy, on the same terms.
func (s *Store) SaveStakes(ctx context.Context, origin Origin, stakes []effect.Stake) (Save, error) {
	v := s.newSurvey(ctx, ForCall)
	save := Save{Origin: origin, Time: time.Now()}
	var refs []effect.Stake
	for _, stake := range stakes {
		switch {
		case stake.Path != "":
			save.Roots = append(save.Roots, stake.Path)
			v.everything(stake.Path)
		case stake.Ref != "":
			refs = append(refs, stake)
		case stake.Repo != "":
			save.Roots = append(save.Roots, stake.Repo)
			v.unheld(stake.Repo)
		}
	}
	return s.save(ctx, save, v, refs)
}

func (s *Store) save(ctx context.Context, save Save, v *survey, refs []effect.Stake) (Save, error) {
	if v.finish(); len(v.entries)+len(refs) == 0 {
		return v.describe(save), nil
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return Save{}, err
	}
	defer unlock()
	labels, err := s.labels()
	if err != nil {
		return Save{}, err
	}
	if made, ok := s.newest(labels, func(l label) bool { return l.id() == save.ID }); ok {
		return made, nil
	}
	w, used := s.newWriter(), s.takeUsage(ctx)
	save.Refs = w.putRefs(ctx, v, refs)
	if save, err = w.commit(ctx, save, v); err != nil {
		used = usage{} // so that what was copied in vain goes at once
	}
	used.Bytes += w.added
	s.putUsage(ctx, used)
	return save, err
}

// describe fills in what a survey knows of a save.
func (v *survey) describe(save Save) Save {
	slices.SortStableFunc(v.skipped, func(a, b Skipped) int { return cmp.Compare(bit(a.Spare), bit(b.Spare)) })
	save.Reason, save.Project, save.heads = v.reason, v.disk.Project, v.heads
	save.Skipped = v.skipped[:min(len(v.skipped), maxSkipped)]
	save.MoreSkipped = len(v.skipped) - len(save.Skipped)
	return save
}

// commit copies a survey's files and writes the save. The smallest go first, so that a cap costs the fewest.
func (w *writer) commit(ctx context.Context, save Save, v *survey) (Save, error) {
	slices.SortStableFunc(v.entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(bit(a.spare), bit(b.spare)), cmp.Compare(a.size, b.size))
	})
	c := copier{writer: w, known: w.knownFiles(v.disk.Project), room: w.Limits.MaxSave(), free: freeSpace(w.path()) / 2}
	kept := v.entries[:0]
	for _, e := range v.entries {
		if e.spare && v.reason == ForTurn {
			c.room = min(c.room, maxSpareBytes)
		}
		if e.mode.IsRegular() {
			if err := c.copy(ctx, &e); errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				v.skip(e.path, cause(err), e.spare)
				continue
			}
		}
		kept = append(kept, e)
		save.Files, save.Bytes = save.Files+int(bit(!e.mode.IsDir())), save.Bytes+e.size
	}
	if save = v.describe(save); len(kept)+len(save.Refs) == 0 {
		return save, nil
	}
	if err := w.putSave(&save, kept); err != nil {
		return Save{}, err
	}
	return save, nil
}

// copier keeps one save within its caps.
type copier struct {
	*writer
	known knownFiles
	room  int64 // what the save may still hold
	free  int64 // what it may add to the disk
}

// copy stores a file's content, with its journals if it is a database, and notes their objects in the entry.
func (c *copier) copy(ctx context.Context, e *entry) error {
	known, unchanged := c.known.find(*e)
	switch {
	case e.size > c.Limits.MaxFile():
		return constant.Error(tooLarge)
	case onDisk(e.size) > c.room:
		return constant.Error(saveIsFull)
	case unchanged:
		e.content, e.database, e.mode = known.content, known.database, known.mode
	case c.added+e.size > c.free:
		return constant.Error(diskIsFull)
	case ctx.Err() != nil:
		return constant.Error(outOfTime)
	default:
		copied, err := c.putFile(ctx, e.path, c.Limits.MaxFile())
		if err != nil {
			return err
		}
		e.content, e.database, e.mode, e.stamp = copied.content, copied.database, copied.mode, copied.stamp
	}
	if c.room -= onDisk(e.size); !e.database {
		return nil
	}
	for i, suffix := range journalSuffixes {
		journal, err := c.putFile(ctx, e.path+suffix, min(c.Limits.MaxFile(), c.room))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if c.room -= onDisk(journal.size); journal.size > 0 {
			e.journals[i] = journal.content
		}
	}
	return nil
}

// knownFiles holds the content of files that recent saves copied, by a hash of their path and stamp, which takes a
// third of the memory that those would.
type knownFiles struct {
	seed  maphash.Seed
	files map[uint64]knownFile
}

type knownFile struct {
	content  string
	mode     fs.FileMode
	database bool
}

func (k knownFiles) key(e entry) uint64 {
	return maphash.String(k.seed, e.path) ^ maphash.Comparable(k.seed, e.stamp)
}

func (k knownFiles) find(e entry) (knownFile, bool) {
	file, ok := k.files[k.key(e)]
	return file, ok
}

// knownFiles reads the project's latest save of a turn, and its latest for a call.
func (s *Store) knownFiles(project string) knownFiles {
	known, visited := knownFiles{maphash.MakeSeed(), map[uint64]knownFile{}}, map[string]bool{}
	labels, _ := s.labels() // what is not known is read again
	for _, reason := range [...]Reason{ForTurn, ForCall} {
		tag := projectTag(project) + "-" + string(reason)
		save, _ := s.newest(labels, func(l label) bool { return l.has(tag) })
		_ = s.eachEntry(save, visited, func(e entry) {
			if e.mode.IsRegular() && e.settledBy(save.Time) {
				known.files[known.key(e)] = knownFile{strings.Clone(e.content), e.mode, e.database}
			}
		})
	}
	return known
}
