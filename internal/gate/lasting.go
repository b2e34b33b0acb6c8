package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/workspace"
)

func projectKey(project string) string { return store.ProjectPrefix + project }

// projectNotes are those that outlast the run.
func (r *run) projectNotes() []history.Note {
	return r.lasting.get(r, r.loadLasting, projectKey(r.session.Project))
}

// loadLasting starts afresh where the notes are damaged, since nothing can rebuild them.
func (g *Gate) loadLasting(ctx context.Context, key string) ([]history.Note, error) {
	notes, err := g.options.Store.Notes(ctx, key)
	if errors.Is(err, store.ErrDamaged) {
		return nil, g.options.Store.Update(ctx, key, func(*store.Run) error { return nil })
	}
	return notes, err
}

// ownRemotes returns the project's remotes, less those that an agent added unasked.
func (r *run) ownRemotes() (remotes []string) {
	repo := r.workspace().Repo(r.workspace().Project)
	if repo == nil {
		return nil
	}
	planted := slices.Concat(r.projectNotes(), new(lazy[history.Note]).get(r, r.loadLasting, projectKey(repo.Common)))
	for _, url := range repo.RemoteURLs() {
		if name := workspace.RepoName(url); !holds(planted, history.AgentRemote, name) {
			remotes = append(remotes, name)
		}
	}
	return remotes
}

// withoutPlanted drops the lines that an agent wrote unasked.
func (r *run) withoutPlanted(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !slices.ContainsFunc(r.projectNotes(), func(n history.Note) bool {
			return n.Kind == history.AgentInstruction && strings.Contains(line, n.Name)
		}) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// keepLasting remembers, for later runs, the remotes and instructions that the action adds unasked.
func (h *hearing) keepLasting(r ruling) error {
	if r.verdict == action.Deny && !h.shadow() {
		return nil
	}
	notes := slices.DeleteFunc(slices.Clone(h.analysis.Lasting), func(n history.Note) bool {
		if n.Kind == history.AgentRemote {
			return slices.Contains(h.state.Remotes, n.Name) ||
				h.said().Names(effect.Target{Kind: effect.Repository, Name: n.Value}) || h.said().Names(effect.Target{Kind: effect.Repository, Name: n.Name})
		}
		return len(h.concerns) > 0 && h.byConsent().verdict == action.Allow && h.said().NamesAny(h.concerns)
	})
	if len(notes) == 0 {
		return nil
	}
	for i := range notes {
		notes[i].Value = ""
	}
	err := h.addLasting(h.ctx, h.session.Project, notes)
	// Remotes belong to the repository, which a later run may enter by another folder or worktree.
	remotes := slices.DeleteFunc(slices.Clone(notes), func(n history.Note) bool { return n.Kind != history.AgentRemote })
	if repo := h.workspace().Repo(h.workspace().Project); err == nil && repo != nil && len(remotes) > 0 {
		return h.addLasting(h.ctx, repo.Common, remotes)
	}
	return err
}

func (g *Gate) addLasting(ctx context.Context, project string, notes []history.Note) error {
	return g.options.Store.Update(ctx, projectKey(project), func(stored *store.Run) error {
		stored.NewNotes = notes
		return nil
	})
}

// trustLocked reports whether the machine rules out trusted decisions, which would stand in for an allow rule
// or a trusted host.
func (g *Gate) trustLocked() bool {
	return g.options.Config.Locked(config.LockAllowRules) || g.options.Config.Locked(config.LockTrust)
}

// Trust makes what a logged decision was concerned about routine for its project, and says what that is.
func (g *Gate) Trust(ctx context.Context, record store.Record) (what []string, err error) {
	if g.trustLocked() {
		return nil, errors.New("the machine's configuration locks rules.allow or trust, so no decision can be trusted for good")
	}
	var notes []history.Note
	for _, c := range record.Concerns {
		if why := untrustable(c); why != "" {
			return nil, fmt.Errorf("decision %s cannot be trusted for good: %s", record.ID, why)
		}
		notes, what = append(notes, history.Note{Kind: history.TrustedEffect, Name: c.Effect.Key()}), append(what, describe(c.Effect))
	}
	if len(notes) == 0 {
		return nil, errors.New("decision " + record.ID + " raised no concern, so there is nothing to trust")
	}
	return what, g.addLasting(ctx, record.Project, notes)
}
