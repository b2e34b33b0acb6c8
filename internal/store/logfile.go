package store

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/textfile"
)

const (
	logSuffix = ".jsonl"
	// recordStart opens every record and can occur nowhere else, since quotes within strings are escaped.
	recordStart = `{"v":`
)

// appendLog adds lines to today's file. One appending write is atomic, so runs never wait for each other.
func (f *Files) appendLog(ctx context.Context, lines []byte) error {
	if len(lines) == 0 {
		return nil
	}
	day := time.Now().UTC().Format(time.DateOnly)
	file, info, err := create(ctx, filepath.Join(f.dir, logFolder, day+logSuffix), os.O_APPEND)
	if err != nil {
		return err
	}
	var last [1]byte
	if n, _ := file.ReadAt(last[:], info.Size()-1); n == 1 && last[0] != '\n' {
		lines = append([]byte{'\n'}, lines...) // end a torn line
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Close())
}

// Records implements Store. A position is a day and an offset in its file.
func (f *Files) Records(ctx context.Context, from Position) iter.Seq2[Logged, error] {
	return func(yield func(Logged, error) bool) {
		fromDay, number, _ := strings.Cut(string(from), "+")
		fromOffset, err := strconv.ParseUint(number, 10, 63)
		if from != "" && err != nil {
			yield(Logged{Next: from}, BadPosition(from))
			return
		}
		days, err := f.logDays()
		if err != nil {
			yield(Logged{Next: from}, err)
			return
		}
		for _, day := range days {
			if day.name == fromDay {
				day.offset = int64(fromOffset)
			}
			read := func(file io.ReaderAt, size int64) bool { return day.read(ctx, file, size, yield) }
			if day.name >= fromDay && !day.open(yield, read) {
				return
			}
		}
	}
}

// logDays returns the files of the log, oldest first.
func (f *Files) logDays() (days []logDay, err error) {
	paths, err := f.list(logFolder, logSuffix)
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), logSuffix)
		if _, err := time.Parse(time.DateOnly, name); err == nil {
			days = append(days, logDay{path: path, name: name})
		}
	}
	if len(days) > 0 {
		days[len(days)-1].latest = true
	}
	return days, err
}

// logDay is a reader's place in one file of the log.
type logDay struct {
	path, name string
	latest     bool
	offset     int64
}

func (d *logDay) position() Position { return Position(d.name + "+" + strconv.FormatInt(d.offset, 10)) }

// fail yields an error, and reports whether to go on to another day.
func (d *logDay) fail(yield func(Logged, error) bool, err error) bool {
	return yield(Logged{Next: d.position()}, err) && errors.Is(err, ErrDamaged)
}

// open gives the day's file to read. Both report whether to go on to another day.
func (d *logDay) open(yield func(Logged, error) bool, read func(file io.ReaderAt, size int64) bool) bool {
	file, info, err := textfile.Open(d.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return true
	case errors.Is(err, textfile.ErrNotRegular):
		return d.fail(yield, damaged(d.path))
	case err != nil:
		return d.fail(yield, err)
	}
	defer file.Close()
	return read(file, info.Size())
}

// read yields the day's records from the offset on, and reports whether to go on to the next day.
func (d *logDay) read(ctx context.Context, file io.ReaderAt, size int64, yield func(Logged, error) bool) bool {
	if d.offset > size {
		d.offset = 0 // the file was cut or replaced under a follower
	}
	lines := bufio.NewReaderSize(io.NewSectionReader(file, d.offset, size-d.offset), 64<<10)
	for ctx.Err() == nil {
		line, err := lines.ReadBytes('\n')
		if err != nil && err != io.EOF {
			return d.fail(yield, err)
		}
		if err == io.EOF && (d.latest || len(line) == 0) {
			return true // an unfinished line in the latest file may still be being written
		}
		if !d.readLine(line, yield) {
			return false
		}
	}
	return d.fail(yield, ctx.Err())
}

// readLine yields the records of one line. It has several only if a writer died just as another was appending.
func (d *logDay) readLine(line []byte, yield func(Logged, error) bool) bool {
	for len(line) > 0 {
		piece := line
		if next := bytes.Index(line[1:], []byte(recordStart)); next >= 0 {
			piece = line[:1+next]
		}
		start := d.offset
		line, d.offset = line[len(piece):], start+int64(len(piece))
		if len(bytes.TrimSpace(piece)) == 0 {
			continue
		}
		record, err := DecodeRecord(piece)
		if err != nil {
			err = fmt.Errorf("%s, byte %d: %w", d.path, start, err)
		}
		if !yield(Logged{record, d.position()}, err) {
			return false
		}
	}
	return true
}
