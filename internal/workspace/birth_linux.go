package workspace

import (
	"time"

	"golang.org/x/sys/unix"
)

// birth returns when a file first appeared: the earlier of its creation and its last change, since a copy
// or an unpacked archive keeps the latter.
func birth(path string) (time.Time, bool) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_MTIME, &stat)
	if err != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return time.Time{}, false
	}
	born, changed := time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)), time.Unix(stat.Mtime.Sec, int64(stat.Mtime.Nsec))
	if changed.Before(born) {
		born = changed
	}
	return born, true
}
