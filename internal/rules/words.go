package rules

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A command past these bounds is treated like one that does not parse.
const (
	longestCommand = 256 << 10
	mostNestedText = 8 << 20 // summed over its statements, since each holds the text of those within it
)

// parseCommand returns nil for what it cannot read.
func parseCommand(command string) *syntax.File {
	if len(command) > longestCommand {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	nested := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		if stmt, ok := node.(*syntax.Stmt); ok {
			nested += len(sourceOf(command, stmt))
		}
		return nested <= mostNestedText
	})
	if nested > mostNestedText {
		return nil
	}
	return file
}

func sourceOf(command string, node syntax.Node) string {
	end := min(int(node.End().Offset()), len(command))
	return command[min(int(node.Pos().Offset()), end):end]
}

// words is a simple command in two spellings, word for word.
type words struct {
	written  []string
	unquoted []string
	computed []bool // the shell would expand the word into something else
}

func wordsOf(command string, args []*syntax.Word) words {
	var w words
	for _, arg := range args {
		text, computed := unquote(command, arg.Parts, false)
		w.written = append(w.written, sourceOf(command, arg))
		w.unquoted = append(w.unquoted, text)
		w.computed = append(w.computed, computed)
	}
	return w
}

func (w words) from(i int) words { return words{w.written[i:], w.unquoted[i:], w.computed[i:]} }

// unquote removes quotes and escapes, and leaves expansions as they are written.
func unquote(command string, parts []syntax.WordPart, inQuotes bool) (text string, computed bool) {
	var out strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(part.Value); i++ {
				if part.Value[i] == '\\' && i+1 < len(part.Value) && (!inQuotes || strings.IndexByte("$`\"\\", part.Value[i+1]) >= 0) {
					i++
				} else if !inQuotes && strings.IndexByte("*?[{", part.Value[i]) >= 0 && part.Value != "[" {
					computed = true
				}
				out.WriteByte(part.Value[i])
			}
		case *syntax.SglQuoted:
			out.WriteString(part.Value)
			computed = computed || part.Dollar
		case *syntax.DblQuoted:
			inner, expands := unquote(command, part.Parts, true)
			out.WriteString(inner)
			computed = computed || expands
		default:
			out.WriteString(sourceOf(command, part))
			computed = true
		}
	}
	return out.String(), computed
}

// wrapper describes a program that runs the rest of its arguments as a command.
type wrapper struct {
	valued      string // the flags that take a value, with a space after each
	operands    int    // how many come before the command
	transparent bool   // it changes nothing that a rule is about, so allow rules see through it too
}

func wrapperNamed(program string) (wrapper, bool) {
	switch program {
	case "timeout":
		return wrapper{valued: "-s --signal -k --kill-after ", operands: 1, transparent: true}, true
	case "nice":
		return wrapper{valued: "-n --adjustment ", transparent: true}, true
	case "stdbuf":
		return wrapper{valued: "-i -o -e --input --output --error ", transparent: true}, true
	case "time":
		return wrapper{valued: "-f --format -o --output ", transparent: true}, true
	case "nohup", "command", "builtin", "noglob":
		return wrapper{transparent: true}, true
	case "xargs":
		return wrapper{valued: "-a -d -E -I -L -n -P -s ", transparent: true}, true
	case "env":
		return wrapper{valued: "-u --unset -C --chdir "}, true
	case "sudo", "doas":
		return wrapper{valued: "-u --user -g --group -C -D -h -p -R -T -U "}, true
	case "exec":
		return wrapper{valued: "-a "}, true
	case "watch":
		return wrapper{valued: "-n --interval "}, true
	case "ionice":
		return wrapper{valued: "-c --class -n --classdata "}, true
	case "flock":
		return wrapper{valued: "-w --timeout -E ", operands: 1}, true
	case "chroot", "taskset", "chrt":
		return wrapper{operands: 1}, true
	case "setsid", "busybox", "caffeinate", "unbuffer":
		return wrapper{}, true
	}
	return wrapper{}, false
}

// unwrap returns the offset at which the wrapped command starts, which is len(argv) if it is missing, or zero if
// argv is no wrapper's.
func unwrap(argv []string) (start int, transparent bool) {
	program := path.Base(argv[0])
	w, ok := wrapperNamed(program)
	if !ok {
		return 0, false
	}
	transparent = w.transparent && program == argv[0]
	for start = 1; start < len(argv); start++ {
		arg := argv[start]
		if arg == "--" {
			start++
			break
		}
		if !strings.HasPrefix(arg, "-") {
			if (program == "env" || program == "sudo") && isAssignment(arg) {
				continue
			}
			break
		}
		if program == "command" && strings.ContainsAny(arg, "vV") {
			return 0, false
		}
		if program == "xargs" || program == "time" && arg != "-p" {
			transparent = false
		}
		if slices.Contains(strings.Fields(w.valued), arg) {
			start++
		}
	}
	return min(start+w.operands, len(argv)), transparent
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && isName(name, "")
}
