//go:build !linux && !darwin

package workspace

import "time"

// birth is not known here, so only the run's own notes show what the agent made.
func birth(string) (time.Time, bool) { return time.Time{}, false }
