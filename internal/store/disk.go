package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gardefou/gardefou/internal/textfile"
)

// create opens a regular file for reading and writing. It makes the file and its folder if they are missing,
// and moves aside whatever else stands in their place.
func create(ctx context.Context, path string, flags int) (*os.File, fs.FileInfo, error) {
	if file, info, err := openRegular(path, flags); err == nil {
		return file, info, nil
	}
	if err := clearWay(ctx, path); err != nil {
		return nil, nil, err
	}
	return openRegular(path, flags)
}

func openRegular(path string, flags int) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|openFlags|flags, 0o600)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: textfile.ErrNotRegular}
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

func clearWay(ctx context.Context, path string) error {
	folder := filepath.Dir(path)
	root := filepath.Dir(folder)
	if err := os.MkdirAll(root, 0o700); err != nil {
		return err
	}
	// Without the lock, a slower process could move aside the sound file that a quicker one has just made.
	unlock, err := lockFolder(ctx, root)
	if err != nil {
		return err
	}
	defer unlock()

	if _, err := os.Lstat(folder); err == nil {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			if err := moveAside(folder); err != nil {
				return err
			}
		}
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return moveAside(path)
	}
	return os.MkdirAll(folder, 0o700)
}

func moveAside(path string) error {
	return os.Rename(path, path+".damaged-"+strconv.FormatInt(time.Now().UnixNano(), 36))
}

// lock takes an exclusive lock that lasts until the file is closed. On failure it closes the file itself.
func lock(ctx context.Context, file *os.File) error {
	if lockFile(file, false) == nil {
		return nil
	}
	// The system call cannot be interrupted, so it waits in a goroutine that outlives an impatient caller.
	locked := make(chan error)
	go func() {
		err := lockFile(file, true)
		if err != nil {
			file.Close()
			err = &fs.PathError{Op: "lock", Path: file.Name(), Err: err}
		}
		select {
		case locked <- err:
		case <-ctx.Done():
			file.Close()
		}
	}()
	select {
	case err := <-locked:
		return err
	case <-ctx.Done():
		return &fs.PathError{Op: "lock", Path: file.Name(), Err: ctx.Err()}
	}
}

// readPrefix reads up to size bytes from the start of a file.
func readPrefix(file *os.File, size int64) ([]byte, error) {
	data := make([]byte, size)
	n, err := file.ReadAt(data, 0)
	if err == io.EOF {
		err = nil
	}
	return data[:n], err
}

func olderThan(path string, before time.Time) bool {
	info, err := os.Lstat(path)
	return err == nil && info.ModTime().Before(before)
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func damaged(path string) error { return fmt.Errorf("%s: %w", path, ErrDamaged) }
