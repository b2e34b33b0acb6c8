package store

import (
	"bytes"
	"context"
	"io"
	"iter"
	"slices"
)

// tailBlock is how much of a log file is read at a time, from its end.
const tailBlock = 64 << 10

// Latest implements Store.
func (f *Files) Latest(ctx context.Context) iter.Seq2[Logged, error] {
	return func(yield func(Logged, error) bool) {
		days, err := f.logDays()
		if err != nil {
			yield(Logged{}, err)
			return
		}
		for _, day := range slices.Backward(days) {
			if !day.open(yield, func(file io.ReaderAt, size int64) bool { return day.readBackward(ctx, file, size, yield) }) {
				return
			}
		}
	}
}

// readBackward yields the day's records, last first, and reports whether to go on to the day before.
func (d *logDay) readBackward(ctx context.Context, file io.ReaderAt, size int64, yield func(Logged, error) bool) bool {
	var unread []byte // the file from start up to the lines already yielded
	for start := size; start > 0 || len(unread) > 0; {
		if err := ctx.Err(); err != nil {
			return d.fail(yield, err)
		}
		lineStart := bytes.LastIndexByte(unread[:max(len(unread)-1, 0)], '\n') + 1
		if lineStart == 0 && start > 0 {
			block := make([]byte, min(start, int64(max(tailBlock, len(unread))))) // doubling keeps a long line linear
			start -= int64(len(block))
			if _, err := file.ReadAt(block, start); err != nil {
				return d.fail(yield, err)
			}
			unread = append(block, unread...)
			continue
		}
		line := unread[lineStart:]
		unread, d.offset = unread[:lineStart], start+int64(lineStart)
		if d.latest && !bytes.HasSuffix(line, []byte{'\n'}) {
			continue // it may still be being written
		}
		if !d.readLineBackward(line, yield) {
			return false
		}
	}
	return true
}

func (d *logDay) readLineBackward(line []byte, yield func(Logged, error) bool) bool {
	var records []Logged
	var failures []error
	d.readLine(line, func(record Logged, err error) bool {
		records, failures = append(records, record), append(failures, err)
		return true
	})
	for i, record := range slices.Backward(records) {
		if !yield(record, failures[i]) {
			return false
		}
	}
	return true
}
