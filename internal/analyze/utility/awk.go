package utility

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

func awk(in op.Invocation) []op.Op {
	program, files := programText(in, in.Rest)
	if strings.HasPrefix(program.Text, shell.Hole) {
		return op.One(op.NotUnderstood{Why: "the awk program is not known"})
	}
	files = slices.DeleteFunc(slices.Clone(files), func(w shell.Word) bool { return op.IsAssignment(w.Text) })
	ops := awkReaches(awkTokens(program.Text))
	if !in.Is(catalog.InPlace) {
		return append(ops, filtered(in, files)...)
	}
	return append(ops, each(files, func(file shell.Word) op.Op { return op.Write{Path: file, Mode: op.Rewrite, Content: shell.Opaque()} })...)
}

// awkTokens splits a program into names, strings with their opening quote, and operators. A regular expression is a "/".
func awkTokens(text string) (tokens []string) {
	for text != "" {
		var n int
		switch last := len(tokens) - 1; {
		case text[0] == ' ' || text[0] == '\t':
			text = text[1:]
			continue
		case text[0] == '#':
			text = text[strings.IndexByte(text+"\n", '\n'):]
			continue
		case text[0] == '"':
			n = closing(text)
			tokens, text = append(tokens, text[:n]), text[min(n+1, len(text)):]
			continue
		case text[0] == '/' && (last < 0 || strings.Contains("( , ~ ! { } ; && || \n =", tokens[last])):
			tokens, text = append(tokens, "/"), text[min(closing(text)+1, len(text)):]
			continue
		case slices.ContainsFunc([]string{">>", "||", "&&", "|&", ">="}, func(pair string) bool { return strings.HasPrefix(text, pair) }):
			n = 2
		default:
			n = max(1, strings.IndexFunc(text+" ", func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
		}
		tokens, text = append(tokens, text[:n]), text[n:]
	}
	return tokens
}

// closing returns where the character that a text starts with comes again, unescaped.
func closing(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i
		}
	}
	return len(text)
}

// awkReaches returns the commands that a program runs and the files that it writes.
func awkReaches(tokens []string) (ops []op.Op) {
	tokens = slices.Concat([]string{";", ";"}, tokens, []string{";", ";", ";"})
	printing, depth := false, 0
	for i := 2; i < len(tokens)-3; i++ {
		switch token := tokens[i]; token {
		case "print", "printf":
			printing, depth = true, 0
		case ";", "\n", "}":
			printing = false
		case "(":
			depth++
		case ")":
			depth--
		case "system":
			ops = append(ops, awkCommand(tokens[i+2], tokens[i+3]))
		case "|", "|&":
			if tokens[i+1] == "getline" {
				ops = append(ops, awkCommand(tokens[i-1], tokens[i-2]))
			} else {
				ops = append(ops, awkCommand(tokens[i+1], tokens[i+2]))
			}
		case ">", ">>":
			if printing && depth == 0 {
				ops = append(ops, awkWrite(token, tokens[i+1], tokens[i+2]))
			}
		}
	}
	return ops
}

// awkLiteral returns the value of a string that stands alone, as the token beside it shows.
func awkLiteral(token, beside string) shell.Word {
	switch text, quoted := strings.CutPrefix(token, `"`); {
	case !quoted:
		return shell.Opaque()
	case !strings.Contains("( ) { } ; \n", beside):
		return shell.Word{Text: text}.Plus(shell.Opaque())
	default:
		return unescaped(shell.Word{Text: text})
	}
}

func awkCommand(token, beside string) op.Op {
	text, fed := awkLiteral(token, beside), shell.Opaque()
	if text.Open {
		return op.NotUnderstood{Why: "the awk program runs commands that it computes"}
	}
	return op.Within{Stdin: &fed, Ops: op.One(op.Shell{Text: text})}
}

func awkWrite(operator, token, beside string) op.Op {
	write := op.Write{Path: awkLiteral(token, beside), Content: shell.Opaque()}
	if operator == ">>" {
		write.Mode = op.Append
	}
	return write
}
