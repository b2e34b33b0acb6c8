package tasks

import (
	"path/filepath"
	"regexp"
	"strings"
)

// gradleTasks reads the tasks that build scripts define or configure, in Groovy or Kotlin: what they execute and
// delete, and the tasks that they bring along. Those that a plugin defines become a call of Gradle, to be judged by name.
func (s *search) gradleTasks() (found bool) {
	type definition struct {
		source
		body string
	}
	header := regexp.MustCompile(`^(?:task\s+(\w+)|(?:tasks\.(?:register|create|named|getByName)|task)(?:<\w+>)?\(\s*["']([\w-]+)["']|val (\w+) by tasks|(?:tasks\.)?(\w+)(?:\.(?:dependsOn|finalizedBy|doLast|doFirst)\b|\s*\{))`)
	defined := map[string][]definition{}
	for _, pattern := range []string{"build.gradle*", "*/build.gradle*", "gradle/*.gradle*"} {
		for _, path := range s.glob(s.Dir, pattern) {
			file, _ := s.read(path)
			lines := strings.Split(file.text, "\n")
			for i, line := range lines {
				if match := header.FindStringSubmatch(strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(line), "afterEvaluate"), " {")); match != nil && s.spend(0) {
					name, body := strings.Join(match[1:], ""), strings.Join(lines[i:blockEnd(lines, i)], "\n")
					s.spend(len(body))
					defined[name] = append(defined[name], definition{file, body})
				}
			}
		}
	}
	if len(defined) == 0 {
		return false
	}
	statement := regexp.MustCompile(`(?m)(?:^|[{;.])\s*(commandLine|executable|args|delete|workingDir|dependsOn|finalizedBy)\b[ =(\[]*(?:listOf\()?\s*((?:(?:` + rubyString + `|[\w.]+(?:\([^()\n]*\))?)(?:,\s*)?)+)`)
	argument := regexp.MustCompile(`(?:file\(|named\()?(` + rubyString + `)\)?|[\w.]+(?:\([^()\n]*\))?`)
	var run func(name string)
	run = func(name string) {
		s.once(name, func() {
			for _, d := range defined[name] {
				found = true
				var commands []string
				dir := ""
				for _, match := range statement.FindAllStringSubmatch(d.body, -1) {
					var words, names []string
					for _, arg := range argument.FindAllStringSubmatch(match[2], -1) {
						word, task := unknown, arg[0]
						if arg[1] != "" {
							word, task = s.gradleString(unquoted(arg[1]), d.source), unquoted(arg[1])
						}
						if !strings.Contains(word, unknown) || match[1] != "delete" { // a computed path is nearly always the build's
							words = append(words, word)
						}
						names = append(names, task[strings.LastIndexAny(task, ":.")+1:])
					}
					switch match[1] {
					case "dependsOn", "finalizedBy":
						for _, need := range names {
							if run(need); defined[need] == nil && isName(need) {
								s.add(Step{Text: "gradle " + need, Dir: s.Dir, File: d.path})
							}
						}
					case "delete":
						if len(words) > 0 {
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
				s.add(inDir(d.step(strings.Join(commands, "\n"), nil), dir))
			}
		})
	}
	for _, name := range s.Args {
		run(name[strings.LastIndexByte(name, ':')+1:])
	}
	return found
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
