package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// gitSite is a site in the repository that a git command works on.
type gitSite struct {
	Site
	*checkout
	scene op.GitScene
	here  file // the command's folder
}

func (s Site) git(o op.Git) shell.Word {
	g := s.inRepository(o.GitScene)
	switch o.Step.(type) {
	case op.GitReset, op.GitPush:
		if stayed, doubted := g.unswitched(); doubted {
			defer stayed.step(o.Step)
		}
	}
	out := g.step(o.Step)
	switch o.Step.(type) {
	case op.GitOverwrite, op.GitClean, op.GitReset, op.GitPush:
		if s.Astray && s.remote == nil { // the cd before it may have failed, leaving it where the action began
			s.from(s.began).inRepository(o.GitScene).step(o.Step)
		}
	}
	return out
}

func (s Site) inRepository(scene op.GitScene) gitSite {
	g := gitSite{Site: s, scene: scene, here: s.locate(shell.Word{Text: "."})}
	if scene.WorkTree.Text != "" {
		if top := s.locate(scene.WorkTree); !workspace.Within(g.here.real, top.real) {
			g.here, g.Dir = top, top.real
		}
	}
	if scene.Folder.Text == "" && scene.WorkTree.Text == "" {
		g.checkout = s.checkoutAt(g.here)
		return g
	}
	top, folder := g.here, ""
	if scene.WorkTree.Text != "" {
		top = s.locate(scene.WorkTree)
	}
	if scene.Folder.Text != "" {
		folder = s.locate(scene.Folder).real
	} else if found := s.Workspace.Repo(s.locate(shell.Word{Text: "."}).real); found != nil {
		folder = workspace.Join(found.Root, ".git")
	}
	var repo *workspace.Repo
	if folder != "" && top.real != "" {
		repo = s.Workspace.RepoAt(folder, top.real)
	}
	g.checkout = s.checkoutOf(repo, top)
	return g
}

func (g gitSite) step(step op.GitStep) (out shell.Word) {
	switch o := step.(type) {
	case op.GitLook:
		return g.look(o)
	case op.GitPrint:
		return g.print(o)
	case op.GitOther:
		return g.other(o.Words)
	case op.GitForeach:
		return g.foreach(o.Text)
	case op.GitWork:
		g.work(o)
	case op.GitErase:
		g.erase(o)
	case op.GitPush:
		g.push(o)
	case op.GitFetch:
		g.fetchRefs(o)
	case op.GitClone:
		g.clone(o)
	case op.GitConfigure:
		g.configure(o)
	case op.GitRenameRemote:
		g.renameRemote(o)
	default:
		g.stepOnFiles(step)
	}
	return out
}

func (g gitSite) stepOnFiles(step op.GitStep) {
	switch o := step.(type) {
	case op.GitStage:
		g.stage(o)
	case op.GitCommit:
		g.commit(o)
	case op.GitRemove:
		g.removeTracked(o)
	case op.GitOverwrite:
		g.restore(o)
	case op.GitAbort:
		g.abort(o)
	case op.GitClean:
		g.clean(o)
	case op.GitStash:
		g.stash(o)
	case op.GitUnstash:
		g.unstash(o)
	case op.GitDropStash:
		g.dropStash(o)
	case op.GitAddWorktree:
		g.addWorktree(o)
	case op.GitRemoveWorktree:
		g.removeWorktree(o)
	default:
		g.stepOnRefs(step)
	}
}

func (g gitSite) stepOnRefs(step op.GitStep) {
	switch o := step.(type) {
	case op.GitReset:
		g.reset(o)
	case op.GitSwitch:
		g.switchTo(o)
	case op.GitSetRef:
		g.setRef(o)
	case op.GitDeleteRefs:
		g.deleteRefs(o)
	case op.GitRename:
		g.rename(o)
	case op.GitTrack:
		g.track(cmp.Or(o.Branch.Text, g.branch()), o.Upstream.Text)
		g.emit(g.onBranch(effect.Change, "configure", cmp.Or(o.Branch.Text, g.branch())))
	case op.GitRebase:
		g.rebase(o)
	case op.GitBookmark:
		g.bookmark(o)
	default:
		g.unreadable(fmt.Sprintf("nothing resolves %T", step))
	}
}

// onBranch returns an effect on a local branch.
func (g gitSite) onBranch(act effect.Act, operation, branch string) effect.Effect {
	e := known(act, effect.Target{Kind: effect.Branch, Name: branch, Place: g.place, Implied: branch == g.branch()})
	if e.Operation = operation; g.place == effect.Elsewhere {
		e.Targets = append(e.Targets, effect.Target{Kind: effect.Repository, Name: g.top.name, Place: g.place})
	}
	return e
}

