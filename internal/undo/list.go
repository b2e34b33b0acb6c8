package undo

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/workspace"
)

// Loss is what one save can put back. It holds nothing of any file's content.
type Loss struct {
	Save  Save         `json:"save"`
	Files []Difference `json:"files,omitempty"` // in the order of their paths
	Refs  []Ref        `json:"refs,omitempty"`
	// Unsaved is what the save had to leave out, and is gone too.
	Unsaved []Skipped `json:"unsaved,omitempty"`
}

// Item is a line of a listing: a difference, which if it is a missing folder stands for all that it held.
type Item struct {
	Difference
	Files int `json:"files"` // links included
}

// Items returns the differences as people would name them.
func (l Loss) Items() (items []Item) {
	within := map[string]int{} // the item that a missing folder belongs to
	for _, d := range l.Files {
		at, covered := within[filepath.Dir(d.Path)]
		if !covered {
			at, items = len(items), append(items, Item{Difference: d})
		}
		if d.Folder && d.Missing {
			within[d.Path] = at
		} else if !d.Folder {
			items[at].Files++
		}
	}
	return items
}

// search goes through saves from the newest, and takes the first copy of each path that differs from the disk.
type search struct {
	*Store
	*comparer
	taken   map[string]bool
	visited map[string]bool
	losses  []Loss
	damage  error
}

func (s *Store) newSearch(ctx context.Context) *search {
	return &search{Store: s, comparer: newComparer(ctx), taken: map[string]bool{}, visited: map[string]bool{}}
}

// files returns a save's differences at or under a path, or all of them if that is empty.
func (s *search) files(save Save, under string) (found []Difference) {
	s.damage = errors.Join(s.damage, s.eachEntry(save, s.visited, func(e entry) {
		if s.taken[e.path] || under != "" && !workspace.Within(e.path, under) {
			return
		}
		if git := s.liveGitFolder(e.path); save.Reason == ForTurn && git != "" && !workspace.Within(under, git) {
			return
		}
		if d, differs := s.compare(e, save.Time); differs {
			s.taken[e.path], found = true, append(found, d)
		}
	}))
	return found
}

func (s *search) refs(save Save) (lost []Ref) {
	for _, ref := range save.Refs {
		key := ref.Repo + "\x00" + ref.local() + "\x00" + ref.Tip
		if !s.taken[key] && ref.lost(workspace.New(s.ctx, s.Disk)) {
			lost = append(lost, ref)
		}
		s.taken[key] = true
	}
	return lost
}

// note keeps a loss that has something to give, or that says why a path which was asked for has nothing.
func (s *search) note(loss Loss, under string) {
	for _, skipped := range loss.Save.Skipped {
		wanted := under == "" || workspace.Within(skipped.Path, under) || workspace.Within(under, skipped.Path)
		if key := "unsaved\x00" + skipped.Path; wanted && !skipped.Spare && !s.taken[key] && skipped.gone() {
			s.taken[key], loss.Unsaved = true, append(loss.Unsaved, skipped)
		}
	}
	if len(loss.Files)+len(loss.Refs) > 0 || under != "" && len(loss.Unsaved) > 0 {
		s.losses = append(s.losses, loss)
	}
}

func (s *search) result() ([]Loss, error) {
	if err := s.ctx.Err(); err != nil { // a file that was not read to its end would count as changed
		return nil, err
	}
	return s.losses, s.damage
}

// List returns what can be put back in the project, and what its calls destroyed elsewhere, newest first. Each path
// stands once, under the newest save that differs from the disk. If part of a save is damaged, it returns the rest
// with an error.
func (s *Store) List(ctx context.Context) ([]Loss, error) {
	return s.ListOf(ctx, func(Save) bool { return true })
}

// ListOf is List as if only the chosen saves had been made.
func (s *Store) ListOf(ctx context.Context, chosen func(Save) bool) ([]Loss, error) {
	saves, err := s.Saves()
	if err != nil {
		return nil, err
	}
	saves = slices.DeleteFunc(saves, func(save Save) bool { return !chosen(save) })
	search, project := s.newSearch(ctx), workspace.New(ctx, s.Disk).Project
	for _, save := range saves {
		if workspace.Within(save.Project, project) {
			search.note(Loss{Save: save, Files: search.files(save, ""), Refs: search.refs(save)}, "")
		} else if save.touches(project) {
			shared := search.visited // these chunks are read only in part
			search.visited = map[string]bool{}
			search.note(Loss{Save: save, Files: search.files(save, project)}, "")
			search.visited = shared
		}
	}
	return search.result()
}

func (s Save) covers(path string) bool {
	return slices.ContainsFunc(s.Roots, func(root string) bool { return workspace.Within(path, root) })
}

func (s Save) touches(path string) bool {
	return s.covers(path) || slices.ContainsFunc(s.Roots, func(root string) bool { return workspace.Within(root, path) })
}

// Under returns the newest saved copy of a real path that differs from the disk, on the terms of List. For a folder it
// goes back no further than the newest save of the whole folder that has anything to give.
func (s *Store) Under(ctx context.Context, path string) ([]Loss, error) {
	saves, err := s.Saves()
	if err != nil {
		return nil, err
	}
	search := s.newSearch(ctx)
	for _, save := range saves {
		if !save.touches(path) {
			continue
		}
		files := search.files(save, path)
		if search.note(Loss{Save: save, Files: files}, path); len(files) > 0 && save.covers(path) {
			break
		}
	}
	return search.result()
}

// From returns what one save can put back, on the terms of List. If a path is given, that is only what lies under it.
// What has not changed since a moment is left out.
func (s *Store) From(ctx context.Context, save Save, under string, since time.Time) ([]Loss, error) {
	search := s.newSearch(ctx)
	loss := Loss{Save: save, Files: slices.DeleteFunc(search.files(save, under), func(d Difference) bool { return d.Since.Before(since) })}
	if under == "" {
		loss.Refs = search.refs(save)
	}
	search.note(loss, under)
	return search.result()
}
