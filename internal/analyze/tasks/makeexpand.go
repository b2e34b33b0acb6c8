package tasks

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// expand turns Make text into shell text.
func (m *makefile) expand(text string) string {
	var out strings.Builder
	for m.spend(0) {
		before, rest, found := strings.Cut(text, "$")
		if out.WriteString(before); !found || rest == "" {
			return out.String()
		}
		reference, value := rest[:1], "$"
		text = rest[1:]
		if reference == "(" || reference == "{" {
			end := closing(rest)
			if end < 0 {
				break
			}
			reference, text = rest[1:end], rest[end+1:]
		}
		if rest[0] != '$' {
			m.nested(func() { value = m.reference(reference) })
		}
		m.spend(len(reference) + len(value))
		out.WriteString(value)
	}
	return unknown
}

// closing returns the index of the bracket that closes the one that text starts with, or -1.
func closing(text string) int {
	end, depth := map[byte]byte{'(': ')', '{': '}'}[text[0]], 0
	for i := range len(text) {
		switch text[i] {
		case text[0]:
			depth++
		case end:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

func (m *makefile) reference(text string) string {
	at := indexOutside(text, " \t:")
	if at < 0 {
		return m.value(m.expand(text))
	}
	name, rest := text[:at], text[at+1:]
	if text[at] != ':' {
		return m.function(name, strings.TrimSpace(rest))
	}
	from, to, _ := strings.Cut(m.expand(rest), "=")
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return patsubst(from, to, m.value(m.expand(name)))
}

func (m *makefile) value(name string) string {
	if value, local := m.locals[name]; local {
		return value
	}
	if len(name) == 2 && m.locals[name[:1]] != "" && (name[1] == 'D' || name[1] == 'F') {
		return eachWord(m.locals[name[:1]], map[byte]func(string) string{'D': path.Dir, 'F': path.Base}[name[1]])
	}
	if value, given := m.overrides[name]; given {
		return m.expand(value)
	}
	variable, defined := m.variables[name]
	switch {
	case !defined:
		return m.environment(name)
	case variable.expanded:
		return variable.text
	}
	return m.expand(variable.text)
}

// shellOutput stands for $(shell …). The command is a step too, since it runs even if its output is dropped.
func (m *makefile) shellOutput(command string) string {
	if command == "pwd" {
		return m.Dir
	}
	m.add(Step{Text: discarded(command), Dir: m.Dir, File: m.path})
	return output(command)
}

func (m *makefile) function(name, text string) string {
	switch name {
	case "shell":
		return m.shellOutput(m.expand(text))
	case "eval":
		m.parse(source{m.path, strings.ReplaceAll(m.expand(text), "$( ", "$(shell ")})
		return ""
	}
	var raw []string
	for at := indexOutside(text, ","); at >= 0; at = indexOutside(text, ",") {
		raw, text = append(raw, text[:at]), text[at+1:]
	}
	raw = append(raw, text, "", "")
	if name == "foreach" {
		return eachWord(m.expand(raw[1]), func(word string) string {
			return m.with(map[string]string{strings.TrimSpace(raw[0]): word}, raw[2])
		})
	}
	args := make([]string, len(raw))
	for i := range raw {
		args[i] = m.expand(raw[i])
	}
	switch name {
	case "call":
		numbered := map[string]string{}
		for i, arg := range args {
			numbered[strconv.Itoa(i)] = arg
		}
		return m.with(numbered, "$("+strings.TrimSpace(args[0])+")")
	case "if":
		if strings.Contains(args[0], "$") {
			return strings.TrimSpace(args[1] + " " + args[2])
		} else if strings.TrimSpace(args[0]) == "" {
			return args[2]
		}
		return args[1]
	case "info", "warning", "error":
		return ""
	case "strip", "sort", "wildcard": // the shell expands a pattern as wildcard would
		return strings.TrimSpace(args[0])
	}
	if all := strings.Join(args, " "); strings.Contains(all, "$(") || !m.spend(len(args[0])*len(args[1])+len(args[1])*len(args[2])) {
		return unknown
	}
	return m.wordFunction(name, args)
}

func (m *makefile) wordFunction(name string, args []string) string {
	switch name {
	case "subst":
		return strings.ReplaceAll(args[2], args[0], args[1])
	case "patsubst":
		return patsubst(strings.TrimSpace(args[0]), strings.TrimSpace(args[1]), args[2])
	case "addprefix":
		return patsubst("%", args[0]+"%", args[1])
	case "addsuffix":
		return patsubst("%", "%"+args[0], args[1])
	case "notdir":
		return eachWord(args[0], path.Base)
	case "dir":
		return eachWord(args[0], func(word string) string { return path.Dir(word) + "/" })
	case "basename":
		return eachWord(args[0], func(word string) string { return strings.TrimSuffix(word, path.Ext(word)) })
	case "abspath", "realpath":
		if !strings.Contains(args[0], "$") {
			return eachWord(args[0], func(word string) string { return resolve(m.Dir, word) })
		}
	case "firstword", "lastword":
		words := strings.Fields(args[0])
		if name == "lastword" {
			slices.Reverse(words)
		}
		return strings.Join(words[:min(1, len(words))], "")
	case "filter", "filter-out":
		patterns := strings.Fields(args[0])
		return strings.Join(slices.DeleteFunc(strings.Fields(args[1]), func(word string) bool {
			listed := slices.ContainsFunc(patterns, func(pattern string) bool { _, matches := stemOf(pattern, word); return matches })
			return listed != (name == "filter") && !strings.Contains(word, "$")
		}), " ")
	}
	return unknown
}

// with expands text with some more local variables.
func (m *makefile) with(locals map[string]string, text string) string {
	defer func(outer map[string]string) { m.locals = outer }(m.locals)
	m.locals = merged(m.locals, locals)
	text = m.expand(text)
	if !m.spend(len(text) + 16*len(m.locals)) {
		return ""
	}
	return text
}

func patsubst(from, to, text string) string {
	if strings.Contains(text, "$(") || len(to)*len(text) > maxWork {
		return unknown
	}
	return eachWord(text, func(word string) string {
		if stem, matches := stemOf(from, word); matches {
			return strings.Replace(to, "%", stem, 1)
		}
		return word
	})
}

func eachWord(text string, change func(string) string) string {
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = change(word)
	}
	return strings.Join(words, " ")
}
