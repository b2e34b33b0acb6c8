package tasks

import (
	"regexp"
	"slices"
	"strings"
)

// pythonFunction is a function at the top of a module.
type pythonFunction struct{ name, decorators, context, text string }

// pythonTasks reads Nox's sessions and Invoke's tasks. The step is the module without the functions that the
// tasks do not reach, with each task's context bound to the runner's module.
func (s *search) pythonTasks(filename, runner string) (found bool) {
	file, ok := s.nearest(filename)
	if !ok {
		return false
	}
	program, functions := pythonFunctions(file.text)
	names := s.Args
	if len(names) == 0 && runner == "nox" {
		_, defaults, _ := strings.Cut(program, "options.sessions")
		defaults, _, _ = strings.Cut(defaults, "]")
		names = strings.FieldsFunc(defaults, func(r rune) bool { return strings.ContainsRune("=[(), \n\"'", r) })
	}
	reached := regexp.MustCompile(`(?:^|[^\w.])(\w+)\(|notify\(["']([\w-]+)`)
	var run func(name string)
	run = func(name string) {
		for _, f := range functions {
			if !s.spend(len(f.decorators)) || f.name != strings.ReplaceAll(name, "-", "_") && !strings.Contains(strings.ReplaceAll(f.decorators, "'", `"`), `name="`+name+`"`) {
				continue
			}
			s.once(f.name, func() {
				if found = true; f.decorators != "" && f.context != "" {
					program += "import " + runner + " as " + f.context + "\n"
				}
				program += f.text
				if _, needs, given := strings.Cut(f.decorators, "("); given && (runner == "invoke" || strings.Contains(needs, "requires")) {
					for _, need := range strings.FieldsFunc(needs, func(r rune) bool { return strings.ContainsRune("=[](), \n\"'", r) }) {
						run(need)
					}
				}
				for _, match := range reached.FindAllStringSubmatch(f.text, -1) {
					run(match[1] + match[2])
				}
			})
		}
	}
	for _, f := range functions {
		if len(names) == 0 && runner == "nox" && strings.Contains(f.decorators, "session") && !strings.Contains(f.decorators, "default=False") {
			run(f.name)
		}
	}
	for _, name := range names {
		name, _, _ = strings.Cut(name, "(")
		run(name)
		run(strings.TrimRight(name, "-.0123456789")) // tests-3.12
	}
	s.add(file.step("python -c "+quote(program), nil))
	return found
}

// pythonFunctions parts a module's functions from the rest of its text.
func pythonFunctions(text string) (rest string, functions []pythonFunction) {
	header := regexp.MustCompile(`^(?:async )?def (\w+)\(\s*(\w*)`)
	lines := slices.Collect(strings.Lines(text + "\n"))
	var others, decorators strings.Builder
	for start, end := 0, 0; start < len(lines); start = end {
		for end++; end < len(lines) && strings.ContainsAny(lines[end][:1], " \t\n#)]"); {
			end++
		}
		block := strings.Join(lines[start:end], "")
		if match := header.FindStringSubmatch(block); match != nil {
			functions = append(functions, pythonFunction{match[1], decorators.String(), match[2], block})
			decorators.Reset()
		} else if block[0] == '@' {
			decorators.WriteString(block)
		} else {
			others.WriteString(block)
		}
	}
	return others.String(), functions
}
