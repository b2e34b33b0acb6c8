package tasks

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// gradleBuild holds the tasks that build scripts define or configure, in Groovy or Kotlin.
type gradleBuild struct {
	*search
	defined             map[string][]source // with the text of each definition
	statement, argument *regexp.Regexp
}

// gradleTasks reads what tasks execute and delete, and the tasks that they bring along. Those that a plugin defines
// become a call of Gradle, to be judged by name.
func (s *search) gradleTasks() (found bool) {
	g := gradleBuild{search: s, defined: s.gradleDefinitions()}
	if len(g.defined) == 0 {
		return false
	}
	g.statement = regexp.MustCompile(`(?m)(?:^|[{;.])\s*(commandLine|executable|args|delete|workingDir|dependsOn|finalizedBy)\b` +
		`[ =(\[]*(?:listOf\()?\s*((?:(?:` + rubyString + `|[\w.]+(?:\([^()\n]*\))?)(?:,\s*)?)+)`)
	g.argument = regexp.MustCompile(`(?:file\(|named\()?(` + rubyString + `)\)?|[\w.]+(?:\([^()\n]*\))?`)
	for _, name := range s.Args {
		found = g.run(name[strings.LastIndexByte(name, ':')+1:]) || found
	}
	return found
}

func (s *search) gradleDefinitions() map[string][]source {
	header := regexp.MustCompile(`^(?:task\s+(\w+)|(?:tasks\.(?:register|create|named|getByName)|task)(?:<\w+>)?\(\s*["']([\w-]+)["']` +
		`|val (\w+) by tasks|(?:tasks\.)?(\w+)(?:\.(?:dependsOn|finalizedBy|doLast|doFirst)\b|\s*\{))`)
	defined := map[string][]source{}
	for _, pattern := range []string{"build.gradle*", "*/build.gradle*", "gradle/*.gradle*"} {
		for _, path := range s.glob(s.Dir, pattern) {
			file, _ := s.read(path)
			lines := strings.Split(file.text, "\n")
			for i, line := range lines {
				line = strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(line), "afterEvaluate"), " {")
				if match := header.FindStringSubmatch(line); match != nil && s.spend(0) {
					name, body := strings.Join(match[1:], ""), strings.Join(lines[i:blockEnd(lines, i)], "\n")
					s.spend(len(body))
					defined[name] = append(defined[name], source{path, body})
				}
			}
		}
	}
	return defined
}

func (g gradleBuild) run(name string) (found bool) {
	g.once(name, func() {
		for _, definition := range g.defined[name] {
			g.define(definition)
		}
	})
	return g.defined[name] != nil
}

func (g gradleBuild) define(definition source) {
	var commands []string
	dir := ""
	for _, match := range g.statement.FindAllStringSubmatch(definition.text, -1) {
		switch words, names := g.arguments(match[2], definition); match[1] {
		case "dependsOn", "finalizedBy":
			for _, need := range names {
				if !g.run(need) && isName(need) {
					g.add(Step{Text: "gradle " + need, Dir: g.Dir, File: definition.path})
				}
			}
		case "delete": // a computed path is nearly always the build's
			if words = slices.DeleteFunc(words, func(word string) bool { return strings.Contains(word, unknown) }); len(words) > 0 {
				commands = append(commands, "rm -rf "+quote(words...))
			}
		case "workingDir":
			dir = strings.Join(words, "")
		case "args":
			if len(commands) > 0 {
				commands[len(commands)-1] += " " + quote(words...)
			}
		default:
			commands = append(commands, quote(words...))
		}
	}
	g.add(inDir(definition.step(strings.Join(commands, "\n"), nil), dir))
}

// arguments returns each argument both as a word and as the name of a task.
func (g gradleBuild) arguments(text string, file source) (words, names []string) {
	for _, arg := range g.argument.FindAllStringSubmatch(text, -1) {
		word, task := unknown, arg[0]
		if arg[1] != "" {
			word, task = g.gradleString(unquoted(arg[1]), file), unquoted(arg[1])
		}
		words, names = append(words, word), append(names, task[strings.LastIndexAny(task, ":.")+1:])
	}
	return words, names
}

// gradleString fills in the folders that a string names.
func (s *search) gradleString(text string, file source) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return regexp.MustCompile(`\$\{[^}]*\}|\$[\w.]*\w`).ReplaceAllStringFunc(text, func(part string) string {
		switch {
		case strings.Contains(part, "buildDir"):
			return filepath.Join(file.dir(), "build")
		case strings.Contains(part, "root"):
			return s.Dir
		case strings.Contains(part, "projectDir"):
			return file.dir()
		case strings.Contains(part, "user.home"):
			return "~"
		}
		return unknown
	})
}
