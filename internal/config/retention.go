package config

import (
	"cmp"
	"time"
)

const (
	defaultKeepDays = 30
	mostKeepDays    = 36500
)

// Keep returns how long runs and records are kept.
func (l Log) Keep() time.Duration {
	days := cmp.Or(max(l.KeepDays, 0), defaultKeepDays)
	return time.Duration(min(days, mostKeepDays)) * 24 * time.Hour
}
