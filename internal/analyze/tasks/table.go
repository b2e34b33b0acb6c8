package tasks

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// tableAt returns the table at a dotted path in the nearest TOML, YAML or JSON file with a name.
func (s *search) tableAt(name, keys string) (source, map[string]any) {
	hadFile := s.hasFile
	file, found := s.nearest(name)
	if !found {
		return file, nil
	}
	var fields map[string]any
	switch path.Ext(name) {
	case ".yml", ".yaml":
		fields = s.yaml(file)
	case ".json":
		fields = jsonTable(file)
		s.incomplete = s.incomplete || fields == nil
	default:
		s.incomplete = s.incomplete || toml.Unmarshal([]byte(file.text), &fields) != nil
	}
	for key := range strings.SplitSeq(keys, ".") {
		fields = table(fields[key])
	}
	s.hasFile = hadFile || fields != nil
	return file, fields
}

// tableTasks reads the runners that keep a table of tasks in a file, and differ in little but their keys. ENV in a
// key stands for what comes before a colon in the task's name, or for "default".
func (s *search) tableTasks() bool {
	for _, place := range s.Tables {
		filename, keys, _ := strings.Cut(place, ":")
		name := append(slices.Clip(s.Args), "default")[0]
		if before, after, qualified := strings.Cut(name, ":"); qualified && strings.Contains(keys, "ENV") {
			keys, name = strings.Replace(keys, "ENV", before, 1), after
		}
		if file, tasks := s.tableAt(filename, strings.Replace(keys, "ENV", "default", 1)); tasks[name] != nil {
			t := tableFile{s, file, tasks, regexp.MustCompile(`(^|[^$])\{(?:args|posargs)(?::([^{}]*))?\}`)}
			t.run(name, quote(slices.Concat(s.Args[min(len(s.Args), 1):], s.Extra)...), nil)
			return true
		}
	}
	return false
}

type tableFile struct {
	*search
	source
	tasks     map[string]any
	arguments *regexp.Regexp
}

func (t tableFile) run(name, args string, env map[string]string) {
	t.once(name+" "+args, func() {
		for _, hook := range []string{"pre_" + name, name, "post_" + name} {
			t.define(name, t.tasks[hook], args, env)
		}
	})
}

func (t tableFile) define(name string, definition any, args string, env map[string]string) {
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
	for _, key := range []string{"deps", "depends-on", "depends_on", "dependencies", "ref", "task", "run_task", "alias",
		"sequence", "composite", "chain", "parallel", "switch", "steps"} {
		t.nested(func() { t.define(name, task[key], "", env) })
	}
	text := command(task["cmd"]) + scalar(task["shell"]) + scalar(task["run"]) + scalar(task["exec"])
	body := strings.Join(scalars(task["script"]), "\n") + scalar(task["call"])
	if task["command"] != nil {
		text = command(task["command"]) + " " + command(task["args"])
	} else if module, function, calls := strings.Cut(body, ":"); calls && isName(strings.ReplaceAll(module, ".", "")) {
		function, _, _ = strings.Cut(function, "(")
		text, args = "python -c "+quote("import "+module+"; "+module+"."+function+"()"), ""
	} else if body != "" {
		text = script(body)
	}
	if text = strings.TrimSpace(text); text != "" {
		t.add(inDir(t.step(t.withArguments(text, args), env), scalar(task["cwd"])+scalar(task["working_dir"])))
	}
}

// withArguments puts a task's arguments where it asks for them, or else at its end.
func (t tableFile) withArguments(text, args string) string {
	if !t.arguments.MatchString(text) {
		return text + " " + args
	} else if args == "" {
		return t.arguments.ReplaceAllString(text, "$1$2")
	}
	return t.arguments.ReplaceAllString(text, "${1}"+strings.ReplaceAll(args, "$", "$$"))
}

// cargoAlias reads the aliases in .cargo/config.toml.
func (s *search) cargoAlias() bool {
	file, aliases := s.tableAt(".cargo/config.toml", "alias")
	if len(s.Args) == 0 || aliases[s.Args[0]] == nil {
		return false
	}
	s.add(Step{Text: "cargo " + command(aliases[s.Args[0]]) + " " + quote(s.Args[1:]...), Dir: s.Dir, File: file.path})
	return true
}
