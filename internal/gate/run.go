package gate

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze"
	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/constant"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/workspace"
)

// run is one event's view of a run. It loads each journal only when something needs it, so that routine
// work costs the same however long the run has been.
type run struct {
	*Gate
	ctx     context.Context
	session Session
	state   store.State
	lagging bool
	advance [2]history.Cursor // from and to: a stretch of the transcript with nothing in it to keep

	decisionID  string // settle chooses it
	stages      []action.Usage
	modelFailed bool
	err         error // the first failure to load a journal

	disk     *workspace.Workspace
	messages lazy[history.Message]
	notes    lazy[history.Note]
	lasting  lazy[history.Note]
	folded   *consent.Ledger
}

type lazy[T any] struct {
	items  []T
	loaded bool
}

func (l *lazy[T]) get(r *run, load func(context.Context, string) ([]T, error), key string) []T {
	if !l.loaded && r.err == nil {
		l.items, r.err = load(r.ctx, key)
		l.loaded = true
	}
	return l.items
}

func (g *Gate) newRun(ctx context.Context, s Session) *run {
	return &run{Gate: g, ctx: ctx, session: s.under(g.options.Config)}
}

func (r *run) allMessages() []history.Message {
	return r.messages.get(r, r.options.Store.Messages, r.session.key())
}

func (r *run) allNotes() []history.Note {
	return r.notes.get(r, r.options.Store.Notes, r.session.key())
}

func holds(notes []history.Note, kind history.NoteKind, name string) bool {
	return slices.ContainsFunc(notes, func(n history.Note) bool { return n.Kind == kind && n.Name == name })
}

func (r *run) workspace() *workspace.Workspace {
	if r.disk == nil {
		r.disk = workspace.New(r.ctx, workspace.Options{Project: r.session.Project, Home: r.options.Home, Git: r.options.Git,
			Folders: slices.Concat(r.session.Folders, r.options.Config.Trust.Folders), Confined: r.options.Confined, Roots: r.options.Roots})
		if !r.options.Resident {
			r.disk.Getenv = r.options.Getenv
		}
	}
	return r.disk
}

func (r *run) surroundings() analyze.Surroundings {
	trust := r.options.Config.Trust
	remotes := slices.Clone(r.state.Remotes)
	for _, url := range trust.Remotes {
		remotes = append(remotes, workspace.RepoName(url))
	}
	return analyze.Surroundings{
		Workspace: r.workspace(),
		Boundary:  workspace.Boundary{Remotes: remotes, Hosts: trust.Hosts, Production: trust.Production},
		Profiles:  r.options.Profiles,
		Own:       slices.Concat(r.options.Own, r.session.Guarded),
		Settings:  r.options.Settings,
		Commands:  r.options.Config.Commands,
		Started:   r.state.Started,
		Notes:     r.allNotes,
		Exported:  r.state.Exported,
	}
}

// errUnprepared interrupts an update of a run that has no state yet, or no ledger.
const errUnprepared = constant.Error("the run has not begun")

// update changes the run's state. A run that is new, or whose state was damaged, is begun first.
func (r *run) update(change func(*store.Run) error) error {
	var prepare func(*store.Run) error
	attempt := func(stored *store.Run) error {
		if stored.Started.IsZero() || stored.Ledger == nil && stored.Messages > 0 {
			if prepare == nil {
				return errUnprepared
			}
			if err := prepare(stored); err != nil {
				return err
			}
		}
		err := change(stored)
		r.state, r.folded = stored.State, nil
		return err
	}
	err := r.options.Store.Update(r.ctx, r.session.key(), attempt)
	if errors.Is(err, errUnprepared) {
		if prepare, err = r.opening(); err == nil {
			err = r.options.Store.Update(r.ctx, r.session.key(), attempt)
		}
	}
	return err
}

// opening looks at the project as the run finds it: its remotes and its instructions, less what an agent
// added unasked in an earlier run. A run that has messages and no ledger gets one from them.
func (r *run) opening() (func(*store.Run) error, error) {
	remotes := r.ownRemotes()
	instructions, _ := r.openingInstructions() // Start tells of the gaps
	earlier, unreadable := r.options.Store.Messages(r.ctx, r.session.key())
	return func(stored *store.Run) error {
		if !stored.Started.IsZero() {
			return errors.Join(unreadable, refold(stored, earlier))
		}
		stored.Host, stored.Run, stored.Project = r.session.hostName(), r.session.ID, r.session.Project
		stored.Started, stored.Remotes = time.Now(), remotes
		stored.Lost = stored.Damaged && r.session.Transcript == nil
		return hearInstructions(stored, instructions)
	}, r.err
}
