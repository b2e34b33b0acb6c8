package resolve

import (
	"path/filepath"
	"slices"

	"github.com/gardefou/gardefou/internal/analyze/edit"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/workspace"
)

func (g gitSite) stage(o op.GitStage) {
	picked, e := g.selected(o.GitPaths), g.onBranch(effect.Change, "stage", g.branch())
	if g.takeSecrets(&e, picked); e.Is(effect.Secret) {
		e.Act, e.Operation = effect.Commit, ""
	}
	g.staged = append(g.staged, picked)
	g.emit(e)
}

// unstage stops counting on the index, since a step has taken some of it out.
func (c *checkout) unstage() {
	c.unstaged = true
	for i := range c.staged {
		c.staged[i].vague = true
	}
}

func (g gitSite) commit(o op.GitCommit) {
	e := g.onBranch(effect.Commit, onlyIf(o.Operation != "commit", o.Operation), g.branch())
	e.Aggravate(effect.Unchecked, g.scene.Unchecked)
	earlier := len(g.saved)
	if o.Also != nil {
		picked := g.selected(*o.Also)
		g.takeSecrets(&e, picked)
		g.saved = append(g.saved, picked)
	}
	if o.Also == nil || len(o.Also.Specs) == 0 {
		g.saved = append(append(g.saved, g.staged...), selection{files: []file{g.top}, indexOnly: true, vague: g.unstaged})
		g.staged, g.undone = nil, nil
	}
	for i := earlier; i < len(g.saved); i++ {
		g.saved[i].savedBy = g.Status
	}
	g.newCommits++
	g.point(g.headRef(), g.tipOf("").joined(tip{fresh: []int{g.newCommits}}))
	g.emit(e)
}

// takeSecrets adds to an effect the secrets that would go into the index. Git is asked only if there may be one.
func (g gitSite) takeSecrets(e *effect.Effect, picked selection) {
	candidates := g.secretsAmong(picked)
	if len(candidates) == 0 || !g.onDisk() && !g.unborn {
		return
	}
	var dirty []workspace.Dirty
	failed := !g.onDisk()
	if g.onDisk() {
		var err error
		dirty, err = g.repo.StatusOf(false, picked.pathspecs...)
		failed = err != nil
	}
	for _, f := range candidates {
		at := slices.IndexFunc(dirty, func(d workspace.Dirty) bool { return workspace.Within(f.real, d.Path) })
		_, drafted := g.drafts[f.real]
		toCome := at < 0 && (drafted || !g.exists(f) && picked.untracked && !picked.whole)
		if failed || toCome && (picked.ignored || !g.repo.Ignores(f.real)) || at >= 0 && picked.takes(dirty[at].Standing) {
			e.Aggravate(effect.Secret, true)
			e.Targets = append(e.Targets, effect.Target{Kind: effect.Credential, Name: f.name, Place: effect.Project})
		}
	}
}

// secretsAmong returns the files of secrets that are named or lie at the top of a folder that is, and those that the agent
// put a secret in.
func (g gitSite) secretsAmong(picked selection) (found []file) {
	add := func(f file) {
		if !slices.Contains(found, f) && (picked.ignored || !g.Workspace.PlainlyIgnored(f.real)) {
			found = append(found, f)
		}
	}
	for _, f := range picked.files {
		if f.real == "" {
			continue
		}
		if f.isSecret() && !f.pattern {
			add(g.fileAt(f.real))
		}
		if picked.untracked {
			entries, _ := g.Workspace.ReadDir(f.real)
			for _, entry := range entries {
				if !entry.IsDir() && (file{name: entry.Name(), place: effect.Project}).isSecret() {
					add(g.fileAt(filepath.Join(f.real, entry.Name())))
				}
			}
		}
		for note := range g.noted(history.SecretFile) {
			if workspace.Within(note.Name, f.real) && g.stillHoldsSecret(g.fileAt(note.Name)) {
				add(g.fileAt(note.Name))
			}
		}
	}
	return found
}

func (s Site) stillHoldsSecret(f file) bool {
	text, _ := s.textOf(f)
	return text.Open || op.HoldsSecret(text) || redact.HoldsSecret(text.Text) || edit.SetsSecret(text.Text)
}
