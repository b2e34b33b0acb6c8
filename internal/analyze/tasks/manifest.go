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
	fields := jsonTable(file)
	s.incomplete = s.incomplete || fields == nil
	return file, table(fields[key])
}

// jsonTable decodes a file. It is nil for a broken one.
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
	return scripts != nil && s.lifecycle(file, scripts, slices.Concat(s.Args, s.Extra))
}

// scriptPatterns runs the scripts that npm-run-all's patterns match.
func (s *search) scriptPatterns() (found bool) {
	file, scripts := s.manifest("scripts", "package.json")
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		for _, arg := range s.Args {
			pattern, _, _ := strings.Cut(arg, " ")
			matches, _ := path.Match(pattern, name)
			if matches && (strings.HasSuffix(pattern, "**") || strings.Count(pattern, ":") == strings.Count(name, ":")) {
				found = s.lifecycle(file, scripts, []string{name}) || found
			}
		}
	}
	return found
}

// lifecycle adds the script that args name, and its hooks.
func (s *search) lifecycle(file source, scripts map[string]any, args []string) bool {
	name := args[0]
	if _, defined := scripts[name]; !defined {
		return false
	}
	order := []string{"pre" + name, name, "post" + name}
	if s.Hook {
		order = order[1:2]
	}
	for _, hook := range order {
		text := scalar(scripts[hook])
		if text == "wireit" {
			text = s.wireit(file, hook)
		}
		if text != "" && hook == name {
			text += " " + quote(args[1:]...)
		}
		s.add(file.step(text, nil))
	}
	return true
}

// wireit adds the scripts that one depends on, and returns its own command.
func (s *search) wireit(file source, name string) string {
	fields := jsonTable(file)
	script := table(table(fields["wireit"])[name])
	s.once("wireit "+file.path+name, func() {
		for _, dependency := range list(script["dependencies"]) {
			need, owner := scalar(dependency)+scalar(table(dependency)["script"]), file
			if folder, inner, elsewhere := strings.Cut(need, ":"); elsewhere && strings.HasPrefix(need, ".") {
				owner, _ = s.in(resolve(file.dir(), folder), "package.json")
				need = inner
			}
			if !s.lifecycle(owner, table(jsonTable(owner)["scripts"]), []string{need}) {
				s.add(owner.step(s.wireit(owner, need), nil))
			}
		}
	})
	return scalar(script["command"])
}

// denoTasks reads deno.json, and then package.json.
func (s *search) denoTasks() bool {
	file, tasks := s.manifest("tasks", "deno.json", "deno.jsonc")
	if tasks == nil || tasks[s.Args[0]] == nil {
		return s.packageScripts()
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
	run(s.Args[0], quote(slices.Concat(s.Args[1:], s.Extra)...))
	return found
}
