// Package textfile reads the files that people and agents leave on disk, without trusting what they are.
package textfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gardefou/gardefou/internal/constant"
)

// Errors that Open and Read wrap in an fs.PathError.
const (
	ErrNotRegular = constant.Error("not a regular file")
	ErrTooLarge   = constant.Error("too large")
)

// Open opens a regular file for reading. It never blocks on a FIFO or a device.
func Open(path string) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// Read returns a regular file of at most limit bytes as UTF-8, following its byte order mark if it has one.
func Read(path string, limit int64) ([]byte, error) {
	file, info, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, limit)}
	}
	return io.ReadAll(Decode(io.LimitReader(file, limit)))
}

// Decode turns a stream of text into UTF-8, following its byte order mark if it has one.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
