package undo

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/constant"
)

// format is the version of headers and of the entries that they list.
const format = 1

const errNewer = constant.Error("written by a newer gardefou: upgrade this one")

// header is a save as it is stored. Its paths are quoted, since JSON cannot hold every name.
type header struct {
	Format int `json:"v"`
	Save
	Chunks []string `json:"chunks"`
	Heads  []head   `json:"heads,omitempty"`
}

// head is the commit that a repository had checked out. It is empty before the first.
type head struct {
	Repo   string `json:"repo"`
	Commit string `json:"commit"`
}

func (h header) withPaths(convert func(string) string) header {
	h.Project, h.Roots, h.Refs = convert(h.Project), slices.Clone(h.Roots), slices.Clone(h.Refs)
	h.Skipped, h.Heads = slices.Clone(h.Skipped), slices.Clone(h.Heads)
	for i := range h.Roots {
		h.Roots[i] = convert(h.Roots[i])
	}
	for i := range h.Refs {
		h.Refs[i].Repo, h.Refs[i].Name = convert(h.Refs[i].Repo), convert(h.Refs[i].Name)
	}
	for i := range h.Skipped {
		h.Skipped[i].Path = convert(h.Skipped[i].Path)
	}
	for i := range h.Heads {
		h.Heads[i].Repo = convert(h.Heads[i].Repo)
	}
	return h
}

func unquote(quoted string) string {
	text, _ := strconv.Unquote(quoted) // a path that is empty matches nothing
	return text
}

// label is the name of a header's file: the time, the project, the reason and the id. Labels sort by time, and most
// headers need not be opened.
type label string

func labelOf(save Save) label {
	return label(fmt.Sprintf("%016x-%s-%s-%s", save.Time.UnixNano(), projectTag(save.Project), save.Reason, save.ID))
}

func projectTag(project string) string { return nameOf([]byte(project))[:12] }

func (l label) time() time.Time {
	hex, _, _ := strings.Cut(string(l), "-")
	nanoseconds, _ := strconv.ParseInt(hex, 16, 64)
	return time.Unix(0, nanoseconds)
}

func (l label) has(part string) bool { return strings.Contains(string(l)+"-", "-"+part+"-") }

func (l label) id() string { return string(l[strings.LastIndexByte(string(l), '-')+1:]) }

// labels returns every save's, newest first.
func (s *Store) labels() ([]label, error) {
	names, err := readNames(s.path(savesFolder), -1)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	labels := make([]label, len(names))
	for i, name := range names {
		labels[len(names)-1-i] = label(name)
	}
	return labels, err
}

func (s *Store) readSave(l label) (Save, error) {
	text, err := os.ReadFile(s.path(savesFolder, string(l)))
	if err != nil {
		return Save{}, err
	}
	var h header
	switch err := json.Unmarshal(text, &h); {
	case h.Format > format:
		return Save{}, fmt.Errorf("%s was %w", s.path(savesFolder, string(l)), errNewer)
	case err != nil || h.Format != format:
		return Save{}, errDamaged
	}
	h = h.withPaths(unquote)
	h.chunks, h.heads = h.Chunks, h.Heads
	return h.Save, nil
}

// Saves returns the saves of every project, newest first, without those that are damaged.
func (s *Store) Saves() ([]Save, error) { return s.savesSince(time.Time{}) }

func (s *Store) savesSince(moment time.Time) (saves []Save, err error) {
	labels, err := s.labels()
	for _, l := range labels {
		if l.time().Before(moment) {
			break
		}
		save, err := s.readSave(l)
		if err == nil {
			saves = append(saves, save)
		} else if !errors.Is(err, errDamaged) && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return saves, err
}

// newest returns the newest sound save whose label matches.
func (s *Store) newest(labels []label, matches func(label) bool) (Save, bool) {
	for _, l := range labels {
		if !matches(l) {
			continue
		}
		if save, err := s.readSave(l); err == nil {
			return save, true
		}
	}
	return Save{}, false
}

// chunkEntries is how many entries a chunk holds on average. A chunk ends after a path with a certain checksum, so
// a save that differs from the last by a file shares all its chunks but one.
const chunkEntries = 48

// putSave stores the list of entries, and then the header that makes them a save.
func (w *writer) putSave(save *Save, entries []entry) error {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	var chunk []byte
	for i, e := range entries {
		chunk = e.appendTo(chunk)
		if i+1 < len(entries) && crc32.ChecksumIEEE([]byte(e.path))%chunkEntries != 0 {
			continue
		}
		object, err := w.putBytes(chunk)
		if err != nil {
			return err
		}
		save.chunks, chunk = append(save.chunks, object), chunk[:0]
	}
	text, err := json.Marshal(header{format, *save, save.chunks, save.heads}.withPaths(strconv.Quote))
	if err != nil {
		return err
	}
	return w.publish(w.path(savesFolder, string(labelOf(*save))), text)
}

// eachEntry visits a save's entries in the order of their paths. It leaves out the chunks in visited, adds the
// others to it, and goes on after one that is damaged.
func (s *Store) eachEntry(save Save, visited map[string]bool, visit func(entry)) (failure error) {
	for _, chunk := range save.chunks {
		if visited[chunk] {
			continue
		}
		visited[chunk] = true
		entries, err := s.readChunk(chunk)
		if err != nil && (failure == nil || errors.Is(failure, errDamaged)) {
			failure = fmt.Errorf("part of save %s cannot be read: %w", save.ID, err)
		}
		for _, e := range entries {
			visit(e)
		}
	}
	return failure
}
