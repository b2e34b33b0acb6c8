package tasks

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
)

// maxYAML bounds the YAML that is parsed, which takes more than linear time when it nests deeply.
const maxYAML = 128 << 10

// taskfile is a decoded Taskfile.yml.
type taskfile struct {
	*search
	source
	config map[string]any
	base   string            // where its tasks run
	vars   map[string]string // its own, the command line's and those of the file that includes it
	root   *taskfile
}

func taskfileNames() []string {
	return []string{"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}
}

func (s *search) taskfileTasks() (found bool) {
	file, ok := s.nearest(taskfileNames()...)
	if !ok {
		return s.tableTasks() // another runner has the same name
	}
	given, names := assignments(s.Args)
	t := s.parseTaskfile(file, file.dir(), merged(map[string]string{"ROOT_DIR": file.dir(), "USER_WORKING_DIR": s.Dir}, given))
	t.root, t.vars = t, merged(t.vars, given)
	if len(names) == 0 {
		names = []string{"default"}
	}
	t.vars["CLI_ARGS"] = quote(s.Extra...)
	found = true
	for _, name := range names {
		found = t.run(name, nil) && found
	}
	return found
}

// yaml decodes a file. One that cannot be decoded here may still be run, so the search is then incomplete.
func (s *search) yaml(file source) (fields map[string]any) {
	brackets := strings.Count(file.text, "[") + strings.Count(file.text, "{")
	if len(file.text) > maxYAML || brackets > 8000 || yaml.Unmarshal([]byte(file.text), &fields) != nil {
		s.incomplete = true
	}
	return fields
}

func (s *search) parseTaskfile(file source, base string, inherited map[string]string) *taskfile {
	t := &taskfile{search: s, source: file, base: base, config: s.yaml(file)}
	t.vars = merged(inherited, map[string]string{"TASKFILE_DIR": file.dir(), "TASK_EXE": "task"})
	t.vars = merged(t.vars, t.evaluate(t.config["vars"], t.vars))
	return t
}

// named returns the task with a name or an alias, in its long form, or nil.
func (t *taskfile) named(name string) map[string]any {
	tasks := table(t.config["tasks"])
	definition, found := tasks[name]
	for _, task := range tasks {
		if !found && t.spend(0) && slices.Contains(list(table(task)["aliases"]), any(name)) {
			definition, found = task, true
		}
	}
	if task := table(definition); task != nil || !found {
		return task
	}
	return map[string]any{"cmds": definition}
}

// matching returns the name with wildcards that a name fits, and what they stand for, as variables.
func (t *taskfile) matching(name string) (pattern string, parts map[string]string) {
	for _, pattern := range slices.Sorted(maps.Keys(table(t.config["tasks"]))) {
		if !strings.Contains(pattern, "*") || !t.spend(len(pattern)) {
			continue
		}
		wild, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, "(.*)") + "$")
		if err != nil || !wild.MatchString(name) {
			continue
		}
		parts = map[string]string{}
		for i, part := range wild.FindStringSubmatch(name)[1:] {
			parts[fmt.Sprint("MATCH ", i)] = part
		}
		return pattern, parts
	}
	return "", nil
}

func (t *taskfile) run(name string, given map[string]string) bool {
	if name, fromRoot := strings.CutPrefix(name, ":"); fromRoot {
		return t.root.run(name, given)
	}
	task := t.named(name)
	if pattern, parts := t.matching(name); task == nil && pattern != "" {
		task, given = t.named(pattern), merged(given, parts)
	}
	if task == nil {
		return t.runIncluded(name, given)
	}
	t.once(fmt.Sprint(t.path, t.base, name, given), func() {
		vars := merged(t.vars, given, map[string]string{"TASK": name})
		vars = merged(vars, t.evaluate(task["vars"], vars))
		env := merged(t.evaluate(t.root.config["env"], vars), t.evaluate(t.config["env"], vars), t.evaluate(task["env"], vars))
		vars = merged(env, vars)
		for _, dependency := range list(task["deps"]) {
			t.call(dependency, vars)
		}
		for _, command := range slices.Concat(list(task["preconditions"]), list(task["status"]), list(task["cmd"]), list(task["cmds"])) {
			if deferred := table(command)["defer"]; deferred != nil {
				command = deferred
			}
			if fields := table(command); fields["task"] != nil {
				t.call(command, vars)
			} else if text := scalar(command) + scalar(fields["cmd"]) + scalar(fields["sh"]); text != "" {
				t.add(inDir(Step{Text: t.expand(text, vars), Dir: t.base, Env: env, File: t.path}, t.expand(scalar(task["dir"]), vars)))
			}
		}
	})
	return true
}

