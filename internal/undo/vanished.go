package undo

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/catalog"
)

// Vanished returns the work in a turn's save that is gone with no account of it: files that are missing or emptied, and
// uncommitted changes that were discarded. It leaves out what a call of the run was known to destroy, what was
// committed or stashed, and what was moved. A call whose Ask is among the unapproved accounts for nothing.
func (s *Store) Vanished(ctx context.Context, id string, unapproved []string) ([]Item, error) {
	labels, err := s.labels()
	turn, ok := s.newest(labels, func(l label) bool { return l.id() == id })
	if !ok {
		return nil, err
	}
	losses, err := s.From(ctx, turn, "", time.Time{})
	if len(losses) == 0 {
		return nil, err
	}
	later, err := s.savesSince(turn.Time)
	decided := slices.DeleteFunc(later, func(save Save) bool {
		return save.Reason != ForCall || save.Run != turn.Run || slices.Contains(unapproved, save.Ask)
	})
	suspects := slices.DeleteFunc(losses[0].Files, func(d Difference) bool {
		return !mayHaveVanished(d) || slices.ContainsFunc(decided, func(save Save) bool { return save.covers(d.Path) })
	})
	if len(suspects) == 0 || err != nil {
		return nil, err
	}
	after, err := s.aftermath(ctx, turn)
	if err != nil {
		return nil, err
	}
	items := Loss{Files: slices.DeleteFunc(suspects, after.explains)}.Items()
	return slices.DeleteFunc(items, func(item Item) bool { return item.Files == 0 }), ctx.Err()
}

func mayHaveVanished(d Difference) bool {
	switch {
	case d.Folder:
		return d.Missing
	case listed(catalog.RebuildableFiles, d.Path): // an editor's swap file, say
		return false
	}
	return d.Missing || d.saved.tracked || emptied(d)
}

func emptied(d Difference) bool {
	info, err := (folders{}).lstat(d.Path)
	return err == nil && info.Size() == 0 && d.Size > 0
}

// aftermath is where work can have gone during a turn.
type aftermath struct {
	*comparer
	committed map[string]bool    // stashes included
	unheld    map[string]bool    // what git does not hold now
	newNames  map[string]bool    // of files that the turn's save does not have
	newBySize map[int64][]string // the same files
}

func (s *Store) aftermath(ctx context.Context, turn Save) (*aftermath, error) {
	v := s.newSurvey(ctx, ForTurn)
	v.unheld(turn.Project)
	v.finish()
	a := &aftermath{newComparer(ctx), map[string]bool{}, v.added, map[string]bool{}, map[int64][]string{}}
	appeared := map[string]bool{}
	for _, head := range turn.heads {
		repo := v.disk.Repo(head.Repo)
		if repo == nil || repo.Root != head.Repo {
			continue
		}
		args := []string{"log", "--all", "--no-show-signature", "-m", "--root", "--no-renames", "--name-only", "-z", "--format=",
			fmt.Sprintf("--max-age=%d", turn.Time.Unix())}
		if head.Commit != "" {
			args = append(args, "--not", head.Commit)
		}
		out, err := repo.Run(append(args, "--")...)
		if err != nil {
			return nil, err
		}
		for name := range strings.SplitSeq(out, "\x00") {
			path := filepath.Join(head.Repo, name)
			a.committed[path], appeared[path] = true, true
		}
	}
	for path := range v.added {
		appeared[path] = true
	}
	_ = s.eachEntry(turn, map[string]bool{}, func(e entry) { delete(appeared, e.path) }) // From has read them already
	for path := range appeared {
		if info, err := a.folders.lstat(path); err == nil && !info.IsDir() {
			a.newNames[info.Name()], a.newBySize[info.Size()] = true, append(a.newBySize[info.Size()], path)
		}
	}
	return a, nil
}

func (a *aftermath) explains(d Difference) bool {
	switch {
	case d.Folder:
		return false
	case a.committed[d.Path]:
		return true
	case !d.Missing && !emptied(d):
		return a.unheld[d.Path] || a.objectAt(d.Path) == d.saved.content // it was edited further, or only its mode changed
	}
	return d.Missing && a.newNames[filepath.Base(d.Path)] ||
		slices.ContainsFunc(a.newBySize[d.Size], func(path string) bool { return a.objectAt(path) == d.saved.content })
}
