package host

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/gardefou/gardefou/internal/textfile"
)

// MaxLine bounds a line of a transcript, in bytes.
const MaxLine = 16 << 20

// Lines reads a transcript a line at a time, in bounded memory.
type Lines struct {
	reader *bufio.Reader
	long   []byte
	// Offset is the number of bytes in the whole lines returned so far.
	Offset int64
}

// NewLines reads from r through a buffer of the given size. Lines may be longer than the buffer.
func NewLines(r io.Reader, buffer int) *Lines {
	return &Lines{reader: bufio.NewReaderSize(r, buffer)}
}

// Next returns the next line, which is valid until the next call. Of a line over MaxLine it returns the
// start, with ErrDamaged. At the end it returns io.EOF, with the last line if no line break ends it yet.
func (l *Lines) Next() ([]byte, error) {
	line, err := l.reader.ReadSlice('\n')
	length := len(line)
	if errors.Is(err, bufio.ErrBufferFull) {
		l.long = append(l.long[:0], line...)
		for errors.Is(err, bufio.ErrBufferFull) {
			line, err = l.reader.ReadSlice('\n')
			if length += len(line); length <= MaxLine {
				l.long = append(l.long, line...)
			}
		}
		line = l.long
	}
	if err != nil {
		return line, err
	}
	l.Offset += int64(length)
	if length > MaxLine {
		return line, ErrDamaged
	}
	return line, nil
}

// Tail is how much of the end of a transcript is searched for its latest message, in bytes.
const Tail = 256 << 10

// LastLines yields the lines in the last size bytes of a file, newest first. The oldest may lack its start. A
// file that cannot be read has none, so this is only for facts that a caller can do without.
func LastLines(path string, size int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		file, info, err := textfile.Open(path)
		if err != nil {
			return
		}
		defer file.Close()
		tail := make([]byte, min(size, info.Size()))
		n, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
		for tail = tail[:n]; len(tail) > 0; {
			start := bytes.LastIndexByte(tail[:len(tail)-1], '\n') + 1
			if !yield(tail[start:]) {
				return
			}
			tail = tail[:start]
		}
	}
}
