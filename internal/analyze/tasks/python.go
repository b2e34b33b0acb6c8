package tasks

import (
	"regexp"
	"slices"
	"strings"
)

// pythonFunction is a function at the top of a module.
type pythonFunction struct{ name, decorators, text string }

// pythonTasks reads Nox's sessions or Invoke's tasks. The step is the module without the functions that the tasks do
// not reach, and with a call of each task that gives it the runner's module as its context.
type pythonTasks struct {
	*search
	runner, program string
	functions       []pythonFunction
	reached         *regexp.Regexp
}

func (s *search) noxSessions() bool {
	file, ok := s.nearest("noxfile.py")
	t, names := s.pythonTasks(file, "nox"), s.Args
	if len(names) == 0 {
		_, defaults, _ := strings.Cut(t.program, "options.sessions")
		defaults, _, _ = strings.Cut(defaults, "]")
		names = pythonWords(defaults)
	}
	if len(names) == 0 {
		for _, f := range t.functions {
			if strings.Contains(f.decorators, "session") && !strings.Contains(f.decorators, "default=False") {
				names = append(names, f.name)
			}
		}
	}
	return ok && t.runAll(file, names)
}

func (s *search) invokeTasks() bool {
	file, ok := s.nearest("tasks.py")
	return ok && s.pythonTasks(file, "invoke").runAll(file, s.Args)
}

func (s *search) pythonTasks(file source, runner string) *pythonTasks {
	t := &pythonTasks{search: s, runner: runner, reached: regexp.MustCompile(`(?:^|[^\w.])(\w+)\(|notify\(["']([\w-]+)`)}
	t.program, t.functions = pythonFunctions(file.text)
	return t
}

func (t *pythonTasks) runAll(file source, names []string) (found bool) {
	for _, name := range names {
		name, _, _ = strings.Cut(name, "(")
		found = t.run(name) || t.run(strings.TrimRight(name, "-.0123456789")) || found // tests-3.12
	}
	t.add(file.step("python -c "+quote(t.program), nil))
	return found
}

func (t *pythonTasks) run(name string) (found bool) {
	for _, f := range t.functions {
		renamed := strings.Contains(strings.ReplaceAll(f.decorators, "'", `"`), `name="`+name+`"`)
		if t.spend(len(f.decorators)) && (renamed || f.name == strings.ReplaceAll(name, "-", "_")) {
			found = true
			t.once(f.name, func() { t.include(f) })
		}
	}
	return found
}

func (t *pythonTasks) include(f pythonFunction) {
	if t.program += f.text; f.decorators != "" {
		t.program += f.name + "(" + t.runner + ")\n"
	}
	if _, needs, given := strings.Cut(f.decorators, "("); given && (t.runner == "invoke" || strings.Contains(needs, "requires")) {
		for _, need := range pythonWords(needs) {
			t.run(need)
		}
	}
	for _, match := range t.reached.FindAllStringSubmatch(f.text, -1) {
		t.run(match[1] + match[2])
	}
}

func pythonWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("=[](), \n\"'", r) })
}

// pythonFunctions parts a module's functions from the rest of its text.
func pythonFunctions(text string) (rest string, functions []pythonFunction) {
	header := regexp.MustCompile(`^(?:async )?def (\w+)\(`)
	lines := slices.Collect(strings.Lines(text + "\n"))
	var others, decorators strings.Builder
	for start, end := 0, 0; start < len(lines); start = end {
		for end++; end < len(lines) && strings.ContainsAny(lines[end][:1], " \t\n#)]"); {
			end++
		}
		block := strings.Join(lines[start:end], "")
		if match := header.FindStringSubmatch(block); match != nil {
			functions = append(functions, pythonFunction{match[1], decorators.String(), block})
			decorators.Reset()
		} else if block[0] == '@' {
			decorators.WriteString(block)
		} else {
			others.WriteString(block)
		}
	}
	return others.String(), functions
}
