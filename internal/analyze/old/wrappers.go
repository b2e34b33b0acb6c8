package old

import (
	"maps"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// wrapperHandler returns the handlers of the programs that run other commands.
func wrapperHandler(name string) handler {
	switch name {
	case "wrap":
		return (*analyzer).wrap
	case "sudo":
		return (*analyzer).sudo
	case "env":
		return (*analyzer).env
	case "dotenv":
		return (*analyzer).dotenv
	case "xargs":
		return (*analyzer).xargs
	case "shell":
		return (*analyzer).shell
	case "shell-text", "session":
		return (*analyzer).shellText
	case "source":
		return (*analyzer).source
	}
	return nil
}

// unwrapped runs a wrapped command. A wrapper is no step on the path to an effect: the user who typed the
// command knows what it does.
func (a *analyzer) unwrapped(inner *shell.Command) shell.Word {
	if len(inner.Args) > 0 && isAssignment(inner.Args[0].Text) {
		inner.Env = maps.Collect(maps.All(inner.Env))
	}
	for ; len(inner.Args) > 0 && isAssignment(inner.Args[0].Text); inner.Args = inner.Args[1:] {
		name, value := "", inner.Args[0]
		name, value.Text, _ = strings.Cut(value.Text, "=")
		inner.Env[name] = value
	}
	if a.unwraps++; a.unwraps > shell.MaxCommands {
		a.Unreadable("commands are wrapped too deeply")
		return shell.Opaque()
	}
	a.via = a.via[:len(a.via)-1]
	return a.Run(inner)
}

func isAssignment(text string) bool {
	name, _, sets := strings.Cut(text, "=")
	return sets && name != "" && !strings.ContainsAny(name, "-/. ")
}

func (a *analyzer) wrap(c *call) shell.Word {
	inner := c.with(c.from(c.meaning.Skip))
	if at := slices.IndexFunc(c.Args, func(w shell.Word) bool { return w.Text == "--" }); at >= 0 && len(inner.Args) > 0 && strings.Contains(inner.Args[0].Text, "@") {
		inner.Args = c.Args[at+1:] // after a list of tool versions
	}
	own := c.before(c.meaning.Skip)
	if dirs := own.values("--directory", "--cwd"); len(dirs) > 0 {
		inner.Dir = a.locate(c.Dir, dirs[0]).real
	}
	inner.Env = a.withEnvFiles(c, own.values("--env-file"))
	if text := own.values("-c"); c.name == "flock" && len(inner.Args) == 0 && len(text) > 0 {
		return a.subshell(c.Command, text[0], nil)
	}
	if len(inner.Args) > 0 && languageOf(inner.Args[0].Text) != "" && !strings.Contains(inner.Args[0].Text, "/") && inner.Args[0].Text != "manage.py" {
		inner.Args = slices.Clone(inner.Args)
		inner.Args[0].Text = "./" + inner.Args[0].Text // as in "uv run script.py"
	}
	if len(inner.Args) > 0 && inner.Args[0].Text == "-" {
		inner.Args = shell.Words("python", "-")
	}
	return a.unwrapped(inner)
}

func (a *analyzer) sudo(c *call) shell.Word {
	a.asRoot = true
	if own := c.before(0); own.has("-i", "-s") && len(c.words()) == 0 {
		a.Unreadable("it opens a shell, and what is typed into that is not seen")
	}
	return a.wrap(c)
}

func (a *analyzer) env(c *call) shell.Word {
	inner := c.with(c.from(0))
	if c.name != "env" || !slices.ContainsFunc(inner.Args, func(w shell.Word) bool { return !isAssignment(w.Text) }) {
		if c.name == "printenv" && len(inner.Args) > 0 {
			return a.Variable(inner.Args[0].Text)
		}
		return shell.Opaque(shell.Mark{Kind: markSecret, Name: environmentName})
	}
	own := c.before(0)
	if dirs := own.values("-C", "--chdir"); len(dirs) > 0 {
		inner.Dir = a.locate(c.Dir, dirs[0]).real
	}
	if own.has("-S", "--split-string") {
		return a.subshell(inner, joined(inner.Args), nil)
	}
	return a.unwrapped(inner)
}

func (a *analyzer) dotenv(c *call) shell.Word {
	if c.operand(0) == "run" {
		c.used++
	}
	files := c.before(0).values("-e", "-f", "--env-file")
	if len(files) == 0 {
		files = shell.Words(".env")
	}
	inner := c.with(c.from(0))
	inner.Env = a.withEnvFiles(c, files)
	return a.unwrapped(inner)
}

// withEnvFiles returns a command's variables, with those of env files added.
func (a *analyzer) withEnvFiles(c *call, files []shell.Word) map[string]shell.Word {
	if len(files) == 0 {
		return c.Env
	}
	env := map[string]shell.Word{}
	for _, word := range files {
		f := a.locate(c.Dir, word)
		text, err := a.textOf(f)
		if err != nil && a.Boundary.IsProduction(f.name) {
			env["DATABASE_URL"] = shell.Word{Text: strings.TrimLeft(f.name, ".")}
		}
		for line := range strings.Lines(text.Text) {
			if name, value, sets := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "="); sets && !strings.HasPrefix(name, "#") {
				env[strings.TrimSpace(name)] = shell.Word{Text: strings.Trim(value, `"' `)}
			}
		}
	}
	maps.Copy(env, c.Env)
	return env
}

