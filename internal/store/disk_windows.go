package store

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

const openFlags = 0

// lockFile locks a byte far past the end, because Windows keeps readers out of a locked range.
func lockFile(file *os.File, wait bool) error {
	how := uint32(windows.LOCKFILE_EXCLUSIVE_LOCK)
	if !wait {
		how |= windows.LOCKFILE_FAIL_IMMEDIATELY
	}
	return windows.LockFileEx(windows.Handle(file.Fd()), how, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
}

// lockFolder does nothing: Windows cannot lock a folder, and does not rename a file that is open.
func lockFolder(context.Context, string) (unlock func(), err error) {
	return func() {}, nil
}

// unlinked is false, since Windows does not remove a file that is open.
func unlinked(fs.FileInfo) bool { return false }

// removeLocked empties the file first, so that a process that is waiting for it finds a new run.
func removeLocked(file *os.File) error {
	if err := errors.Join(file.Truncate(0), file.Close()); err != nil {
		return err
	}
	if err := remove(file.Name()); !errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return err
	}
	return nil
}
