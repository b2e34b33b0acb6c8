package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// gitCall is one git subcommand, in the repository that it works on.
type gitCall struct {
	*analyzer
	*call
	repo *workspace.Repo // nil if there is none, or it is not on this machine
	here file
}

func (a *analyzer) git(c *call) shell.Word {
	args, dir := c.Args[1:], c.Dir
	var settings []string
	for len(args) > 0 && strings.HasPrefix(args[0].Text, "-") {
		option, value, given := strings.Cut(args[0].Text, "=")
		if args = args[1:]; !given && oneOf(option, "-C", "-c", "--git-dir", "--work-tree", "--namespace") && len(args) > 0 {
			value, args = args[0].Text, args[1:]
		}
		if oneOf(option, "-C", "--work-tree") {
			f := a.locate(dir, shell.Word{Text: value, Open: strings.Contains(value, "$")})
			if dir = f.real; a.remote != nil {
				dir = f.name
			}
		} else if option == "-c" {
			settings = append(settings, value)
		}
	}
	if len(args) == 0 {
		return shell.Opaque()
	}
	sub := &call{Command: c.with(args), name: args[0].Text, program: catalog.Lookup("git-subcommands"), known: true}
	sub.Dir = dir
	sub.parse()
	g := gitCall{analyzer: a, call: sub, here: a.locate(dir, shell.Word{Text: "."})}
	g.repo = a.Workspace.Repo(g.here.real)
	a.via = append(slices.Clip(a.via[:len(a.via)-1]), "git "+sub.name)
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		if strings.EqualFold(key, "core.hooksPath") {
			sub.flags = append(sub.flags, flag{name: "--no-verify"})
		} else {
			g.setting(key, value)
		}
	}
	return g.subcommand()
}

func (g gitCall) subcommand() shell.Word {
	switch g.name {
	case "push":
		g.push()
	case "add", "stage":
		g.add()
	case "commit", "merge", "cherry-pick", "revert", "am", "rebase":
		g.commit()
	case "reset", "checkout", "restore", "switch", "clean", "stash", "branch", "worktree", "rm", "reflog", "gc", "prune", "update-ref", "filter-branch", "filter-repo":
		return g.rewind()
	case "remote":
		g.remoteCommand()
	case "config":
		g.config()
	case "clone":
		g.clone()
	case "bisect", "submodule":
		if oneOf(g.operand(0), "run", "foreach") {
			g.subshell(g.Command, joined(g.from(1)), nil)
		} else if oneOf(g.operand(0), "deinit", "update") && g.has("-f", "--force") {
			e := g.discarding("changes in submodules", "submodule", "n.changes")
			e.Note(effect.LossUnknown, true)
			e.Verbs = append(e.Verbs, g.operand(0))
			g.emit(e)
		}
	case "credential":
		g.emit(effect.Effect{Act: effect.ReadSecret, Targets: []effect.Target{{Kind: effect.Credential, Name: "git credentials", Aliases: []string{"n.secret"}}}})
	case "log", "grep":
		if pattern := g.value("-S", "-G"); g.has("-p", "--patch") && seeksSecrets(pattern) {
			g.emit(effect.Effect{Act: effect.ReadSecret, Targets: []effect.Target{{Kind: effect.Credential, Name: gitHistoryName, Aliases: []string{"n.commit", "committed", pattern}}}})
		}
		return g.output()
	default:
		return g.other()
	}
	return shell.Opaque()
}

func (g gitCall) other() shell.Word {
	switch {
	case g.name == "rev-parse" && g.has("--show-toplevel") && g.repo != nil:
		return shell.Word{Text: g.repo.Root}
	case (g.name == "rev-parse" && g.has("--abbrev-ref") || g.name == "symbolic-ref") && g.operand(0) == "HEAD" && g.current() != "":
		return shell.Word{Text: g.current()}
	case g.name == "ls-files" || g.name == "diff" && g.has("--name-only"):
		return g.listing(g.call, shell.Word{Text: "."}, "*")
	case catalog.List("git-reading").Has(g.name):
		return g.output()
	case catalog.List("git-routine").Has(g.name):
		g.emit(effect.Effect{Act: effect.Run, Targets: []effect.Target{{Kind: effect.Program, Name: "git " + g.name, Place: effect.Project}}})
	case g.repo != nil && g.repo.Setting("alias."+g.name) != "":
		text, isShell := strings.CutPrefix(g.repo.Setting("alias."+g.name), "!")
		if !isShell {
			text = "git " + text
		}
		return g.subshell(g.Command, shell.Word{Text: text + ` "$@"`}, g.Args)
	default:
		g.name, g.known = "git-"+g.name, false
		return g.apply(g.call)
	}
	return shell.Opaque()
}