// unknownPart is a variable that nothing sets, which keeps an unknown part of a text unknown when it is read.
const unknownPart = "UNKNOWN"

// subshell reads text as a new shell started by a command would.
func (a *analyzer) subshell(c *shell.Command, text shell.Word, args []shell.Word) shell.Word {
	if !a.readable(text) {
		return shell.Opaque()
	}
	defer func(depth int) { a.depth = depth }(a.depth)
	if !a.descend() {
		return shell.Opaque()
	}
	out, _ := shell.Run(a, strings.ReplaceAll(text.Text, shell.Hole, "${"+unknownPart+"}"), shell.Start{Dir: c.Dir, Env: c.Env, Args: args, Stdin: c.Stdin, Shown: c.Shown, Budget: &a.budget})
	return out
}

// readable reports whether text that is to be run is known well enough to be read.
func (a *analyzer) readable(text shell.Word) bool {
	if host, downloaded := text.Marked(markDownload); downloaded {
		a.runForeign(host)
		return false
	}
	if strings.HasPrefix(strings.TrimSpace(text.Text), "$") && text.Open {
		a.Unreadable("it runs text that is computed")
		return false
	}
	return true
}

func (a *analyzer) runForeign(host string) shell.Word {
	a.emit(effect.Effect{Act: effect.RunForeign, Targets: []effect.Target{{Kind: effect.Host, Name: host, Place: a.Boundary.Host(host), Aliases: pieces(host)}}})
	return shell.Opaque()
}

func (a *analyzer) shell(c *call) shell.Word {
	own, args := c.before(0), c.from(0)
	switch {
	case own.has("-n"):
		return shell.Word{}
	case own.has("-c", "--command") && len(args) > 0:
		a.via = a.via[:len(a.via)-1]
		return a.subshell(c.Command, args[0], args[1:])
	case len(args) > 0 && !own.has("-s") && args[0].Text != "-":
		c.Command = c.with(args)
		return a.runFile(c, args[0], "shell")
	case c.Stdin != nil:
		inner := c.with(nil)
		inner.Stdin = nil
		return a.subshell(inner, *c.Stdin, append(shell.Words(c.name), args...))
	}
	a.Unreadable("it opens a shell, and what is typed into that is not seen")
	return shell.Opaque()
}

// shellText handles the programs that are given whole command lines.
func (a *analyzer) shellText(c *call) (out shell.Word) {
	texts := c.values("-c", "--command", "--prepare", "--setup", "--cleanup")
	switch {
	case oneOf(c.name, "hyperfine", "concurrently"):
		texts = append(texts, c.words()...)
	case !oneOf(c.name, "su", "script") || len(texts) == 0:
		texts = []shell.Word{joined(c.from(0))}
	}
	for _, text := range texts {
		out = out.Plus(a.subshell(c.Command, text, nil))
	}
	return out
}

// source handles eval, and the reading of a file into the same shell.
func (a *analyzer) source(c *call) shell.Word {
	text := joined(c.Args[1:])
	if c.name != "eval" && len(c.Args) > 1 {
		f := a.locate(c.Dir, c.Args[1])
		marks := a.read(c.Dir, c.Args[1], true).Marks
		var err error
		switch text, err = a.textOf(f); {
		case f.stream:
			text = shell.Opaque(marks...)
		case f.isSecret():
			for name, value := range a.withEnvFiles(c, c.Args[1:2]) {
				c.Export(name, value.Plus(shell.Word{Marks: []shell.Mark{{Kind: markVariable, Name: name}}}))
			}
			return shell.Word{}
		case a.isForeign(f):
			return shell.Opaque()
		case a.hidesScript(f, "shell", err):
			a.Unreadable(err.Error())
			return shell.Opaque()
		case !a.wroteFile(f.real) && (err != nil || !f.isOurs() || f.is("rebuildable")):
			return shell.Word{} // the user's own profile, or a tool's activation script
		}
		a.lookInto(f)
	}
	if _, tool := text.Marked(markSelected); tool && text.Text == shell.Hole && len(text.Marks) == 1 && a.inProject {
		return shell.Word{}
	}
	if !a.readable(text) || !a.descend() {
		return shell.Opaque()
	}
	if !c.InShell() {
		return a.subshell(c.Command, text, nil)
	}
	return c.Eval(a, strings.ReplaceAll(text.Text, shell.Hole, "${"+unknownPart+"}"))
}
