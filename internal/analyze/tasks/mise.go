package tasks

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// miseFile is a decoded mise.toml.
type miseFile struct {
	*search
	source
	config map[string]any
	root   string // where its tasks run
}

func (s *search) miseTasks() (found bool) {
	m := miseFile{search: s, source: source{path: filepath.Join(s.Top, "mise.toml")}}
	if file, ok := s.nearest("mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml", ".mise/config.toml"); ok {
		m.source, s.incomplete = file, s.incomplete || toml.Unmarshal([]byte(file.text), &m.config) != nil
	}
	m.root = m.dir()
	for _, folder := range []string{"mise", ".mise", ".config"} {
		m.root = strings.TrimSuffix(m.root, string(filepath.Separator)+folder)
	}
	if len(s.Args) == 0 {
		return m.run([]string{"default"})
	}
	found = true
	for _, call := range strings.Split(strings.Join(slices.Concat(s.Args, s.Extra), "\x00"), "\x00:::\x00") {
		found = m.run(strings.Split(call, "\x00")) && found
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
	return m.runFiles(call) || found
}

// runFiles adds the tasks that are scripts in a folder of tasks.
func (m miseFile) runFiles(call []string) (found bool) {
	name := strings.ReplaceAll(call[0], ":", "/")
	for _, folder := range []string{"mise-tasks/", ".mise-tasks/", "mise/tasks/", ".mise/tasks/", ".config/mise/tasks/"} {
		for _, pattern := range []string{name, name + ".*", name + "/_default"} {
			for _, path := range m.glob(m.root, folder+pattern) {
				if file, ok := m.read(path); ok {
					found = true
					m.once(path+quote(call[1:]...), func() { m.fileTask(file, call[1:]) })
				}
			}
		}
	}
	return found
}

func (m miseFile) fileTask(file source, args []string) {
	task := map[string]any{"file": file.path}
	for line := range strings.Lines(file.text) {
		if _, setting, marked := strings.Cut(strings.Replace(line, "[MISE]", "MISE", 1), "MISE "); marked && line[0] == '#' {
			m.incomplete = m.incomplete || toml.Unmarshal([]byte(setting), &task) != nil && strings.HasPrefix(setting, "depends")
		}
	}
	m.task(task, args)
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
		commands = []any{quote(resolve(m.root, file))}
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
		step := Step{Text: script(m.expand(text, env)), Dir: m.root, Env: env, File: m.path}
		m.add(inDir(step, m.expand(scalar(task["dir"]), env)))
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
			return m.root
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
