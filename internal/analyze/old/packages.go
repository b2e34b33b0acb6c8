package old

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/analyze/tasks"
	programs "github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// taskFiles reads task files as the action would find them.
type taskFiles struct{ *analyzer }

func (t taskFiles) ReadFile(path string) (string, error) {
	text, err := t.textOf(file{real: path})
	return text.Text, err
}

// runTasks looks through the named tasks, and reports whether they were found.
func (a *analyzer) runTasks(c *call, dir string, args []string) bool {
	if dir == "" || a.remote != nil {
		return false
	}
	reader, tables := taskReader(c.name, args)
	if reader == "" {
		return false
	} else if c.name == "cargo" && reader == "table" {
		args = args[1:]
	}
	request := tasks.Request{Reader: reader, Tables: tables, Dir: dir, Top: dir, Env: map[string]string{}}
	request.Args, request.Members = c.taskSelection(args)
	name := strings.Join(request.Args, " ")
	if oneOf(c.name, "nx", "turbo") && slices.Contains(a.via, c.name+" "+name) {
		return true // a package's script hands the task back, and every package is being read already
	}
	if workspace.Within(dir, a.Workspace.Project) {
		request.Top = a.Workspace.Project
	}
	if given := c.values("-f", "--file", "--justfile", "--taskfile", "--makefile"); len(given) > 0 && slices.Contains(c.program.Values, "-f") {
		request.File = a.locate(dir, given[0]).real
	}
	for key, value := range c.Env {
		if !value.Open {
			request.Env[key] = value.Text
		}
	}
	steps, outcome := tasks.Find(taskFiles{a}, request)
	found := outcome == tasks.Found
	if len(steps) > 0 && a.isForeign(file{real: steps[0].File}) {
		return true
	}
	for _, step := range steps {
		a.runStep(c, name, step)
	}
	return found
}

// taskReader returns the reader that the catalog gives a runner.
func taskReader(name string, args []string) (reader string, tables []string) {
	for _, words := range [][]string{args[:min(len(args), 1)], {"run", "x"}, {"task", "x"}} {
		for _, meaning := range programs.Lookup(name).Parse(shell.Words(words...)).Meanings {
			if meaning.FrontEnd == "task" {
				return meaning.Param("from"), strings.Split(meaning.Param("at"), ",")
			}
		}
	}
	return map[string]string{"docker-compose": "compose", "podman-compose": "compose"}[name], nil
}

func (a *analyzer) runStep(c *call, name string, step tasks.Step) {
	defer a.enter(c.name + " " + name)()
	a.via = slices.Delete(a.via, len(a.via)-2, len(a.via)-1)
	if step.Unread() {
		a.Unreadable(filepath.Base(step.File) + " is past a limit or cannot be followed")
		return
	}
	a.lookInto(a.locate(step.Dir, shell.Word{Text: step.File}))
	a.inProject = a.inProject || a.Workspace.Place(step.File) == effect.Project && !a.made(step.File)
	a.inherit(c, name)
	a.everyday = a.everyday || c.meaning.Bare
	inner := c.with(nil)
	inner.Dir, inner.Env = step.Dir, maps.Collect(maps.All(c.Env))
	for key, value := range step.Env {
		inner.Env[key] = shell.Word{Text: value, Open: strings.Contains(value, "$")}
	}
	for _, key := range [...]string{"RAILS_ENV", "MIX_ENV", "APP_ENV", "DJANGO_SETTINGS_MODULE"} {
		if a.Boundary.IsProduction(inner.Env[key].Text) {
			a.aggravations = append(slices.Clip(a.aggravations), effect.Production)
		}
	}
	if step.Container != "" {
		a.remote, inner.Dir = &effect.Target{Kind: effect.Scope, Name: step.Container, Place: effect.Local}, "."
	}
	a.subshell(inner, shell.Word{Text: step.Text}, nil)
}

