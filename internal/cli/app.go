package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/workspace"
)

// app is what every command works with.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	out, errs      *term.Printer // the same streams, for anything that people read
	getenv         func(string) string

	home, git string // from the flags; home is absolute once a command runs
	started   bool   // the arguments were accepted

	database store.Store // from --database; nil means the state folder

	// A hook keeps its arguments and its event, to hand them to the reader.
	hookLine []string
	payload  []byte
}

func (a *app) findHome() (err error) {
	if a.home = cmp.Or(a.home, a.getenv("HOME"), a.getenv("USERPROFILE")); a.home == "" {
		return errors.New("the home folder is unknown: set HOME or pass --home")
	}
	a.home, err = filepath.Abs(a.home)
	return err
}

func (a *app) paths() config.Paths { return config.DefaultPaths(a.home) }

func (a *app) store() store.Store {
	if a.database != nil {
		return a.database
	}
	return store.NewFiles(a.paths().State())
}

// env is the machine as hosts and models see it, in which HOME is the pinned folder.
func (a *app) env() host.Env {
	return host.Env{Home: a.home, State: a.paths().State(), Windows: runtime.GOOS == "windows", Getenv: func(name string) string {
		if name == "HOME" {
			return a.home
		}
		return a.getenv(name)
	}}
}

// pausedFile is the file whose existence pauses the gate.
func (a *app) pausedFile() string { return filepath.Join(a.paths().State(), "paused") }

func (a *app) paused() bool {
	_, err := os.Lstat(a.pausedFile())
	return err == nil
}

// project returns the top of the repository that holds the current folder, or else that folder. A repository
// of the whole home folder, as kept for dotfiles, is not a project.
func (a *app) project() (string, error) {
	current, err := os.Getwd()
	if err != nil {
		return "", err
	}
	root := host.RepositoryRoot(current)
	holdsHome := workspace.Within(current, a.home) && workspace.Within(a.home, root)
	if !holdsHome && root != filepath.Dir(root) {
		return root, nil
	}
	return current, nil
}
