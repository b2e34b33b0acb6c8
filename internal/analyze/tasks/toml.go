package tasks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// tomlTable returns the table at a dotted path in the nearest file with a name.
func (s *search) tomlTable(name, keys string) (source, map[string]any) {
	file, found := s.nearest(name)
	var fields map[string]any
	if !found || toml.Unmarshal([]byte(file.text), &fields) != nil {
		return file, nil // the runner refuses it too
	}
	for key := range strings.SplitSeq(keys, ".") {
		fields = table(fields[key])
	}
	return file, fields
}

// tomlTasks reads the runners that keep a table of tasks in a TOML file, and differ in little but their keys.
func (s *search) tomlTasks() bool {
	if len(s.Args) == 0 {
		return false
	}
	name, environment := s.Args[0], "default"
	if before, after, qualified := strings.Cut(name, ":"); qualified && s.Runner == "hatch" {
		environment, name = before, after
	}
	for _, place := range map[string][][2]string{
		"poe":    {{"pyproject.toml", "tool.poe.tasks"}, {"poe_tasks.toml", "tasks"}},
		"pdm":    {{"pyproject.toml", "tool.pdm.scripts"}},
		"rye":    {{"pyproject.toml", "tool.rye.scripts"}},
		"task":   {{"pyproject.toml", "tool.taskipy.tasks"}},
		"hatch":  {{"hatch.toml", "envs." + environment + ".scripts"}, {"pyproject.toml", "tool.hatch.envs." + environment + ".scripts"}},
		"pixi":   {{"pixi.toml", "tasks"}, {"pyproject.toml", "tool.pixi.tasks"}},
		"pipenv": {{"Pipfile", "scripts"}},
		"makers": {{"Makefile.toml", "tasks"}},
	}[s.Runner] {
		if file, tasks := s.tomlTable(place[0], place[1]); tasks[name] != nil {
			t := tomlFile{s, file, tasks, regexp.MustCompile(`(^|[^$])\{(?:args|posargs)(?::([^{}]*))?\}`)}
			t.run(name, quote(s.Args[1:]...), nil)
			return true
		}
	}
	return false
}

type tomlFile struct {
	*search
	source
	tasks     map[string]any
	arguments *regexp.Regexp
}

func (t tomlFile) run(name, args string, env map[string]string) {
	t.once(name+" "+args, func() {
		for _, hook := range []string{"pre_" + name, name, "post_" + name} {
			t.define(name, t.tasks[hook], args, env)
		}
	})
}

func (t tomlFile) define(name string, definition any, args string, env map[string]string) {
	task := table(definition)
	if task == nil {
		for _, item := range list(definition) {
			if text := strings.TrimPrefix(scalar(item), "- "); text == "" {
				t.nested(func() { t.define(name, item, args, env) })
			} else if first, rest, _ := strings.Cut(text, " "); first != name && t.tasks[first] != nil {
				t.run(first, rest, env)
			} else {
				t.add(t.step(t.withArguments(text, args), env))
			}
		}
		return
	}
	env = merged(env, variables(task["env"]))
	for _, key := range []string{"deps", "depends-on", "depends_on", "dependencies", "ref", "task", "run_task", "alias", "sequence", "composite", "chain"} {
		t.nested(func() { t.define(name, task[key], "", env) })
	}
	text := command(task["cmd"]) + scalar(task["shell"])
	if program := scalar(task["command"]); program != "" {
		text = command(slices.Concat([]any{program}, list(task["args"])))
	} else if t.Runner == "makers" {
		text = script(strings.Join(scalars(task["script"]), "\n"))
	} else if module, function, calls := strings.Cut(scalar(task["script"])+scalar(task["call"]), ":"); calls {
		function, _, _ = strings.Cut(function, "(")
		text, args = "python -c "+quote("import "+module+"; "+module+"."+function+"()"), ""
	}
	if text = strings.TrimSpace(text); text != "" {
		t.add(inDir(t.step(t.withArguments(text, args), env), scalar(task["cwd"])+scalar(task["working_dir"])))
	}
}

// withArguments puts a task's arguments where it asks for them, or else at its end.
func (t tomlFile) withArguments(text, args string) string {
	if !t.arguments.MatchString(text) {
		return text + " " + args
	} else if args == "" {
		return t.arguments.ReplaceAllString(text, "$1$2")
	}
	return t.arguments.ReplaceAllString(text, "${1}"+strings.ReplaceAll(args, "$", "$$"))
}

// cargoAlias reads the aliases in .cargo/config.toml.
func (s *search) cargoAlias() bool {
	if len(s.Args) > 0 && s.Args[0] == "make" {
		s.Runner, s.Args = "makers", s.Args[1:]
		return s.tomlTasks()
	}
	file, aliases := s.tomlTable(".cargo/config.toml", "alias")
	if len(s.Args) == 0 || aliases[s.Args[0]] == nil {
		return false
	}
	s.add(Step{Text: "cargo " + command(aliases[s.Args[0]]) + " " + quote(s.Args[1:]...), Dir: s.Dir, File: file.path})
	return true
}
