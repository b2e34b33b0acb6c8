package model

import (
	"os"
	"path/filepath"
	"strings"
)

// process is a running program. The zero value is one that could not be looked at.
type process struct {
	program   string   // the path of its file
	arguments []string // starting with its name
	parent    int
}

// launcher returns the named client if it started this process, directly or through a shell. Unlike the
// environment, that is nothing that a repository can set.
func launcher(name string) process {
	id := os.Getppid()
	for range 2 {
		p := inspect(id)
		if len(p.arguments) > 0 && strings.HasPrefix(filepath.Base(p.arguments[0]), name) {
			return p
		}
		id = p.parent
	}
	return process{}
}
