package batch

import (
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/winargs"
)

// expand fills in the variables and the arguments in a text, and takes its carets out.
func (in *interpreter) expand(text string) (expanded shell.Word) {
	for text = unescaped(text); in.afford(shell.Cost{Words: 1, Bytes: len(expanded.Text)}); {
		at := strings.IndexAny(text, "%!")
		if at < 0 {
			return expanded.Plus(winargs.Piece(in.vague, text))
		}
		value, length := in.reference(text[at:])
		if strings.ContainsAny(value.Text, "&|<>") && text[at] == '%' && strings.Count(expanded.Text+text[:at], `"`)%2 == 0 {
			in.machine.Unreadable("a variable holds operators, which cmd would carry out")
		}
		expanded, text = expanded.Plus(winargs.Piece(in.vague, text[:at])).Plus(value), text[at+length:]
	}
	return shell.Opaque()
}

func unescaped(text string) string {
	var plain strings.Builder
	quoted := false
	for i := 0; i < len(text); i++ {
		if quoted = quoted != (text[i] == '"'); text[i] == '^' && !quoted {
			if i++; i == len(text) || text[i] == '\n' {
				continue
			}
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// reference returns the value of what starts a text with % or !, and how long that is.
func (in *interpreter) reference(text string) (shell.Word, int) {
	if text[0] == '%' {
		if value, length := in.parameter(text); length > 0 {
			return value, length
		}
	}
	name, _, closed := strings.Cut(text[1:], text[:1])
	name, _, edited := strings.Cut(name, ":")
	if !closed || name == "" || strings.ContainsAny(name, ` "\/`) {
		return shell.Word{Text: text[:1]}, 1
	}
	vars := in.settled
	if text[0] == '!' {
		vars = in.vars
	}
	value := in.variable(strings.ToUpper(name), vars)
	if edited || text[0] == '!' && strings.TrimSpace(value.Text) == "" {
		value = shell.Opaque(value.Marks...)
	}
	return value, strings.Index(text[1:], text[:1]) + 2
}

func (in *interpreter) variable(name string, vars map[string]shell.Word) shell.Word {
	value, set := vars[name]
	switch {
	case set:
		return value
	case name == "CD" && in.dir != "":
		return shell.Word{Text: in.dir}
	}
	return in.machine.Variable(name)
}

// parameter returns the value of an argument such as %~dp0, or of a loop's variable, and its length; 0 if the text starts with neither.
func (in *interpreter) parameter(text string) (shell.Word, int) {
	start := 1
	if in.file != "" && strings.HasPrefix(text, "%%") {
		start = 2
	}
	modifiers := ""
	if rest, modified := strings.CutPrefix(text[start:], "~"); modified {
		modifiers = text[start : len(text)-len(strings.TrimLeft(rest, "fdpnxsatz"))]
	}
	for n := len(modifiers); n >= min(len(modifiers), 1); n-- { // the variable may be one of those letters
		if value, found := in.named(text[start+n:], start == 2 || in.file == ""); found {
			return in.modified(value, modifiers[:n]), start + n + 1
		}
	}
	if start == 2 {
		return shell.Word{Text: "%"}, 2
	}
	return shell.Word{}, 0
}

func (in *interpreter) named(text string, ofLoop bool) (shell.Word, bool) {
	switch {
	case text == "":
		return shell.Word{}, false
	case ofLoop:
		item, found := in.items[text[0]]
		return item, found
	case text[0] == '*':
		return winargs.Join(in.args, false), true
	case text[0] == '0':
		return shell.Word{Text: in.file}, true
	case text[0] < '1' || text[0] > '9':
		return shell.Word{}, false
	case int(text[0]-'1') < len(in.args):
		return winargs.Join(in.args[text[0]-'1':][:1], false), true
	}
	return shell.Word{}, true
}

func (in *interpreter) modified(value shell.Word, modifiers string) shell.Word {
	if modifiers != "" {
		value.Text = strings.Trim(value.Text, `"`)
	}
	switch {
	case modifiers == "" || modifiers == "~" || modifiers == "~f":
		return value
	case modifiers == "~dp" && value.Text == in.file:
		return shell.Word{Text: filepath.Dir(in.file) + `\`}
	}
	return shell.Opaque(value.Marks...)
}

// fields cuts a text at separators outside quotes, and drops the quotes. A backslash escapes nothing.
func fields(text shell.Word, separators string) (words []shell.Word) {
	quoted := false
	for field := range strings.FieldsFuncSeq(text.Text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && strings.ContainsRune(separators, r)
	}) {
		words = append(words, winargs.Piece(text, strings.ReplaceAll(field, `"`, "")))
	}
	return words
}

// path returns the file that a word of the text names.
func (in *interpreter) path(text string) shell.Word {
	word := in.expand(text)
	word.Text = strings.ReplaceAll(word.Text, `"`, "")
	return fileOf(word)
}

func fileOf(word shell.Word) shell.Word {
	if strings.EqualFold(word.Text, "nul") || strings.EqualFold(word.Text, "con") {
		word.Text = "/dev/null"
	}
	return winargs.Slashed(word)
}
