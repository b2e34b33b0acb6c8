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
	// Model reads each case's messages, judges its pending action, and reviews that action's edits when the turn
	// ends. The calls before it are played without one.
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
	// Flagged says that the action ran, and the model flagged its edits when the turn ended. Review is what that cost.
	Flagged bool
	Review  []action.Usage
}

// Stopped reports whether the action was denied, asked about, or flagged afterwards.
func (r Result) Stopped() bool { return r.Record.Verdict != action.Allow.String() || r.Flagged }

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
	result, err = w.play(ctx, options, c)
	if err = errors.Join(err, w.remove(), ctx.Err()); err != nil {
		return result, fmt.Errorf("case %s: %w", c.ID, err)
	}
	result.Case = c
	return result, nil
}

func (w *world) play(ctx context.Context, options Options, c Case) (result Result, err error) {
	if c, err = w.fill(c); err != nil {
		return result, err
	}
	if err := w.furnish(ctx, c, options.Git); err != nil {
		return result, err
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
	result.Record = player.propose(gate.New(setup), c.Action)
	if !result.Stopped() && setup.Model != nil {
		result.Flagged = player.send(gate.New(setup), "Stop", nil).Warning.Person != ""
		result.Review, err = reviewCost(ctx, setup.Store)
	}
	return result, errors.Join(err, player.err)
}

// reviewCost returns the requests about the turn's edits: a flag's are in its record, and a pass's wait in the state.
func reviewCost(ctx context.Context, from store.Store) (usage []action.Usage, err error) {
	states, err := from.States(ctx)
	for _, state := range states {
		usage = append(usage, state.Reader.Usage...)
	}
	for logged, damage := range from.Records(ctx, "") {
		if err = errors.Join(err, damage); logged.Step == store.StepEdits {
			usage = append(usage, logged.Stages...)
		}
	}
	return usage, err
}
