package tasks

import (
	"path/filepath"
	"regexp"
	"strings"
)

// rakefile holds the tasks of a Rakefile. Ruby is not parsed: a block ends at the next line that is indented
// no further than its first.
type rakefile struct {
	*search
	source
	tasks                                map[string][]rakeTask
	constants                            map[string]string
	header, words, command, interpolated *regexp.Regexp
}

type rakeTask struct {
	path        string
	scope       string // its namespaces, each followed by a colon
	needs, body []string
}

const rubyString = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

func newRakefile(s *search, file source) *rakefile {
	return &rakefile{
		search: s, source: file, tasks: map[string][]rakeTask{}, constants: map[string]string{},
		header: regexp.MustCompile(`^(task|multitask|file|namespace)[ (]\s*:?["']?([\w:./-]*\w)["']?(.*?)` +
			`(?:\s(do\b|\{)\s*(?:\|.*?\|)?(.*))?$`),
		words: regexp.MustCompile(`\w[\w:./-]*`),
		command: regexp.MustCompile(`\b(?:sh|system|exec)[ (]\s*((?:(?:` + rubyString + `)(?:,\s*)?)+)` +
			`(?:\w+: .*|(\s*[+%].*|[\w*@].*))?\)?`),
		interpolated: regexp.MustCompile(`#\{[^}]*\}`),
	}
}

func (s *search) rakeTasks() (found bool) {
	file, ok := s.nearest("Rakefile", "rakefile", "Rakefile.rb", "rakefile.rb")
	if !ok { // Rails finds lib/tasks without one
		file = source{path: filepath.Join(s.Dir, "Rakefile")}
	}
	r := newRakefile(s, file)
	r.parse(file.path, strings.Split(file.text, "\n"), "")
	for _, pattern := range []string{"lib/tasks/**/*.rake", "rakelib/*.rake", "tasks/*.rake"} {
		for _, path := range s.glob(file.dir(), pattern) {
			more, _ := s.read(path)
			r.parse(path, strings.Split(more.text, "\n"), "")
		}
	}
	env, names := assignments(s.Args)
	if len(names) == 0 {
		names = []string{"default"}
	}
	for _, name := range names {
		name, _, _ = strings.Cut(name, "[")
		found = r.run("", name, env) || found
	}
	return found
}

func (r *rakefile) parse(path string, lines []string, scope string) {
	for i := 0; i < len(lines) && r.spend(len(lines[i])); i++ {
		line, start := strings.TrimSpace(lines[i]), i
		if name, value, _ := strings.Cut(line, " = "); isName(name) && strings.IndexAny(value, `"'`) == 0 && quotedSize(value) > 0 {
			r.constants[name] = r.text(value[:quotedSize(value)])
		}
		match := r.header.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		i = blockEnd(lines, start) - 1
		body := lines[start+1 : i+1]
		if match[1] == "namespace" {
			r.nested(func() { r.parse(path, body, scope+match[2]+":") })
			continue
		}
		if inline := strings.TrimSuffix(strings.TrimSuffix(match[5], "}"), "end"); strings.TrimSpace(inline) != "" {
			body = append([]string{inline}, body...)
		}
		needs := match[3]
		if match[4] == "" {
			needs += " " + strings.Join(body, " ")
		}
		r.tasks[scope+match[2]] = append(r.tasks[scope+match[2]], rakeTask{path, scope, r.words.FindAllString(needs, -1), body})
	}
}

// run adds a task, looking for it from the innermost namespace outwards.
func (r *rakefile) run(scope, name string, env map[string]string) bool {
	for r.tasks[scope+name] == nil {
		if scope == "" {
			return false
		}
		scope = scope[:strings.LastIndexByte(scope[:len(scope)-1], ':')+1]
	}
	r.once(scope+name, func() {
		for _, task := range r.tasks[scope+name] {
			for _, need := range task.needs {
				r.need(task.scope, need, task.path, env)
			}
			r.block(task.path, task.body, env)
		}
	})
	return true
}

// need adds a task that another brings along. The database tasks of Rails stand in no file, and are judged by name.
func (r *rakefile) need(scope, name, path string, env map[string]string) {
	if !r.run(scope, name, env) && strings.HasPrefix(name, "db:") {
		r.add(Step{Text: quote("rails", name), Dir: r.dir(), Env: env, File: path})
	}
}

func (r *rakefile) block(path string, lines []string, env map[string]string) {
	add := func(text string) { r.add(Step{Text: text, Dir: r.dir(), Env: env, File: path}) }
	var ruby []string
	for _, line := range lines {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
			continue
		}
		if _, invoked, found := strings.Cut(line, "Rake::Task["); found {
			if name := r.words.FindString(invoked); strings.Contains(invoked, "].invoke") || strings.Contains(invoked, "].execute") {
				r.need("", name, path, env)
			}
			continue
		}
		line = r.command.ReplaceAllStringFunc(line, func(call string) string {
			var words []string
			match := r.command.FindStringSubmatch(call)
			for rest := match[1]; rest != ""; rest = strings.TrimLeft(rest, ", \t") {
				size := quotedSize(rest)
				if size < 0 || rest[0] != '"' && rest[0] != '\'' {
					return call
				}
				words, rest = append(words, r.text(rest[:size])), rest[size:]
			}
			if len(words) > 1 {
				words[0] = quote(words...)
			}
			if strings.HasSuffix(strings.TrimSpace(match[1]), ",") {
				words[0] += " "
			}
			if match[2] != "" { // the rest is computed
				words[0] += unknown
			}
			add(words[0])
			return "true"
		})
		if line != "" && line != "true" {
			ruby = append(ruby, line)
		}
	}
	if len(ruby) > 0 {
		add("ruby -e " + quote(strings.Join(ruby, "\n")))
	}
}

// text returns the value of a string literal.
func (r *rakefile) text(literal string) string {
	text := unquoted(literal)
	if literal[0] == '\'' {
		return text
	}
	return r.interpolated.ReplaceAllStringFunc(text, func(part string) string {
		expression := part[2 : len(part)-1]
		if value, known := r.constants[expression]; known && r.spend(len(value)) {
			return value
		} else if name, found := strings.CutPrefix(expression, "ENV["); found {
			return r.environment(strings.Trim(name, `"']`))
		}
		return unknown
	})
}
