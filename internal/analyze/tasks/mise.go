package tasks

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// miseFile is a decoded mise.toml.
type miseFile struct {
	*search
	source
	config map[string]any
}

func (s *search) miseTasks() (found bool) {
	file, ok := s.nearest("mise.toml", ".mise.toml")
	if !ok {
		return false
	}
	m := miseFile{search: s, source: file}
	if toml.Unmarshal([]byte(file.text), &m.config) != nil {
		return false // mise refuses it too
	}
	if len(s.Args) == 0 {
		return m.run([]string{"default"})
	}
	for _, call := range strings.Split(strings.Join(s.Args, "\x00"), "\x00:::\x00") {
		found = m.run(strings.Split(call, "\x00")) || found
	}
	return found
}

// run adds the tasks that a call's first word names, by name, alias or pattern.
func (m miseFile) run(call []string) (found bool) {
	tasks := table(m.config["tasks"])
	if len(call) == 0 || !m.spend(64*len(tasks)) {
		return false
	}
	for _, name := range slices.Sorted(maps.Keys(tasks)) {
		matches, _ := path.Match(call[0], name)
		if matches || slices.Contains(list(table(tasks[name])["alias"]), any(call[0])) {
			found = true
			m.once(name+" "+quote(call[1:]...), func() { m.task(tasks[name], call[1:]) })
		}
	}
	return found
}

func (m miseFile) task(definition any, args []string) {
	task := table(definition)
	if task == nil {
		task = map[string]any{"run": definition}
	}
	env := map[string]string{}
	for _, layer := range []any{m.config["env"], task["env"]} {
		for name, value := range table(layer) {
			if name != "_" {
				env[name] = m.expand(scalar(value), nil)
			}
		}
	}
	m.calls(task["depends"])
	commands := list(task["run"])
	if file := scalar(task["file"]); file != "" {
		commands = []any{quote(resolve(m.dir(), file))}
	}
	for i, command := range commands {
		m.calls(table(command)["task"])
		m.calls(table(command)["tasks"])
		text := strings.TrimSpace(scalar(command))
		if text == "" {
			continue
		}
		if i == len(commands)-1 && !strings.HasPrefix(text, "#!") && !strings.Contains(text, "arg(") {
			text += " " + quote(args...)
		}
		m.add(inDir(m.step(script(m.expand(text, env)), env), m.expand(scalar(task["dir"]), env)))
	}
	m.calls(task["depends_post"])
}

func (m miseFile) calls(value any) {
	for _, call := range list(value) {
		_, words := assignments(strings.Fields(scalar(call) + scalar(table(call)["task"])))
		m.run(words)
	}
}

func (m miseFile) expand(text string, env map[string]string) string {
	return m.template(text, func(expression string) string {
		switch scope, name, _ := strings.Cut(expression, "."); {
		case expression == "config_root":
			return m.dir()
		case expression == "cwd":
			return m.Dir
		case scope == "vars" && table(m.config["vars"])[name] != nil:
			return m.expand(scalar(table(m.config["vars"])[name]), env)
		case scope == "env" && env[name] != "":
			return env[name]
		case scope == "env":
			return m.environment(name)
		}
		return unknown
	})
}