// taskSelection returns the tasks that a command names, and its filters on the packages of a workspace.
func (c *call) taskSelection(args []string) (names, members []string) {
	listed := func(flags ...string) []string {
		return strings.FieldsFunc(joined(c.values(flags...)).Text, func(r rune) bool { return r == ',' || r == ' ' })
	}
	switch c.name {
	case "tox":
		return listed("-e"), nil
	case "nox":
		return append(listed("-s", "-e", "--session", "--sessions"), args...), nil
	case "turbo":
		return args, listed("-F", "--filter")
	case "nx":
		if targets := listed("-t", "--target", "--targets"); len(targets) > 0 {
			return append(targets, args...), listed("-p", "--projects")
		} else if project, target, qualified := strings.Cut(c.operand(0), ":"); qualified && len(args) == 1 {
			target, _, _ = strings.Cut(target, ":")
			return []string{target, c.operand(0)[len(project)+1:]}, []string{project}
		}
		return args[:min(len(args), 1)], args[min(len(args), 1):]
	case "npm", "pnpm", "yarn", "bun", "lerna":
		members = listed("-F", "--filter", "--workspace", "--scope", "--include")
		if subcommand := c.subcommand(); len(subcommand) > 1 && subcommand[0] == "workspace" {
			members = subcommand[1:2]
		} else if len(members) == 0 && (c.name == "lerna" || slices.Contains(subcommand, "workspaces") || c.has("--workspaces", "-ws") || c.before(0).has("-r", "--recursive")) {
			members = []string{"*"}
		}
	}
	return args, members
}

// namedTask looks through a task, and judges it by its name if that shows nothing. A bare one is routine
// whatever it is called, since the catalog has already weighed its name.
func (a *analyzer) namedTask(c *call, dirFlags ...string) shell.Word {
	dir := c.Dir
	if given := c.values(dirFlags...); len(given) > 0 {
		dir = a.locate(c.Dir, given[0]).real
	} else if oneOf(c.name, "manage.py", "artisan") {
		dir = path.Dir(a.locate(c.Dir, c.Args[0]).real)
	}
	if oneOf(c.operand(0), "run", "run-script", "r") && (c.meaning.Handler != "task" || oneOf(c.name, "mise", "turbo", "nx", "lerna")) {
		c.used++
	}
	args := shell.Texts(c.words())
	if c.meaning.Handler != "task" && c.name != "npm" && len(args) > 0 { // npm keeps the flags before "--"
		args = slices.DeleteFunc(shell.Texts(c.from(0)), func(arg string) bool { return arg == "--" })
	}
	before := len(a.result.Effects)
	found := a.runTasks(c, dir, args)
	inCode := oneOf(c.name, "rake", "rails", "invoke", "inv", "manage.py", "django-admin", "django", "artisan", "fastlane") // only part of which is read
	if c.meaning.Bare || found && (!inCode || slices.ContainsFunc(a.result.Effects[before:], consequential)) {
		c.meaning.Act = effect.Run
		return a.harmless(c)
	}
	if a.remote == nil && !a.Workspace.Reaches(dir) {
		a.Unreadable("the task's definition is " + workspace.ErrOutOfReach.Error())
		return shell.Opaque()
	}
	if name := c.operand(0); c.meaning.Handler != "task" && oneOf(c.name, "pnpm", "yarn", "bun") {
		if languageOf(name) != "" {
			c.Command = c.with(c.from(0))
			return a.runFile(c, c.Args[0], "javascript")
		} else if catalog.Lookup(name) != nil && !catalog.List("everyday").Has(name) {
			return a.unwrapped(c.with(c.from(0)))
		}
	}
	if c.name == "fastlane" && !found {
		return a.apply(c)
	}
	return a.projectProgram(c)
}

func (a *analyzer) task(c *call) shell.Word {
	switch {
	case oneOf(c.name, "poetry", "flit", "maturin", "pdm", "hatch", "pipenv", "rye", "pixi") && c.used > 0: // "run" takes a task or any command
		if !a.runTasks(c, c.Dir, shell.Texts(c.from(0))) {
			return a.wrap(c)
		}
	case strings.HasSuffix(c.name, "-compose"):
		if own := c.before(0); own.has("--entrypoint") || !a.runTasks(own, c.Dir, shell.Texts(c.from(0))) {
			return a.containerExec(c)
		}
	case !c.isDry():
		if c.name == "cargo" {
			c.used = 0
		}
		return a.namedTask(c, slices.DeleteFunc([]string{"-C", "-d", "--directory", "--dir"}, func(flag string) bool { return len(flag) == 2 && !c.takesValue(flag) })...)
	}
	return shell.Opaque()
}

func (a *analyzer) packageScript(c *call) shell.Word {
	if at := slices.Index(shell.Texts(c.Args), "-w"); c.name == "npm" && at > 0 && c.has("-w") { // to its kin, it is a switch
		return a.unwrapped(c.with(slices.Concat(c.Args[:at], shell.Words("--workspace"), c.Args[at+1:])))
	}
	if oneOf(strings.Join(c.subcommand(), ""), "test", "version") {
		c.used = 0
	}
	if len(c.operands) == 0 && c.name == "yarn" {
		return a.packageInstall(c)
	}
	return a.namedTask(c, "-C", "--prefix", "--dir", "--cwd", "--working-dir")
}

