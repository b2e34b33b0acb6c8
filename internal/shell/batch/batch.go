// Package batch turns text for cmd.exe into resolved simple commands, as package shell does for POSIX shells. It runs nothing.
//
// A built-in command reaches the machine as "cmd-" and its name, with its switches before "--" and its operands after.
package batch

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/winargs"
)

// Machine stands in for everything outside cmd.exe.
type Machine interface {
	shell.Machine
	// Path returns the real path of a file, or the empty string if that is not known.
	Path(dir string, path shell.Word) string
}

type interpreter struct {
	machine Machine
	budget  *shell.Budget
	file    string
	vague   shell.Word // the text, for what is not known of it
	args    []shell.Word

	dir    string
	dirs   []string
	astray bool
	vars   map[string]shell.Word // replaced on change, since commands keep it
	// settled holds the variables as they were when the line began, since cmd fills in every %NAME% before it runs any of it.
	settled map[string]shell.Word
	items   map[byte]shell.Word // the variables of for
	// unsure says that what is being read may be skipped or repeated.
	unsure bool
}

// streams is what a statement inherits from the ones around it.
type streams struct {
	stdin                      *shell.Word
	shown, background, guarded bool
}

// Run reads text as a new cmd.exe would, and returns its output. If the text is a batch file's, file is its path, and start.Args
// are its arguments.
func Run(machine Machine, text shell.Word, file string, start shell.Start) shell.Word {
	in := &interpreter{machine: machine, budget: start.Budget, file: file, vague: text, args: start.Args, dir: start.Dir, vars: start.Env,
		items: map[byte]shell.Word{}}
	return in.read(text.Text, streams{stdin: start.Stdin, shown: start.Shown})
}

// Command returns the text that cmd.exe runs, from what follows /c on its command line. It drops the first quote and the last,
// whatever stands between them, unless they only enclose a program's path.
func Command(line shell.Word) shell.Word {
	line.Text = strings.TrimSpace(line.Text)
	inner, quoted := strings.CutPrefix(line.Text, `"`)
	last := strings.LastIndexByte(inner, '"')
	if !quoted || last < 0 {
		line.Text = inner
		return line
	}
	program := inner[:last]
	runs := slices.Contains([]string{".exe", ".cmd", ".bat"}, filepath.Ext(program))
	if !runs || !winargs.IsRooted(program) || strings.ContainsAny(program, `"&<>@^|`) {
		line.Text = program + inner[last+1:]
	}
	return line
}

func (in *interpreter) afford(cost shell.Cost) bool {
	cost.Variables = len(in.vars)
	return in.budget.Afford(in.machine, cost)
}

func (in *interpreter) read(text string, io streams) (out shell.Word) {
	if len(text) <= shell.MaxText && !in.afford(shell.Cost{Bytes: len(text)}) {
		return shell.Opaque()
	}
	lines, err := parse(text)
	if err != nil {
		in.machine.Unreadable(err.Error())
		return shell.Opaque()
	}
	for _, line := range lines {
		in.settled = in.vars
		out = out.Plus(in.statement(line, io))
	}
	return out
}

func (in *interpreter) statement(s *statement, io streams) (out shell.Word) {
	defer in.afford(shell.Cost{Depth: -1})
	if !in.afford(shell.Cost{Depth: 1, Statements: 1}) {
		return shell.Opaque()
	}
	dir := in.dir
	for _, r := range s.redirects {
		if r.operator == "<" {
			io.stdin = new(in.machine.Input(dir, in.path(r.target)))
		}
		io.shown = io.shown && !r.takesOutput()
	}
	out = in.body(s, io)
	for _, r := range s.redirects {
		content := shell.Opaque()
		if r.takesOutput() {
			content, out = out, shell.Word{}
		}
		if r.operator != "<" {
			in.machine.Output(dir, in.path(r.target), content, strings.HasSuffix(r.operator, ">>"))
		}
	}
	return out
}

