package store

import (
	"context"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"

	"github.com/gardefou/gardefou/internal/textfile"
)

func (j Journal) suffix() string { return [...]string{".messages", ".calls", ".notes"}[j] }

// add writes lines after the committed part of a journal, over whatever a torn append left there.
func (e *extent) add(ctx context.Context, path string, lines []byte) error {
	if len(lines) == 0 {
		return nil
	}
	file, info, err := create(ctx, path, 0)
	if err != nil {
		return err
	}
	if info.Size() > e.size {
		err = file.Truncate(e.size)
	}
	if err == nil {
		_, err = file.WriteAt(lines, e.size)
	}
	*e = extent{e.size + int64(len(lines)), crc32.Update(e.sum, crc32.IEEETable, lines)}
	return errors.Join(err, file.Close())
}

// checkJournals finds journals that were cut short, without reading them: its cost must not grow with the run.
func checkJournals(stem string, head header) error {
	for journal, committed := range head.journals {
		if committed.size == 0 {
			continue
		}
		path := stem + Journal(journal).suffix()
		info, err := os.Lstat(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err != nil || !info.Mode().IsRegular() || info.Size() < committed.size {
			return damaged(path)
		}
	}
	return nil
}

// readJournal returns the committed part of a journal.
func readJournal(ctx context.Context, stem string, journal Journal) (lines []byte, err error) {
	path := stem + journal.suffix()
	err = view(ctx, stem, func(head header, _ []byte) error {
		lines = nil
		committed := head.journals[journal]
		if committed.size == 0 {
			return nil
		}
		file, info, err := textfile.Open(path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, textfile.ErrNotRegular) {
			return damaged(path)
		} else if err != nil {
			return err
		}
		defer file.Close()
		lines, err = readPrefix(file, max(0, min(committed.size, info.Size())))
		if err == nil && extentOf(lines) != committed {
			return damaged(path)
		}
		return err
	})
	return lines, err
}
