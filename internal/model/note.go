package model

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// note is the path of a file that spares later processes a request. The empty one keeps nothing.
type note string

func (c Caller) note(kind string, about ...string) note {
	if c.State == "" {
		return ""
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", about))
	return note(filepath.Join(c.State, "model", fmt.Sprintf("%s-%x", kind, digest[:8])))
}

// read returns nothing for a note that is missing or older than life.
func (n note) read(life time.Duration) string {
	if info, err := os.Stat(string(n)); err != nil || time.Since(info.ModTime()).Abs() > life {
		return ""
	}
	text, _ := os.ReadFile(string(n)) // what cannot be read is found out again
	return string(text)
}

func (n note) write(text string) {
	if n != "" && os.MkdirAll(filepath.Dir(string(n)), 0o700) == nil {
		_ = os.WriteFile(string(n), []byte(text), 0o600) // what is lost is found out again
	}
}