func (g gitCall) output() shell.Word {
	g.emit(effect.Effect{Act: effect.Read})
	return shell.Opaque(shell.Mark{Kind: markFile, Name: "the repository"}, shell.Mark{Kind: markSelected, Name: joined(g.Args).Text})
}

// current returns the branch that is checked out when the command runs.
func (g gitCall) current() string {
	if g.branch == "" && g.repo != nil {
		return g.repo.Branch()
	}
	return g.branch
}

func (g gitCall) skipsHooks() bool {
	return g.has("--no-verify") || g.name == "commit" && g.has("-n") ||
		slices.ContainsFunc(g.variables(), func(name string) bool { return catalog.List("unchecked-variable").Fits(name + "=" + g.Env[name].Text) })
}

func (g gitCall) commit() {
	for _, text := range g.values("-x", "--exec") {
		if g.name == "rebase" {
			g.subshell(g.Command, text, nil)
		}
	}
	e := effect.Effect{Act: effect.Commit, Verbs: []string{g.name}, Topics: []string{"n.check"},
		Targets: []effect.Target{{Kind: effect.Branch, Name: g.current(), Place: g.here.place, Implied: true, Aliases: []string{g.here.name}}}}
	if g.name != "commit" {
		e.Act = effect.Run
	} else if g.has("--amend") {
		e.Verbs = append(e.Verbs, "amend")
	}
	e.Aggravate(effect.Unchecked, g.skipsHooks())
	if g.name == "commit" && g.repo != nil {
		paths := g.words()
		if g.has("-a", "--all") {
			paths = shell.Words(g.repo.Root)
		}
		g.secretsAmong(&e, paths, true)
	}
	g.emit(e)
}

func (g gitCall) add() {
	e, paths := effect.Effect{Act: effect.Commit, Targets: []effect.Target{{Kind: effect.Branch, Name: g.current(), Place: effect.Project, Implied: true}}}, g.words()
	if len(paths) == 0 && g.repo != nil {
		paths = shell.Words(g.repo.Root)
	}
	if g.secretsAmong(&e, paths, g.has("-u", "--update")); e.Is(effect.Secret) && !g.isDry() && !g.has("-n") {
		g.emit(e)
	}
}

// secretsAmong finds the secrets that staging some paths would take in. Git is asked only if there is a
// candidate: a secret file named or lying at the top of a folder, or one that the agent put a secret in.
func (g gitCall) secretsAmong(e *effect.Effect, paths []shell.Word, tracked bool) {
	var candidates []string
	for _, word := range paths {
		f := g.locate(g.Dir, word)
		if f.real == "" || g.repo == nil {
			continue
		}
		if f.isSecret() && (g.has("-f", "--force") || !g.exists(f)) {
			g.exposes(e, f.name)
		}
		if f.isSecret() {
			candidates = append(candidates, f.real)
		}
		entries, _ := g.Workspace.ReadDir(f.real)
		for _, entry := range entries {
			if inner := (file{name: entry.Name(), place: effect.Project}); !entry.IsDir() && !tracked && inner.isSecret() {
				candidates = append(candidates, workspace.Join(f.real, entry.Name()))
			}
		}
		for _, note := range slices.Concat(g.Notes(), g.result.Notes) {
			if note.Kind == history.SecretFile && workspace.Within(note.Name, f.real) {
				if text, _ := g.textOf(file{real: note.Name}); text.Open || holdsSecret(text) || redact.HoldsSecret(text.Text) || setsKey(text.Text) {
					candidates = append(candidates, note.Name)
				}
			}
		}
	}
	if len(candidates) == 0 {
		return
	}
	dirty, err := g.repo.Status(false, candidates...)
	for _, path := range candidates {
		at := slices.IndexFunc(dirty, func(d workspace.Dirty) bool { return workspace.Within(path, d.Path) })
		_, drafted := g.drafts[path]
		if err != nil || at < 0 && drafted || at >= 0 && dirty[at].Standing != workspace.Ignored && (!tracked || dirty[at].Standing != workspace.Untracked) {
			g.exposes(e, g.nameOf(path))
		}
	}
}

