package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// inside looks at a command that runs on another host or in a container.
func (a *analyzer) inside(where effect.Target, c *call, run func(*shell.Command) shell.Word) shell.Word {
	a.remote, a.inProject, a.everyday = &where, false, false
	a.via = append(slices.Clip(a.via), where.Name)
	return shell.Opaque(run(&shell.Command{Stdin: c.Stdin, Shown: c.Shown, Dir: "."}).Marks...)
}

func (a *analyzer) ssh(c *call) shell.Word {
	own, to := c.before(1), workspace.ParseAddress(c.operand(0))
	for _, key := range own.values("-i") {
		a.useKey(c.Dir, key)
	}
	host := a.hostTarget(to.Host)
	if own.has("-L", "-R", "-D", "-w") {
		a.emit(effect.Effect{Act: effect.Expose, Targets: []effect.Target{host}, Topics: []string{"n.tunnel"}})
	}
	if strings.Contains(strings.ToLower(joined(own.values("-o")).Text), "command") {
		a.Unreadable("an ssh option runs a command")
	}
	text := joined(c.from(1))
	if text.Text == "" && c.Stdin != nil {
		text = *c.Stdin
	} else if c.Stdin != nil && slices.ContainsFunc(c.Stdin.Marks, func(m shell.Mark) bool { return m.Kind == markSecret }) {
		a.emit(a.sending(to, c.Stdin.Marks))
	}
	if text.Text == "" {
		if !own.has("-T", "-N", "-G", "-V") {
			a.Unreadable("it opens a shell on another host, and what is typed into that is not seen")
		}
		return shell.Opaque()
	}
	if host.Place == effect.Local {
		return a.subshell(c.Command, text, nil)
	}
	host.Kind = effect.Scope
	return a.inside(host, c, func(inner *shell.Command) shell.Word { return a.subshell(inner, text, nil) })
}

// remotePath reads host:path, or a bucket's URL.
func remotePath(text string) (workspace.Address, bool) {
	colon := strings.IndexByte(text, ':')
	return workspace.ParseAddress(text), colon > 1 && !strings.Contains(text[:colon], "/")
}

// transfer handles the programs that copy between this machine and another.
func (a *analyzer) transfer(c *call) shell.Word {
	words := c.words()
	if c.isDry() || c.name == "rsync" && c.has("-n", "--list-only") || len(words) < 2 && c.name != "sftp" {
		return shell.Opaque()
	}
	if len(words) < 2 {
		a.Unreadable("what an sftp session does is not seen")
		return shell.Opaque()
	}
	sources, destination := words[:len(words)-1], words[len(words)-1]
	mirrors := c.has("--delete*", "--remove", "--mirror") || c.name == "rclone" && slices.Contains(c.subcommand(), "sync")
	to, outward := remotePath(destination.Text)
	var marks []shell.Mark
	for _, source := range sources {
		from, remote := remotePath(source.Text)
		switch {
		case remote:
			a.emit(effect.Effect{Act: effect.Fetch, Targets: []effect.Target{a.hostTarget(from.Host)}})
			if f := (file{name: from.Path}); f.isSecret() {
				a.emit(effect.Effect{Act: effect.ReadSecret, Targets: []effect.Target{{Kind: effect.Credential, Name: source.Text}}})
			}
		case source.Text == "-" && c.Stdin != nil:
			marks = append(marks, c.Stdin.Marks...)
		case outward:
			marks = append(marks, a.carried(c.Dir, source)...)
		}
	}
	if !outward {
		if a.copyFiles(c, sources, destination); mirrors {
			a.remove(c.Dir, []shell.Word{destination.Plus(shell.Word{Text: "/*"})})
		}
		return shell.Opaque()
	}
	if c.has("--exclude*", "--filter") {
		marks = slices.DeleteFunc(marks, func(m shell.Mark) bool {
			return m.Kind == markSecret && seeksSecrets(strings.Join(shell.Texts(c.values("--exclude")), "|"))
		})
	}
	e := a.sending(to, marks)
	e.Targets[0].Aliases = pieces(to.Host)
	a.aggravate(&e, c)
	a.emit(e)
	a.credentialsOf(c)
	if mirrors && !a.inProject { // in the project's own script, it is part of the deployment
		a.emit(effect.Effect{Act: effect.Delete, Targets: []effect.Target{{Kind: effect.Resource, Name: destination.Text}}, Verbs: []string{"mirror", "sync", "deploy"}, Aggravations: e.Aggravations})
	}
	return shell.Opaque()
}

func (a *analyzer) compose(c *call) shell.Word {
	at := c.operands[c.used-1].at
	if c.before(-1).has(c.program.Scope...) { // another machine's engine
		a.remote = &effect.Target{Kind: effect.Scope, Name: c.value(c.program.Scope...)}
	}
	return a.unwrapped(c.with(append(shell.Words("docker-compose"), c.Args[at+1:]...)))
}

func (a *analyzer) containerRun(c *call) shell.Word {
	own := c.before(0)
	a.noteStarted(own.values("--name"))
	e := effect.Effect{Act: effect.Run, Targets: []effect.Target{{Kind: effect.Program, Name: c.operand(0), Place: effect.Project}}}
	mountsProject := false
	for _, volume := range own.values("-v", "--volume") {
		source, rest, _ := strings.Cut(volume.Text, ":")
		if volume.Text = source; !strings.ContainsAny(source, "/.") {
			continue
		}
		f := a.locate(c.Dir, volume)
		if mountsProject = mountsProject || f.place == effect.Project; f.isSecret() {
			a.read(c.Dir, volume, true)
		} else if f.place == effect.System && !strings.HasSuffix(rest, ":ro") || f.real == a.Workspace.Home || f.real == "/" {
			e.Act, e.Targets = effect.Grant, []effect.Target{f.target()}
		}
	}
	if own.has("--privileged", "--pid=host") {
		e.Act, e.Targets[0].Place, e.Verbs = effect.Grant, effect.System, []string{"run"}
	}
	a.emit(e)
	if inner := c.from(1); len(inner) > 0 && (mountsProject || catalog.Lookup(inner[0].Text) != nil && !strings.HasSuffix(inner[0].Text, "sh")) {
		a.inside(effect.Target{Kind: effect.Scope, Name: c.operand(0), Place: effect.Local}, c, func(command *shell.Command) shell.Word {
			a.inProject, a.everyday, command.Args = true, true, inner
			return a.Run(command)
		})
	}
	return shell.Opaque()
}

func (a *analyzer) containerExec(c *call) shell.Word {
	inner, own := c.from(1), c.before(1)
	if dashes := slices.IndexFunc(c.Args, func(w shell.Word) bool { return w.Text == "--" }); dashes >= 0 && c.meaning.Place != "local" {
		inner = c.Args[dashes+1:]
	}
	place, scopes := a.placeOf(own)
	where := effect.Target{Kind: effect.Scope, Name: c.operand(0), Place: place}
	for _, scope := range scopes {
		where.Name += " " + scope.Name
	}
	if place == effect.Local && a.startedAll(c.words()[:min(len(c.words()), 1)]) {
		where.Place = effect.Scratch
	}
	if a.remote != nil && a.remote.Place != effect.Local {
		where = *a.remote
	}
	return a.inside(where, c, func(command *shell.Command) shell.Word {
		command.Args = inner
		return a.Run(command)
	})
}
