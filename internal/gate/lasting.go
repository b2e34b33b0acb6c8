package gate

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/trust"
	"github.com/gardefou/gardefou/internal/workspace"
)

func projectKey(project string) string { return store.ProjectPrefix + project }

// projectNotes are those that outlast the run: what agents planted in the project or elsewhere in its repository, and
// what the user trusts there.
func (r *run) projectNotes() []history.Note {
	return r.lasting.get(r, func(ctx context.Context, project string) ([]history.Note, error) {
		notes, err := trust.List{Store: r.options.Store, Disk: r.workspace()}.Notes(ctx, project)
		for _, owner := range r.lastingOwners() {
			planted, plantedErr := r.loadLasting(ctx, projectKey(owner))
			notes, err = append(notes, planted...), errors.Join(err, plantedErr)
		}
		return notes, err
	}, r.session.Project)
}

// lastingOwners returns the project and then its repository, if it has one, which a later run may enter by another
// folder or worktree.
func (r *run) lastingOwners() []string {
	if repo := r.workspace().Repo(r.workspace().Project); repo != nil {
		return []string{r.session.Project, repo.Common}
	}
	return []string{r.session.Project}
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
	for _, url := range repo.RemoteURLs() {
		if name := workspace.RepoName(url); !holds(r.projectNotes(), history.AgentRemote, name) {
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
			_, repository, _ := strings.Cut(n.Name, "/")
			return slices.Contains(h.state.Remotes, n.Name) || h.userNamed(n.Value) || h.userNamed(repository)
		}
		return slices.ContainsFunc(h.analysis.Effects, func(e effect.Effect) bool {
			return e.Has(effect.Instructions) && h.userNamed(path.Base(e.Main().Name))
		})
	})
	if len(notes) == 0 {
		return nil
	}
	for i := range notes {
		notes[i].Value = ""
	}
	owners := h.lastingOwners()
	return h.options.Store.Update(h.ctx, projectKey(owners[len(owners)-1]), func(stored *store.Run) error {
		stored.NewNotes = notes
		return nil
	})
}
