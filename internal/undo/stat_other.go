//go:build !linux && !darwin

package undo

import (
	"io/fs"
	"math"
)

const openFlags = 0

func stampOf(info fs.FileInfo) stamp {
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano(), changed: info.ModTime().UnixNano()}
}

func ownedByUser(fs.FileInfo) bool { return false }

func freeSpace(string) int64 { return math.MaxInt64 }