func (t *taskfile) call(call any, vars map[string]string) {
	name := t.expand(scalar(call)+scalar(table(call)["task"]), vars)
	if !t.run(name, t.evaluate(table(call)["vars"], vars)) {
		t.incomplete = true
	}
}

// runIncluded runs NAMESPACE:TASK, or a task of a file whose names are flattened into this one's.
func (t *taskfile) runIncluded(name string, given map[string]string) (found bool) {
	includes := table(t.config["includes"])
	for _, namespace := range slices.Sorted(maps.Keys(includes)) {
		include := includes[namespace]
		first, rest, _ := strings.Cut(name, ":")
		if table(include)["flatten"] == true {
			rest = name
		} else if first != namespace && !slices.Contains(scalars(table(include)["aliases"]), first) {
			continue
		}
		path := resolve(t.dir(), t.expand(scalar(include)+scalar(table(include)["taskfile"]), t.vars))
		if file, ok := t.in(path, append(taskfileNames(), path)...); ok && !found {
			vars := merged(t.vars, t.evaluate(table(include)["vars"], t.vars))
			inner := t.parseTaskfile(file, resolve(t.base, scalar(table(include)["dir"])), vars)
			inner.root = t.root
			t.nested(func() { found = inner.run(cmp.Or(rest, "default"), given) })
		}
	}
	return found
}

// evaluate returns the values of a vars or env table, whose entries may refer to each other and to outer.
func (t *taskfile) evaluate(definitions any, outer map[string]string) map[string]string {
	values, fields := map[string]string{}, table(definitions)
	begun := map[string]bool{}
	var lookup func(name string) (string, bool)
	lookup = func(name string) (string, bool) {
		if definition, own := fields[name]; own && !begun[name] {
			begun[name] = true
			if command := scalar(table(definition)["sh"]); command != "" {
				command = t.render(command, lookup)
				t.add(t.step(discarded(command), nil))
				values[name] = output(command)
			} else {
				values[name] = t.render(scalar(definition), lookup)
			}
		}
		if value, done := values[name]; done {
			return value, true
		}
		value, set := outer[name]
		return value, set
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		lookup(name)
	}
	return values
}

func (t *taskfile) expand(text string, vars map[string]string) string {
	return t.render(text, func(name string) (string, bool) { value, set := vars[name]; return value, set })
}

// render fills in a Go template, as far as {{.NAME}} and default go. Both sides of an if are kept.
func (t *taskfile) render(text string, lookup func(string) (string, bool)) string {
	return t.template(text, func(expression string) string {
		words := strings.Fields(expression)
		if len(words) == 0 || slices.Contains([]string{"if", "else", "end", "range", "with"}, words[0]) {
			return " "
		}
		if len(words) == 3 && words[0] == "index" {
			words = []string{words[1] + " " + words[2]}
		}
		if len(words) == 3 && words[0] == "default" {
			words = []string{words[2], "|", "default", words[1]}
		}
		name, isVariable := strings.CutPrefix(words[0], ".")
		hasDefault := len(words) == 4 && words[2] == "default" && strings.HasPrefix(words[3], `"`)
		if !isVariable || len(words) > 1 && !hasDefault {
			return unknown
		}
		if value, _ := lookup(name); value != "" {
			return value
		} else if hasDefault && t.Env[name] == "" {
			return strings.Trim(words[3], `"`)
		} else if _, set := lookup(name); set {
			return ""
		}
		return t.environment(name)
	})
}
