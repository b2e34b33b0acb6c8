package tasks

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// manifest returns one table of the nearest JSON file with one of the names.
func (s *search) manifest(key string, names ...string) (source, map[string]any) {
	file, found := s.nearest(names...)
	if !found || len(s.Args) == 0 {
		return file, nil
	}
	return file, table(jsonTable(file)[key])
}

// jsonTable decodes a file. It is nil for a broken one, which the runner refuses too.
func jsonTable(file source) (fields map[string]any) {
	if standard, err := hujson.Standardize([]byte(file.text)); err != nil || json.Unmarshal(standard, &fields) != nil {
		return nil
	}
	return fields
}

// packageScripts reads package.json.
func (s *search) packageScripts() bool {
	if len(s.Members) > 0 && s.memberScripts() {
		return true
	}
	file, scripts := s.manifest("scripts", "package.json")
	return scripts != nil && s.lifecycle(file, scripts, s.Args)
}

// scriptPatterns runs the scripts that npm-run-all's patterns match.
func (s *search) scriptPatterns() (found bool) {
	file, scripts := s.manifest("scripts", "package.json")
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		for _, arg := range s.Args {
			pattern, _, _ := strings.Cut(arg, " ")
			matches, _ := path.Match(pattern, name)
			if matches && (strings.Contains(pattern, "**") || strings.Count(pattern, ":") == strings.Count(name, ":")) {
				found = s.lifecycle(file, scripts, []string{name}) || found
			}
		}
	}
	return found
}

// lifecycle adds the script that args name, and its hooks.
func (s *search) lifecycle(file source, scripts map[string]any, args []string) (found bool) {
	name := args[0]
	if _, own := scripts[name]; !own && (name == "t" || name == "tst") {
		name = "test"
	} else if !own && name == "ci" {
		name = "install"
	}
	order := []string{"pre" + name, name, "post" + name}
	switch name {
	case "install":
		order = []string{"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"}
	case "publish":
		order = []string{"prepublishOnly", "prepublish", "prepack", "prepare", "postpack", "publish", "postpublish"}
	case "version":
	default:
		if _, own := scripts[name]; !own {
			return false
		}
	}
	for _, hook := range order {
		if text, defined := scripts[hook].(string); defined {
			if found = true; hook == name && name != "version" {
				text += " " + quote(args[1:]...)
			}
			s.add(file.step(text, nil))
		}
	}
	return found
}

// denoTasks reads deno.json.
func (s *search) denoTasks() bool {
	file, tasks := s.manifest("tasks", "deno.json", "deno.jsonc")
	if tasks == nil || tasks[s.Args[0]] == nil {
		return false
	}
	var run func(name string, args []string)
	run = func(name string, args []string) {
		s.once(name, func() {
			for _, dependency := range list(table(tasks[name])["dependencies"]) {
				run(scalar(dependency), nil)
			}
			if text := scalar(tasks[name]) + scalar(table(tasks[name])["command"]); text != "" {
				s.add(file.step(text+" "+quote(args...), nil))
			}
		})
	}
	run(s.Args[0], s.Args[1:])
	return true
}

// composerScripts reads composer.json.
func (s *search) composerScripts() (found bool) {
	file, scripts := s.manifest("scripts", "composer.json")
	if scripts == nil {
		return false
	}
	var env map[string]string
	var run func(name, args string)
	run = func(name, args string) {
		s.once(name+" "+args, func() {
			for _, item := range list(scripts[name]) {
				found = true
				text := scalar(item)
				switch first, rest, _ := strings.Cut(text, " "); {
				case first == "@putenv":
					set, _ := assignments([]string{rest})
					env = merged(env, set)
				case first == "@php" || first == "@composer":
					s.add(file.step(text[1:]+" "+args, env))
				case strings.HasPrefix(first, "@"):
					run(first[1:], strings.TrimSpace(rest+" "+args))
				case rest == "" && strings.Contains(first, "::"): // a PHP callback, which is the project's own code
				default:
					s.add(file.step(text+" "+args, env))
				}
			}
		})
	}
	if name := s.Args[0]; name == "install" || name == "update" {
		for _, event := range []string{"pre-" + name + "-cmd", "pre-autoload-dump", "post-autoload-dump", "post-" + name + "-cmd"} {
			run(event, "")
		}
	} else {
		run(name, quote(s.Args[1:]...))
	}
	return found
}