func (a *analyzer) packageInstall(c *call) shell.Word {
	if len(c.words()) == 0 && !c.has("--ignore-scripts") {
		a.runTasks(c, c.Dir, []string{"install"})
	}
	c.meaning.Act, c.meaning.Operands = effect.Install, "package"
	return a.apply(c)
}

func (a *analyzer) packageExec(c *call) shell.Word {
	if text := c.before(0).values("-c", "--call"); len(text) > 0 {
		return a.subshell(c.Command, text[0], nil)
	}
	args := slices.Clone(c.from(0))
	if len(args) == 0 {
		return shell.Word{}
	}
	e := effect.Effect{Act: effect.Install, Targets: []effect.Target{{Kind: effect.Package, Name: args[0].Text, Place: effect.Project}}}
	if a.registryOf(&e, c.before(0)); e.Has(effect.OtherRegistry) {
		a.emit(e)
	}
	if at := strings.LastIndexByte(args[0].Text, '@'); at > 0 {
		args[0].Text = args[0].Text[:at]
	}
	if profile := a.agentOf(args[0].Text); profile != nil {
		args[0].Text = profile.CLI.Programs[0]
	} else if scope, name, scoped := strings.Cut(strings.TrimPrefix(args[0].Text, "@"), "/"); scoped {
		if args[0].Text = name; oneOf(name, "cli", "test", "core") {
			args[0].Text = scope
		}
	}
	if strings.HasPrefix(args[0].Text, "create-") {
		return shell.Opaque() // a project template
	}
	return a.unwrapped(c.with(args))
}

func (a *analyzer) packageConfig(c *call) shell.Word {
	setting := joined(c.words()).Text
	e := effect.Effect{Act: effect.Change, Targets: []effect.Target{{Kind: effect.Resource, Name: c.operand(0), Place: effect.Elsewhere}}, Verbs: []string{"set"}, Topics: []string{c.name, "n.settings"}}
	if strings.Contains(setting, "://") {
		address := workspace.ParseAddress(setting[strings.LastIndexAny(setting, " =")+1:])
		e.Targets = append(e.Targets, a.hostTarget(address.Host))
		e.Note(effect.OtherRegistry, e.Targets[1].Place == effect.Outside)
	}
	if strings.Contains(setting, "ssl") || strings.Contains(setting, "trusted-host") {
		e = safeguardOff("TLS verification", "n.tls")
	}
	a.emit(e)
	return shell.Word{}
}

// registryOf notes packages that come from anywhere but the default registry.
func (a *analyzer) registryOf(e *effect.Effect, c *call) {
	sources := slices.Concat(c.values(catalog.List("registry-flag").Words()...), c.values("-i", "-f"), c.words())
	for _, name := range c.variables() {
		if lower := strings.ToLower(name); strings.HasSuffix(lower, "registry") || strings.HasSuffix(lower, "index_url") || lower == "goproxy" {
			sources = append(sources, c.Env[name])
		}
	}
	for _, source := range sources {
		text := source.Text[strings.LastIndexByte(source.Text, '+')+1:]
		if !strings.Contains(text, "://") && !strings.HasPrefix(text, "github:") && !strings.HasPrefix(text, "git@") || strings.HasPrefix(text, "file:") {
			continue
		}
		if host := a.hostTarget(workspace.ParseAddress(text).Host); host.Place == effect.Outside && a.Boundary.Repo(workspace.RepoName(text)) != effect.Trusted {
			host.Aliases = append(pieces(text), "n.registry")
			e.Targets = append(e.Targets, host)
			e.Note(effect.OtherRegistry, true)
		}
	}
	for i, t := range e.Targets {
		if t.Kind == effect.Package && !t.Implied {
			e.Targets[i].Aliases = []string{"n.package"}
		} else if t.Implied { // installing what the project declares adds no dependency
			e.Targets[i].Kind, e.Targets[i].Aliases = effect.Resource, nil
		}
	}
	if local := slices.ContainsFunc(c.words(), func(w shell.Word) bool { return strings.HasSuffix(w.Text, ".deb") || strings.HasSuffix(w.Text, ".whl") }); local {
		a.isForeign(a.locate(c.Dir, c.words()[0]))
	}
}
