package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/wiring"
)

// gateOptions assembles the gate as it is configured for a project. It never fails: what is wrong with the
// configuration is in Fault.
func (a *app) gateOptions(project string) gate.Options {
	return a.optionsFor(a.caller(""), project)
}

// optionsFor is gateOptions for the calls of one agent, which may have a model of its own.
func (a *app) optionsFor(caller model.Caller, project string) gate.Options {
	return wiring.Connect(a.configured(project), caller)
}

// configured is gateOptions without the models.
func (a *app) configured(project string) gate.Options {
	ctx, cancel := context.WithTimeout(context.Background(), host.Deadline)
	defer cancel()
	return wiring.Configure(ctx, a.baseOptions(), a.paths(), project)
}

// baseOptions are those that no configuration changes.
func (a *app) baseOptions() gate.Options {
	return gate.Options{Store: a.store(), Home: a.home, Git: a.git, Getenv: a.getenv, Paused: a.paused(),
		Own: append(binaries(), a.paths().State())}
}

// binaries returns this program's file, and the link that it was run by.
func binaries() (paths []string) {
	if binary, err := os.Executable(); err == nil {
		paths = append(paths, binary)
	}
	if filepath.IsAbs(os.Args[0]) {
		paths = append(paths, os.Args[0])
	}
	return slices.Compact(paths)
}

// rehearse turns options into those of a gate that leaves nothing behind, and gives its real verdicts even
// in shadow mode.
func rehearse(options gate.Options, useModel bool) gate.Options {
	options.Store, options.Config.Mode = rehearsalStore{store.Unlogged{Store: store.NewMemory()}, options.Store}, ""
	if !useModel {
		options.Model, options.Opinion = nil, nil
	}
	return options
}

// rehearsalStore lives in memory and keeps no log, but knows what the real store remembers of each project.
type rehearsalStore struct {
	store.Store
	real store.Store
}

func (s rehearsalStore) Notes(ctx context.Context, key string) ([]history.Note, error) {
	notes, err := s.Store.Notes(ctx, key)
	if err != nil || !strings.HasPrefix(key, store.ProjectPrefix) {
		return notes, err
	}
	lasting, err := s.real.Notes(ctx, key)
	return append(lasting, notes...), err
}
