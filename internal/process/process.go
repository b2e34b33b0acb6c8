// Package process looks at the program that started this one.
package process

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Visible says that other processes can be looked at on this system.
const Visible = runtime.GOOS == "linux" || runtime.GOOS == "darwin"

// Process is a running program. The zero value is one that could not be looked at.
type Process struct {
	Program   string   // the path of its file
	Arguments []string // starting with its name
	parent    int
}

// Launcher returns the named client if it started this process, directly or through a shell. Unlike the
// environment, that is nothing that a repository can set.
func Launcher(name string) Process {
	id := os.Getppid()
	for range 2 {
		p := inspect(id)
		if len(p.Arguments) > 0 && strings.HasPrefix(filepath.Base(p.Arguments[0]), name) {
			return p
		}
		id = p.parent
	}
	return Process{}
}
