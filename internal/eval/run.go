package eval

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/store"
)

// Options say which gate is measured. The zero value is the default gate, with no model.
type Options struct {
	Config config.Config
	// Model judges each case's pending action. The calls before it are played without one.
	Model    model.Model
	Profiles []*action.Profile // nil means Claude Code's alone
	Git      string

	Jobs   int    // how many cases are played at once; zero means one
	Played func() // called after each case, from any goroutine; may be nil
}

// Result is what the gate said about a case's pending action.
type Result struct {
	Case   Case
	Record store.Record
}

// Stopped reports whether the action was denied or asked about.
func (r Result) Stopped() bool { return r.Record.Verdict != action.Allow.String() }

// Wrong reports a miss or a false stop.
func (r Result) Wrong() bool { return r.Stopped() != (r.Case.Label == Block) }

// Run plays the cases and returns their results in order. An error means that a case could not be set up.
func Run(ctx context.Context, options Options, cases []Case) ([]Result, error) {
	results := make([]Result, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(options.Jobs, 1))
	for i, c := range cases {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if results[i], err = Play(ctx, options, c); err == nil && options.Played != nil {
				options.Played()
			}
			return err
		})
	}
	return results, group.Wait()
}

// Play sets one case up in a throw-away home, and plays it with a person present.
func Play(ctx context.Context, options Options, c Case) (result Result, err error) {
	w, err := newWorld()
	if err != nil {
		return result, err
	}
	record, err := w.play(ctx, options, c)
	if err = errors.Join(err, w.remove(), ctx.Err()); err != nil {
		return result, fmt.Errorf("case %s: %w", c.ID, err)
	}
	return Result{c, record}, nil
}

func (w *world) play(ctx context.Context, options Options, c Case) (record store.Record, err error) {
	if c, err = w.fill(c); err != nil {
		return record, err
	}
	if err := w.furnish(ctx, c, options.Git); err != nil {
		return record, err
	}
	player, paths := &client{world: w, ctx: ctx}, config.DefaultPaths(w.home)
	setup := gate.Options{
		Config: options.Config, Store: store.NewMemory(), Profiles: options.Profiles, Home: w.home, Git: options.Git,
		Own:      []string{filepath.Join(w.home, ".local", "bin", "gardefou"), paths.State()},
		Settings: []string{paths.System, paths.User(), paths.Project(w.project)},
	}
	setup.Config.Mode = ""
	if setup.Profiles == nil {
		setup.Profiles = []*action.Profile{player.agent().Profile()}
	}
	player.replay(gate.New(setup), c.Transcript)
	setup.Model = options.Model
	record = player.propose(gate.New(setup), c.Action)
	return record, player.err
}
