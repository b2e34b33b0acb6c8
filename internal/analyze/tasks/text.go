package tasks

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// isName reports whether text can name a shell variable.
func isName(text string) bool {
	return text != "" && strings.Trim(text, nameCharacters) == "" && (text[0] < '0' || text[0] > '9')
}

// quote returns words as shell text. The parts of them that are not known stay so.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.Trim(word, nameCharacters+"-./=:@,+%") != "" {
			quoted[i] = "'" + strings.NewReplacer("'", `'\''`, shell.Hole, `'"`+unknown+`"'`, unknown, `'"`+unknown+`"'`).Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// heredoc returns a command that feeds text to a program.
func heredoc(program, text string) string {
	end := "END"
	for n := 0; strings.Contains(text, end); n++ {
		end = fmt.Sprint("END", strings.Repeat("_", 1<<n))
	}
	return program + " <<'" + end + "'\n" + text + "\n" + end
}

// script returns a command that runs text with the interpreter of its #! line, or text itself if it has none.
func script(text string) string {
	line, body, _ := strings.Cut(text, "\n")
	interpreter, found := strings.CutPrefix(line, "#!")
	if !found {
		return text
	}
	words := strings.Fields(interpreter)
	for len(words) > 1 && (filepath.Base(words[0]) == "env" || words[0] == "-S") {
		words = words[1:]
	}
	return heredoc(quote(words...), body)
}

// output returns shell text for what a command prints.
func output(command string) string { return "$( " + strings.TrimSpace(command) + " )" }

// discarded returns a command that runs another without showing what it prints.
func discarded(command string) string { return `: "` + output(command) + `"` }

// template replaces each {{…}} of text with what evaluate makes of its content.
func (s *search) template(text string, evaluate func(string) string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "{{")
		inner, after, closed := strings.Cut(rest, "}}")
		if !closed {
			return out.String() + text
		}
		value := unknown
		s.nested(func() { value = evaluate(strings.TrimSpace(strings.Trim(inner, "-"))) })
		if !s.spend(len(value)) {
			return unknown
		}
		out.WriteString(before + value)
		text = after
	}
}

// inDir makes a step run in dir, which may be relative, or known only to the shell.
func inDir(step Step, dir string) Step {
	if rest, atHome := strings.CutPrefix(dir, "~"); atHome {
		dir = "$HOME" + rest
	}
	if strings.Contains(dir, "$") {
		step.Text = `cd "` + dir + "\"\n" + step.Text
	} else {
		step.Dir = resolve(step.Dir, dir)
	}
	return step
}

func resolve(dir, path string) string {
	if workspace.IsRooted(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// assignments parts NAME=value arguments from the others.
func assignments(args []string) (variables map[string]string, others []string) {
	variables = map[string]string{}
	for _, arg := range args {
		if name, value, found := strings.Cut(arg, "="); found && isName(strings.TrimSuffix(name, ":")) {
			variables[strings.TrimSuffix(name, ":")] = value
		} else {
			others = append(others, arg)
		}
	}
	return variables, others
}

// merged returns the union of some variables. The last value wins.
func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

// list returns a decoded value that may be one item or several as a list.
func list(value any) []any {
	if items, ok := value.([]any); ok || value == nil {
		return items
	}
	return []any{value}
}

// table returns a decoded value as a table, which is nil if it is something else.
func table(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

// scalar returns a decoded string, number or boolean as text, and anything else as "".
func scalar(value any) string {
	switch value.(type) {
	case string, bool, int64, uint64, float64:
		return fmt.Sprint(value)
	}
	return ""
}

// logicalLines splits text at the line ends that no backslash continues.
func logicalLines(text string) (lines []string) {
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			lines, start = append(lines, text[start:i]), i+1
		}
	}
	return append(lines, text[start:])
}

// scalars returns a decoded value that may be one item or several as texts.
func scalars(value any) (texts []string) {
	for _, item := range list(value) {
		texts = append(texts, scalar(item))
	}
	return texts
}

// command returns a decoded command line, or list of words, as shell text.
func command(value any) string {
	if _, words := value.([]any); words {
		return quote(scalars(value)...)
	}
	return scalar(value)
}

// variables returns a decoded table of variables, or list of NAME=value.
func variables(value any) map[string]string {
	set, _ := assignments(scalars(value))
	for name, item := range table(value) {
		set[name] = scalar(item)
	}
	return set
}

// unquoted returns the content of a string literal.
func unquoted(literal string) string {
	return strings.ReplaceAll(literal[1:len(literal)-1], `\`+literal[:1], literal[:1])
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// blockEnd returns the index of the next line that is indented no further than the one at start.
func blockEnd(lines []string, start int) int {
	end := start + 1
	for end < len(lines) && (strings.TrimSpace(lines[end]) == "" || indentation(lines[end]) > indentation(lines[start])) {
		end++
	}
	return end
}
