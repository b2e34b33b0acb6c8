package tasks

import (
	"regexp"
	"slices"
	"strings"
)

// toxEnvironments reads tox.ini. With no names, those of its list of environments run.
func (s *search) toxEnvironments() bool {
	file, found := s.nearest("tox.ini")
	if !found {
		return false
	}
	sections, names := iniSections(file.text), s.Args
	if len(names) == 0 {
		names = append(strings.FieldsFunc(strings.Join(slices.Concat(sections["tox"]["envlist"], sections["tox"]["env_list"]), ","),
			func(r rune) bool { return strings.ContainsRune(", {}", r) }), "py")
	}
	condition, placeholder := regexp.MustCompile(`^([\w!,.{}-]+):\s+`), regexp.MustCompile(`\{[^{}]*\}`)
	for _, name := range names {
		setting := func(key string) (lines []string) {
			all, own := sections["testenv:"+name][key]
			if !own {
				all = sections["testenv"][key]
			}
			for _, line := range all {
				match := condition.FindStringSubmatch(line)
				applies := func(factor string) bool { return strings.Contains(match[1], factor) }
				if match == nil {
					lines = append(lines, line)
				} else if slices.ContainsFunc(append(strings.Split(name, "-"), "!"), applies) {
					lines = append(lines, line[len(match[0]):])
				}
			}
			return lines
		}
		var expand func(text string) string
		expand = func(text string) string {
			for range 3 { // placeholders nest
				text = placeholder.ReplaceAllStringFunc(text, func(part string) (value string) {
					s.nested(func() { value = expand(toxValue(part[1:len(part)-1], file.dir(), sections)) })
					s.spend(len(value))
					return value
				})
			}
			return text
		}
		env := map[string]string{}
		for _, line := range slices.Concat(setting("setenv"), setting("set_env")) {
			if key, value, sets := strings.Cut(line, "="); sets {
				env[strings.TrimSpace(key)] = expand(strings.TrimSpace(value))
			}
		}
		dir := expand(strings.Join(slices.Concat(setting("changedir"), setting("change_dir")), ""))
		for _, line := range slices.Concat(setting("commands_pre"), setting("commands"), setting("commands_post")) {
			s.add(inDir(file.step(expand(strings.TrimLeft(line, "-! ")), env), dir))
		}
	}
	return true
}

// toxValue returns what a placeholder stands for. It has no braces of its own, which would be read as another.
func toxValue(placeholder, dir string, sections map[string]map[string][]string) string {
	if section, key, refers := strings.Cut(placeholder, "]"); refers {
		return strings.Join(sections[strings.TrimPrefix(section, "[")][key], "\n")
	}
	switch name, rest, _ := strings.Cut(placeholder, ":"); strings.ReplaceAll(name, "_", "") {
	case "posargs", "tty":
		return rest
	case "env":
		if variable, fallback, given := strings.Cut(rest, ":"); given {
			return fallback
		} else if isName(variable) {
			return "$" + variable
		}
	case "envpython", "basepython":
		return "python"
	case "toxinidir", "toxroot":
		return dir
	case "envdir", "envtmpdir", "envlogdir", "envsitepackagesdir", "toxworkdir", "workdir", "tempdir", "distdir":
		return dir + "/.tox/env"
	case "envbindir":
		return dir + "/.tox/env/bin"
	case "envname":
		return "env"
	case "/":
		return "/"
	}
	return "$UNKNOWN"
}

// iniSections returns the lines of each key of each section.
func iniSections(text string) map[string]map[string][]string {
	sections := map[string]map[string][]string{}
	keys, key := map[string][]string{}, ""
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		value := strings.TrimSpace(line)
		switch {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[':
			keys = map[string][]string{}
			sections[strings.Trim(value, "[]")] = keys
			continue
		case line[0] != ' ' && line[0] != '\t':
			key, value, _ = strings.Cut(value, "=")
			key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		}
		keys[key] = append(keys[key], value)
	}
	return sections
}
