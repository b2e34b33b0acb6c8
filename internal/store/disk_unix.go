//go:build unix

package store

import (
	"context"
	"io/fs"
	"os"
	"syscall"
)

// openFlags keep a FIFO from blocking the caller, and a link from sending writes elsewhere.
const openFlags = syscall.O_NONBLOCK | syscall.O_NOFOLLOW

func lockFile(file *os.File, wait bool) error {
	how := syscall.LOCK_EX
	if !wait {
		how |= syscall.LOCK_NB
	}
	for {
		if err := syscall.Flock(int(file.Fd()), how); err != syscall.EINTR {
			return err
		}
	}
}

func lockFolder(ctx context.Context, path string) (unlock func(), err error) {
	folder, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return func() { folder.Close() }, lock(ctx, folder)
}

func unlinked(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink == 0 }

func removeLocked(file *os.File) error { return remove(file.Name()) }
