package workspace

import (
	"syscall"
	"time"
)

// birth returns when a file first appeared.
func birth(path string) (time.Time, bool) {
	var stat syscall.Stat_t
	err := syscall.Lstat(path, &stat)
	return time.Unix(stat.Birthtimespec.Unix()), err == nil
}