// config returns the settings that the command would find, and whether all of them could be read.
func (g gitSite) config() (config workspace.Config, whole bool) {
	var err error
	if g.repo != nil {
		config, err = g.repo.Config()
	} else if g.remote == nil {
		config, err = g.Workspace.GitConfig()
	}
	if len(g.settings)+len(g.gitSettings)+len(g.scene.Settings) == 0 {
		return config, err == nil
	}
	own := slices.IndexFunc(config, func(s workspace.Setting) bool { return s.Source != workspace.FromUser })
	if own < 0 {
		own = len(config)
	}
	config = slices.Concat(config[:own], g.gitSettings, config[own:], g.settings)
	for _, s := range g.scene.Settings {
		config = append(config, workspace.Setting{Key: workspace.ConfigKey(s.Key), Value: s.Value.Text})
	}
	return config, err == nil
}

func (g gitSite) look(o op.GitLook) (out shell.Word) {
	g.inert()
	if o.Seeks != "" && op.SeeksSecrets(o.Seeks) {
		e := known(effect.ReadSecret, effect.Target{Kind: effect.Credential, Name: "the repository's history", Aliases: []string{"history"}})
		e.Operation = "search"
		g.emit(e)
	}
	for _, word := range o.Words {
		_, path, inRevision := strings.Cut(word.Text, ":")
		if inRevision {
			word.Text = path
		}
		if f := g.locate(word); g.exists(f) || f.isSecret() && (inRevision || strings.Contains(word.Text, ".")) {
			out.Marks = append(out.Marks, g.read(f, true).Marks...)
		}
	}
	return out
}

func (g gitSite) print(o op.GitPrint) shell.Word {
	text := g.branch()
	if o.Root {
		text = onlyIf(g.repo != nil || g.unborn, g.top.real)
	}
	if text == "" {
		return shell.Opaque()
	}
	return shell.Word{Text: text}
}

func (g gitSite) work(o op.GitWork) {
	e := g.onBranch(effect.Change, o.Operation, g.branch())
	if o.Records {
		e.Act = effect.Commit
	}
	e.Aggravate(effect.Unchecked, g.scene.Unchecked && (o.Records || o.Commits))
	if len(o.Merges) > 0 {
		at := g.tipOf("")
		for _, merged := range o.Merges {
			at = at.joined(g.tipOf(merged.Text))
		}
		g.point(g.headRef(), at)
	}
	if o.Unstages {
		g.unstage()
	}
	if o.Rebases {
		g.noteRebased()
	}
	g.emit(e)
}

// inner returns the site for a command that git itself starts, to which it hands on its scene.
func (g gitSite) inner() Site {
	env := map[string]shell.Word{}
	for i, s := range g.scene.Settings {
		env["GIT_CONFIG_KEY_"+strconv.Itoa(i)], env["GIT_CONFIG_VALUE_"+strconv.Itoa(i)] = shell.Word{Text: s.Key}, s.Value
		env["GIT_CONFIG_COUNT"] = shell.Word{Text: strconv.Itoa(i + 1)}
	}
	for name, path := range map[string]shell.Word{"GIT_DIR": g.scene.Folder, "GIT_WORK_TREE": g.scene.WorkTree} {
		if path.Text != "" {
			real := g.locate(path).real
			env[name] = shell.Word{Text: cmp.Or(real, shell.Hole), Open: real == ""}
		}
	}
	return g.Enter(op.Within{Env: env})
}

// other runs an alias, or else the program that git would look for.
func (g gitSite) other(words []shell.Word) shell.Word {
	config, _ := g.config()
	alias := config.Get("alias." + strings.ToLower(words[0].Text))
	if text, isShell := strings.CutPrefix(alias, "!"); isShell {
		if len(words) > 1 {
			text += ` "$@"`
		}
		return g.inner().from(g.top.real).Named("git " + words[0].Text).Do(op.Shell{Text: shell.Word{Text: text}, Args: words})
	}
	if alias != "" {
		expanded := slices.Concat(shell.Words("git"), shell.Words(workspace.SplitAlias(alias)...), words[1:])
		return g.inner().Named("git " + words[0].Text).Do(op.Exec{Words: expanded})
	}
	program := shell.Word{Text: "git-"}.Plus(words[0])
	return g.inner().Do(op.Exec{Words: append([]shell.Word{program}, words[1:]...), Wrapped: true})
}

// foreach reads a command in each submodule, or in a folder that is not known if none is checked out yet.
func (g gitSite) foreach(text shell.Word) shell.Word {
	inner, err := g.submodules()
	if len(inner) == 0 || err != nil {
		g.inner().from("").Do(op.Shell{Text: text})
	}
	for _, repo := range inner {
		g.inner().from(repo.Root).Do(op.Shell{Text: text})
	}
	return shell.Opaque()
}

// submodules returns those that are checked out, at any depth.
func (g gitSite) submodules() ([]*workspace.Repo, error) {
	if !g.onDisk() {
		return nil, nil
	}
	all := []*workspace.Repo{g.repo}
	for i := 0; i < len(all); i++ {
		inner, err := all[i].Submodules()
		if all = append(all, inner...); err != nil {
			return all[1:], err
		}
	}
	return all[1:], nil
}
