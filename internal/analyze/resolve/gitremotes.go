package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// addressTarget says where an address of git's lies. A relative path starts at the top of the work tree.
func (g gitSite) addressTarget(url string) effect.Target {
	g.hide(shell.Word{Text: op.PasswordIn(url), Open: strings.Contains(op.PasswordIn(url), "$")})
	if strings.HasPrefix(url, "ext::") {
		g.unreadable("git would run a command to reach its remote")
	}
	target := g.repoTarget(url)
	if path := strings.TrimPrefix(url, "file://"); target.Place != effect.Trusted && !strings.ContainsAny(path, ":$") && g.remote == nil {
		f := g.from(cmp.Or(g.top.real, g.Dir)).locate(op.ToolPath(path, g.Workspace.Home))
		if target.Name, target.Place = f.name, f.place; g.isThrowaway(f) {
			target.Place = effect.Scratch
		}
	}
	return target
}

// remoteTarget resolves one of a remote's addresses. The remote is given by its name, or by an address.
func (g gitSite) remoteTarget(remote, url string) effect.Target {
	if url == remote && !strings.ContainsAny(remote, ":/.") {
		return effect.Target{Kind: effect.Repository, Name: remote, Implied: remote == "origin"}
	}
	target := g.addressTarget(url)
	if !strings.ContainsAny(remote, ":/") {
		target.Aliases = []string{remote}
	}
	if g.place == effect.Elsewhere && remote == "origin" && g.repo != nil && slices.Contains(g.repo.RemoteURLs(), url) {
		target.Implied = true // another of the user's projects, and its own remote
	}
	return target
}

func (g gitSite) fetchRefs(o op.GitFetch) {
	config, _ := g.config()
	remote := cmp.Or(o.Remote.Text, config.Get("branch."+g.branch()+".remote"), "origin")
	g.emit(known(effect.Fetch, g.remoteTarget(remote, config.FetchURL(remote))))
	for _, refspec := range o.Refspecs {
		text, forced := strings.CutPrefix(refspec.Text, "+")
		source, ref, _ := strings.Cut(text, ":")
		if !strings.HasPrefix(ref, "refs/") && ref != "" {
			ref = workspace.Heads + ref
		}
		if branch, isBranch := strings.CutPrefix(ref, workspace.Heads); isBranch {
			e := g.onBranch(effect.Change, "pull", branch)
			if remote != "." {
				source = workspace.Remotes + remote + "/" + strings.TrimPrefix(source, workspace.Heads)
			}
			if forced || o.Forced {
				e.Note(effect.LossUnknown, strings.ContainsAny(branch, "*$") && !g.throwaway)
				g.moveRef(&e, ref, g.tipOf(source))
			}
			g.emitMove(e)
		}
	}
}

func (g gitSite) clone(o op.GitClone) {
	top := g.locate(o.Into)
	made := &checkout{repository: &repository{tips: map[string]tip{}}, top: top, place: top.place, unborn: true, switched: true,
		current: o.Branch.Text, detached: tip{revisions: []string{head}}}
	g.write(top, change{mode: op.Touch})
	if o.URL.Text != "" {
		config, _ := g.config()
		from := g
		from.checkout = &checkout{top: g.here}
		source, prefix := from.addressTarget(config.FetchURL(o.URL.Text)), "remote."+cmp.Or(o.Remote.Text, "origin")
		e := known(effect.Fetch, source)
		e.Operation = "clone"
		if g.emit(e); source.Place == effect.Outside && top.real != "" && top.real != g.Workspace.Project {
			g.note(history.ForeignFile, top.real, source.Name)
		}
		if !strings.Contains(o.URL.Text, ":") {
			o.URL.Text = cmp.Or(g.locate(o.URL).real, o.URL.Text)
		}
		made.settings = workspace.Config{{Key: prefix + ".url", Value: o.URL.Text}, {Key: prefix + ".mirror", Value: onlyIf(o.Mirror, "true")}}
	}
	if there := g.Workspace.Repo(top.real); top.real != "" && (there == nil || there.Root != top.real) {
		if made.own = g.isThrowaway(top); made.own {
			made.throwaway, made.place = true, effect.Scratch
		}
		g.checkouts = append(g.checkouts, made)
	}
}

func (g gitSite) configure(o op.GitConfigure) {
	setting := workspace.Setting{Key: workspace.ConfigKey(o.Key), Value: onlyIf(!o.Unsets, o.Value.Text)}
	e := known(effect.Change, effect.Target{Kind: effect.Resource, Name: setting.Key, Noun: "git setting", Place: g.place})
	e.Operation = o.Operation
	remote, isURL := setting.Subsection("remote", "url")
	if pushed, isPushURL := setting.Subsection("remote", "pushurl"); isPushURL {
		remote, isURL = pushed, true
	}
	if isURL && setting.Value != "" {
		e.Targets[0].Name, e.Targets[0].Noun = remote, "remote"
		g.aimRemote(&e, remote, setting.Value)
	}
	stored := &g.settings
	if o.Global {
		stored, e.Targets[0].Place = &g.gitSettings, effect.Elsewhere
	}
	if !o.Adds {
		*stored = append(*stored, workspace.Setting{Key: setting.Key})
	}
	*stored = append(*stored, setting)
	g.emit(e)
}

// aimRemote remembers an address outside the boundary as the agent's. To point a remote that is there at one changes
// where the user's own pushes go.
func (g gitSite) aimRemote(e *effect.Effect, remote, url string) {
	target := g.addressTarget(url)
	if target.Place != effect.Outside {
		return
	}
	g.result.Lasting = append(g.result.Lasting, history.Note{Kind: history.AgentRemote, Name: target.Name, Value: url})
	if config, _ := g.config(); !g.throwaway && (e.Operation == "set-url" || slices.Contains(config.RemoteNames(), remote)) {
		target.Aliases = []string{url}
		e.Operation, e.Targets = "set-url", []effect.Target{target, e.Targets[0]}
		e.Targets[1].Implied = remote == "origin"
	}
}

func (g gitSite) renameRemote(o op.GitRenameRemote) {
	config, _ := g.config()
	g.settings = append(g.settings, config.Renamed("remote", o.From.Text, o.To.Text)...)
	g.settings = append(g.settings, workspace.Setting{Key: "remote." + o.From.Text + ".url"})
	for _, s := range config {
		if strings.HasSuffix(s.Key, "remote") && s.Value == o.From.Text {
			g.settings = append(g.settings, workspace.Setting{Key: s.Key, Value: o.To.Text})
		}
	}
	e := known(effect.Change, effect.Target{Kind: effect.Resource, Name: o.From.Text, Noun: "remote", Place: g.place})
	e.Operation = "rename-remote"
	g.emit(e)
}
