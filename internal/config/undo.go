package config

import (
	"cmp"
	"time"
)

// Undo bounds the copies that are kept for gardefou undo. Zero means the default.
type Undo struct {
	Off       bool `toml:"off"`
	MaxFileMB int  `toml:"max_file_mb"`
	MaxSaveMB int  `toml:"max_save_mb"`
	MaxMB     int  `toml:"max_mb"` // of all saves together
	KeepDays  int  `toml:"keep_days"`
}

const (
	megabyte      = 1_000_000
	mostMegabytes = 100_000_000
)

// MaxStore returns the most bytes that all saves may take.
func (u Undo) MaxStore() int64 { return megabytes(u.MaxMB, 1000) }

// MaxSave returns the most bytes in one save. Two fit in the store, since one call can make two.
func (u Undo) MaxSave() int64 { return min(megabytes(u.MaxSaveMB, 400), u.MaxStore()*2/5) }

// MaxFile returns the size of the largest file that is saved.
func (u Undo) MaxFile() int64 { return min(megabytes(u.MaxFileMB, 250), u.MaxSave()) }

// Keep returns how long saves are kept.
func (u Undo) Keep() time.Duration { return Log{KeepDays: cmp.Or(max(u.KeepDays, 0), 14)}.Keep() }

func megabytes(given, usual int) int64 {
	return int64(min(cmp.Or(max(given, 0), usual), mostMegabytes)) * megabyte
}

func (d *document) checkUndo() {
	for _, key := range [...]string{"undo.max_file_mb", "undo.max_save_mb", "undo.max_mb", "undo.keep_days"} {
		if d.field(key).Int() < 0 {
			d.rejectKey(key, "cannot be negative: remove it for the default, or write off = true to save nothing")
		}
	}
}
