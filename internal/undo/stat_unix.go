//go:build linux || darwin

package undo

import (
	"io/fs"
	"math"
	"syscall"
)

const openFlags = syscall.O_NONBLOCK | syscall.O_NOFOLLOW

func stampOf(info fs.FileInfo) stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano(), changed: changeTime(stat), inode: int64(stat.Ino)}
}

// ownedByUser reports whether a restored copy would have the same owner.
func ownedByUser(info fs.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == syscall.Geteuid()
}

// freeSpace returns the bytes that the user may still write to a folder's disk.
func freeSpace(folder string) int64 {
	var stat syscall.Statfs_t
	if syscall.Statfs(folder, &stat) != nil || stat.Blocks == 0 {
		return math.MaxInt64
	}
	return int64(stat.Bavail) * int64(stat.Bsize)
}
