package tasks

import (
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
	scope       string // its namespaces, each followed by a colon
	needs, body []string
}

const rubyString = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

func (s *search) rakeTasks() (found bool) {
	file, ok := s.nearest("Rakefile", "rakefile", "Rakefile.rb", "rakefile.rb")
	if !ok {
		return false
	}
	r := &rakefile{
		search: s, source: file, tasks: map[string][]rakeTask{}, constants: map[string]string{},
		header:       regexp.MustCompile(`^(task|multitask|file|namespace)[ (]\s*:?["']?([\w:./-]*\w)["']?(.*?)(?:\s(do\b|\{)\s*(?:\|.*?\|)?(.*))?$`),
		words:        regexp.MustCompile(`\w[\w:./-]*`),
		command:      regexp.MustCompile(`\b(?:sh|system|exec)[ (]\s*((?:(?:` + rubyString + `)(?:,\s*)?)+)(?:\w+: .*|(\s*[+%].*|[\w*@].*))?\)?`),
		interpolated: regexp.MustCompile(`#\{[^}]*\}`),
	}
	r.parse(strings.Split(file.text, "\n"), "")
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

func (r *rakefile) parse(lines []string, scope string) {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	for i := 0; i < len(lines) && r.spend(len(lines[i])); i++ {
		line, start := strings.TrimSpace(lines[i]), i
		if name, value, _ := strings.Cut(line, " = "); isName(name) && strings.IndexAny(value, `"'`) == 0 && quotedSize(value) > 0 {
			r.constants[name] = r.text(value[:quotedSize(value)])
		}
		match := r.header.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		for i+1 < len(lines) && (strings.TrimSpace(lines[i+1]) == "" || indent(lines[i+1]) > indent(lines[start])) {
			i++
		}
		body := lines[start+1 : i+1]
		if match[1] == "namespace" {
			r.nested(func() { r.parse(body, scope+match[2]+":") })
			continue
		}
		if inline := strings.TrimSuffix(strings.TrimSuffix(match[5], "}"), "end"); strings.TrimSpace(inline) != "" {
			body = append([]string{inline}, body...)
		}
		needs := match[3]
		if match[4] == "" {
			needs += " " + strings.Join(body, " ")
		}
		r.tasks[scope+match[2]] = append(r.tasks[scope+match[2]], rakeTask{scope, r.words.FindAllString(needs, -1), body})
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
				r.run(task.scope, need, env)
			}
			r.block(task.body, env)
		}
	})
	return true
}

func (r *rakefile) block(lines []string, env map[string]string) {
	var ruby []string
	for _, line := range lines {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
			continue
		}
		if _, invoked, found := strings.Cut(line, "Rake::Task["); found && r.run("", r.words.FindString(invoked), env) {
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
			r.add(r.step(words[0], env))
			return "true"
		})
		if line != "" && line != "true" {
			ruby = append(ruby, line)
		}
	}
	if len(ruby) > 0 {
		r.add(r.step("ruby -e "+quote(strings.Join(ruby, "\n")), env))
	}
}

// text returns the value of a string literal.
func (r *rakefile) text(literal string) string {
	text := strings.ReplaceAll(literal[1:len(literal)-1], `\`+literal[:1], literal[:1])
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