func (r redirect) takesOutput() bool { return r.operator[0] == '>' || r.operator[0] == '1' }

func (in *interpreter) body(s *statement, io streams) (out shell.Word) {
	switch s.kind {
	case "command":
		return in.command(in.expand(s.text), io)
	case "label": // it may be jumped to from anywhere, and called with anything
		in.unsure, in.args = true, slices.Repeat([]shell.Word{shell.Opaque()}, 9)
	case "|":
		io.stdin = new(in.statement(s.parts[0], io))
		return in.statement(s.parts[1], io)
	case "&&", "||":
		first := io
		first.guarded = true
		if out = in.statement(s.parts[0], first); s.kind == "||" {
			return out.Plus(in.perhaps(s.parts[1], io))
		}
		return out.Plus(in.statement(s.parts[1], io))
	case "if":
		return in.conditional(s, io)
	case "for":
		return in.loop(s, io)
	default:
		for _, part := range s.parts {
			out = out.Plus(in.statement(part, io))
		}
	}
	return out
}

// perhaps reads something that may or may not run.
func (in *interpreter) perhaps(s *statement, io streams) shell.Word {
	unsure, dir := in.unsure, in.dir
	in.unsure = true
	out := in.statement(s, io)
	if in.unsure = unsure; in.dir != dir {
		in.dir = ""
	}
	return shell.Opaque(out.Marks...)
}

func (in *interpreter) conditional(s *statement, io streams) (out shell.Word) {
	test := s.words[len(s.words)-3:]
	left, right := in.expand(test[0]), in.expand(test[2])
	holds := left.Text == right.Text || slices.Contains(s.words, "/i") && strings.EqualFold(left.Text, right.Text)
	holds = holds != slices.Contains(s.words, "not")
	for i, branch := range s.parts {
		if test[1] != "==" || left.Open || right.Open || in.unsure || strings.Contains(test[0]+test[2], "!") {
			out = out.Plus(in.perhaps(branch, io))
		} else if holds == (i == 0) {
			out = in.statement(branch, io)
		}
	}
	return out
}

func (in *interpreter) loop(s *statement, io streams) (out shell.Word) {
	name := s.words[len(s.words)-1]
	letter, outer := name[len(name)-1], maps.Clone(in.items)
	defer func() { in.items = outer }()
	for _, item := range in.set(s, io) {
		in.items[letter] = item
		for further := byte(1); item.Open && further < 5; further++ { // the tokens of /f
			in.items[letter+further] = item
		}
		out = out.Plus(in.perhaps(s.parts[0], io))
	}
	return out
}

// set returns what a for loop goes through.
func (in *interpreter) set(s *statement, io streams) (items []shell.Word) {
	options := s.words[:len(s.words)-1]
	option := func(name string) int {
		return slices.IndexFunc(options, func(word string) bool { return strings.EqualFold(word, name) })
	}
	text := strings.TrimSpace(s.text)
	switch {
	case option("/l") >= 0:
		return []shell.Word{shell.Opaque()}
	case option("/f") >= 0 && len(text) > 1 && strings.ContainsAny(text[:1], "'`"):
		defer func(settled map[string]shell.Word) { in.settled = settled }(in.settled)
		return []shell.Word{shell.Opaque(in.read(unescaped(text[1:len(text)-1]), streams{background: io.background}).Marks...)}
	case option("/f") >= 0:
		return []shell.Word{shell.Opaque(in.machine.Input(in.dir, in.path(text)).Marks...)}
	}
	deep, root := option("/r"), shell.Word{Text: "."}
	if deep >= 0 && deep+1 < len(options) && options[deep+1][0] != '/' {
		root = in.path(options[deep+1])
	}
	for _, item := range fields(in.expand(text), " \t\n,;") {
		if deep >= 0 {
			items = append(items, root.Plus(shell.Word{Text: "/"}).Plus(item), root.Plus(shell.Word{Text: "/*/"}).Plus(item))
		} else {
			items = append(items, item)
		}
	}
	return items
}
