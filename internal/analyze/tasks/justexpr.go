package tasks

import (
	"slices"
	"strings"
)

// justTokens splits a statement of a justfile. whole is false if it goes on in the next line.
func justTokens(text string) (tokens []string, whole bool) {
	depth := 0
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimLeft(text, " \t\n") {
		size := max(1, len(text)-len(strings.TrimLeft(text, nameCharacters+"-")))
		switch text[0] {
		case '#':
			_, text, _ = strings.Cut(text, "\n")
			continue
		case '"', '\'', '`':
			if size = quotedSize(text); size < 0 {
				return tokens, false
			}
		case '(', '{', '[':
			depth++
		case ')', '}', ']':
			depth--
		case ':', '&', '=', '!':
			if len(text) > 1 && slices.Contains([]string{":=", "&&", "==", "!=", "=~"}, text[:2]) {
				size = 2
			}
		}
		tokens, text = append(tokens, text[:size]), text[size:]
	}
	return tokens, depth <= 0 && (len(tokens) == 0 || tokens[len(tokens)-1] != `\`)
}

// quotedSize returns the length of the string, in single or triple quotes, that text starts with, or -1.
func quotedSize(text string) int {
	mark := text[:1]
	if triple := strings.Repeat(mark, 3); strings.HasPrefix(text, triple) {
		mark = triple
	}
	for i := len(mark); i < len(text); i++ {
		if strings.HasPrefix(text[i:], mark) {
			return i + len(mark)
		} else if text[i] == '\\' && mark[0] == '"' {
			i++
		}
	}
	return -1
}

func (j *justfile) evaluate(tokens []string, locals map[string]string) string {
	value, _ := j.expression(tokens, locals)
	return value
}

// expression evaluates the operands joined by + or / that tokens start with.
func (j *justfile) expression(tokens []string, locals map[string]string) (value string, rest []string) {
	if len(tokens) == 0 || tokens[0] != "/" {
		value, tokens = j.operand(tokens, locals)
	}
	for len(tokens) > 0 && (tokens[0] == "+" || tokens[0] == "/") {
		if !j.spend(len(value)) {
			return unknown, nil
		}
		joint, next := strings.TrimPrefix(tokens[0], "+"), ""
		next, tokens = j.operand(tokens[1:], locals)
		value += joint + next
	}
	return value, tokens
}

func (j *justfile) operand(tokens []string, locals map[string]string) (value string, rest []string) {
	value = unknown
	if len(tokens) == 0 {
		return value, nil
	}
	j.nested(func() {
		token := tokens[0]
		switch rest = tokens[1:]; {
		case token[0] == '`':
			command := strings.Trim(token, "`")
			j.add(j.step(discarded(command), nil))
			value = output(command)
		case token[0] == '\'':
			value = strings.Trim(token, "'")
		case token[0] == '"':
			size := 1
			if len(token) >= 6 && strings.HasPrefix(token, `"""`) {
				size = 3
			}
			value = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n").Replace(token[size : len(token)-size])
		case token == "(" || token == "{":
			value, rest = j.expression(rest, locals)
			rest = rest[min(1, len(rest)):]
		case token == "if":
			value, rest = j.conditional(rest, locals)
		case len(rest) > 0 && rest[0] == "(":
			var args []string
			for rest = rest[1:]; len(rest) > 0 && rest[0] != ")"; {
				var arg string
				if arg, rest = j.expression(rest, locals); len(rest) > 0 && rest[0] == "," {
					rest = rest[1:]
				}
				args = append(args, arg)
			}
			value, rest = j.function(token, append(args, unknown)), rest[min(1, len(rest)):]
		default:
			value = j.variable(token, locals)
		}
	})
	return value, rest
}

func (j *justfile) conditional(tokens []string, locals map[string]string) (value string, rest []string) {
	left, tokens := j.expression(tokens, locals)
	if len(tokens) == 0 {
		return unknown, nil
	}
	operator := tokens[0]
	right, tokens := j.expression(tokens[1:], locals)
	then, tokens := j.operand(tokens, locals)
	otherwise, tokens := j.operand(tokens[min(1, len(tokens)):], locals)
	switch {
	case operator == "=~" || strings.Contains(left+right, "$"):
		return unknown, tokens
	case (left == right) == (operator == "=="):
		return then, tokens
	}
	return otherwise, tokens
}

func (j *justfile) variable(name string, locals map[string]string) string {
	if value, local := locals[name]; local {
		return value
	}
	if value, given := j.given[name]; given {
		return value
	}
	j.spend(len(j.variables[name]))
	tokens, _ := justTokens(j.variables[name])
	return j.evaluate(tokens, nil)
}

// function evaluates a call. args has one unknown more than was given.
func (j *justfile) function(name string, args []string) string {
	switch name {
	case "justfile_directory", "justfile_dir", "source_directory", "source_dir":
		return j.dir()
	case "invocation_directory", "invocation_dir":
		return j.Dir
	case "just_executable":
		return "just"
	case "home_directory", "home_dir":
		return j.environment("HOME")
	case "env", "env_var", "env_var_or_default":
		if _, set := j.Env[args[0]]; !set && len(args) > 2 {
			return args[1]
		}
		return j.environment(args[0])
	case "quote":
		return quote(args[0])
	case "shell":
		j.add(j.step(discarded(args[0]), nil))
		return output(args[0])
	}
	return unknown
}
