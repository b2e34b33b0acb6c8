package utility

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

func sed(in op.Invocation) []op.Op {
	operands := slices.DeleteFunc(slices.Clone(in.Operands), func(w shell.Word) bool { return w.Text == "" })
	if in.Is(catalog.InPlace) && len(operands) > 2 && strings.HasPrefix(operands[0].Text, ".") && !in.Is(catalog.Code) {
		operands = operands[1:] // BSD's takes the backup's suffix as a word of its own
	}
	program, files := programText(in, operands)
	script := sedScript{rest: program.Text, open: program.Open}
	for script.rest != "" {
		script.command()
	}
	ops := script.ops
	if in.Is(catalog.InPlace) {
		added := withText(program, script.added)
		ops = append(ops, each(files, func(file shell.Word) op.Op {
			if script.empties || in.Has("-n") {
				return op.Write{Path: file, Content: shell.Opaque()}
			}
			return op.Write{Path: file, Mode: op.Rewrite, Old: script.removed, Content: added, Result: script.applied(in, file)}
		})...)
	} else {
		ops = append(ops, filtered(in, files)...)
	}
	return op.One(op.Within{Likely: script.unread, Ops: ops})
}

// sedScript reads a script for what it takes out and puts in, and for the commands that reach beyond its input.
type sedScript struct {
	rest string
	open bool // some of it is not known

	removed, added string
	ops            []op.Op
	unread         bool
	empties        bool // it deletes every line

	substitutions []substitution
	intricate     bool // it does more than substitute on every line
}

func (s *sedScript) command() {
	everywhere := strings.HasPrefix(s.rest, "d") && s.removed+s.added == "" || strings.HasPrefix(s.rest, "1,$d")
	whole := s.rest
	address := s.address()
	if s.rest == "" {
		return
	}
	letter := s.rest[0]
	s.intricate = s.intricate || letter != 's' || strings.TrimLeft(whole, "; \n") != s.rest
	s.rest = s.rest[1:]
	switch letter {
	case 's', 'y':
		s.substitute()
	case 'a', 'i', 'c':
		s.added += strings.TrimLeft(s.until("\n"), "\\\n ") + "\n"
		if letter == 'c' {
			s.removed += address + "\n"
		}
	case 'd', 'D':
		s.removed, s.empties = s.removed+address+"\n", s.empties || everywhere
	case 'w', 'W':
		s.write()
	case 'r', 'R':
		s.ops = append(s.ops, op.Read{Path: s.argument(), Shows: true, Filters: true})
	case 'e':
		s.run(s.argument())
	case '#':
		s.until("\n")
	case ':', 'b', 't', 'T':
		s.until(";\n")
	default:
		s.unread = s.unread || !strings.ContainsRune("pPnNgGhHxlqQz=F", rune(letter))
	}
}

// address skips to the next command, and returns the pattern that picks its lines.
func (s *sedScript) address() (pattern string) {
	for s.rest != "" {
		switch first := s.rest[0]; {
		case first == '/':
			s.rest = s.rest[1:]
			pattern = s.pattern("/")
			s.rest = strings.TrimLeft(s.rest, "IM")
		case first == '\\' && len(s.rest) > 1:
			delimiter := s.rest[1:2]
			s.rest = s.rest[2:]
			pattern = s.pattern(delimiter)
		case first == '$' && s.open: // a variable, which most often holds a line's number
			s.rest = strings.TrimLeftFunc(s.rest[1:], func(r rune) bool { return r == '_' || r >= 'A' && r != '{' && r != '}' })
		case strings.ContainsRune("0123456789$,~+! \t\r\n;{}", rune(first)):
			s.rest = s.rest[1:]
		default:
			return pattern
		}
	}
	return pattern
}

// until takes the text up to the first of some characters that is not escaped.
func (s *sedScript) until(ends string) (text string) {
	for i := 0; i < len(s.rest); i++ {
		if s.rest[i] == '\\' {
			i++
		} else if strings.IndexByte(ends, s.rest[i]) >= 0 {
			text, s.rest = s.rest[:i], s.rest[i+1:]
			return text
		}
	}
	text, s.rest = s.rest, ""
	return text
}

// pattern is until for a regular expression, in whose brackets the delimiter is an ordinary character.
func (s *sedScript) pattern(delimiter string) string {
	text := s.until(delimiter)
	for s.rest != "" && strings.Count(text, "[")-strings.Count(text, `\[`) > strings.Count(text, "]")-strings.Count(text, `\]`) {
		if !strings.Contains(s.rest, "]") || len(text) > 1<<10 {
			break
		}
		text += delimiter + s.until(delimiter)
	}
	return text
}

func (s *sedScript) argument() shell.Word {
	text := strings.TrimSpace(s.until("\n"))
	return shell.Word{Text: text, Open: s.open && strings.Contains(text, "$")}
}

func (s *sedScript) substitute() {
	if s.rest == "" {
		return
	}
	delimiter := s.rest[:1]
	s.rest = s.rest[1:]
	plain := strings.NewReplacer(`\n`, "\n", `\`, "")
	from, to := s.pattern(delimiter), s.until(delimiter)
	s.removed += plain.Replace(from) + "\n"
	s.added += plain.Replace(to) + "\n"
	flags := s.rest[:len(s.rest)-len(strings.TrimLeft(s.rest, "egpiImM0123456789"))]
	s.substitutions = append(s.substitutions, substitution{from, to, flags})
	if s.rest = strings.TrimLeft(s.rest, "gpiImM0123456789"); strings.HasPrefix(s.rest, "e") {
		s.rest = strings.TrimLeft(s.rest, "egpiImM")
		s.run(shell.Word{})
	}
}

func (s *sedScript) write() {
	s.ops = append(s.ops, op.Write{Path: s.argument(), Content: shell.Opaque()})
}

func (s *sedScript) run(command shell.Word) {
	if command.Text == "" {
		s.ops = append(s.ops, op.NotUnderstood{Why: "the sed script runs its input as commands"})
	} else {
		s.ops = append(s.ops, op.Shell{Text: command})
	}
}