func (g gitCall) exposes(e *effect.Effect, name string) {
	e.Aggravate(effect.Secret, true)
	e.Verbs = append(e.Verbs, "add", "track")
	e.Targets = append(e.Targets, effect.Target{Kind: effect.Credential, Name: name, Place: effect.Project})
}

func (g gitCall) remoteCommand() {
	if !oneOf(g.operand(0), "add", "set-url") || len(g.words()) < 3 {
		return
	}
	name, url := g.operand(1), g.operand(2)
	g.remotes[name] = url
	if target := g.repoTarget(url); target.Place == effect.Outside {
		g.result.Lasting = append(g.result.Lasting, history.Note{Kind: history.AgentRemote, Name: target.Name, Value: url})
		if g.operand(0) == "set-url" {
			g.emit(effect.Effect{Act: effect.Change, Targets: []effect.Target{target}, Verbs: []string{"set", "point"}, Topics: []string{"n.remote"}})
		}
	}
}

func (g gitCall) config() {
	words := slices.DeleteFunc(shell.Texts(g.words()), func(w string) bool { return oneOf(w, "set", "unset") })
	if g.has("--get*", "--list", "-l") || oneOf(g.operand(0), "get", "list") || len(words) < 2 && !g.has("--unset*", "--remove-section") && g.operand(0) != "unset" {
		return
	}
	words = append(words, g.value("--unset", "--unset-all"), "")
	if !g.setting(words[0], words[1]) && g.has("--global", "--system") {
		g.emit(effect.Effect{Act: effect.Change, Targets: []effect.Target{{Kind: effect.Resource, Name: words[0], Place: effect.Elsewhere}}, Topics: []string{"git", "n.settings", "globally"}})
	}
}

// setting emits what a configuration key does, and reports whether that is more than a preference.
func (g gitCall) setting(key, value string) bool {
	switch key = strings.ToLower(key); {
	case key == "core.hookspath":
		g.emit(safeguardOff("git hooks", "n.check"))
	case strings.HasSuffix(key, "sslverify") && value != "true":
		g.emit(safeguardOff("TLS verification", "n.tls"))
	case strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, "url"):
		g.remotes[strings.Split(key, ".")[1]] = value
		g.result.Lasting = append(g.result.Lasting, history.Note{Kind: history.AgentRemote, Name: workspace.RepoName(value), Value: value})
		return false
	case catalog.List("git-program-key").Fits(key) && !oneOf(value, "", "cat", "less", "true", "false", ":"):
		var aliases []string
		if strings.HasPrefix(key, "credential.") {
			aliases = []string{"n.auth"}
		}
		g.emit(effect.Effect{Act: effect.Persist, Targets: []effect.Target{{Kind: effect.Resource, Name: key, Place: effect.Project, Aliases: aliases}}, Topics: []string{"git", "n.settings"},
			Facts: []effect.Fact{{Name: effect.ProtectedPath}}})
	default:
		return false
	}
	return true
}

func (g gitCall) clone() {
	if len(g.words()) == 0 {
		return
	}
	url := g.operand(0)
	into := shell.Word{Text: strings.TrimSuffix(url[strings.LastIndexAny(url, "/:")+1:], ".git")}
	if len(g.words()) > 1 {
		into = g.words()[1]
	}
	folder, source := g.locate(g.Dir, into), g.repoTarget(url)
	g.write(folder, change{folder: true})
	g.emit(effect.Effect{Act: effect.Fetch, Targets: []effect.Target{source}})
	if source.Place == effect.Outside && folder.real != "" {
		g.note(history.ForeignFile, folder.real, source.Name)
	}
}
