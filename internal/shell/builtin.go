package shell

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unknownArguments completes a command that may be called with anything.
const unknownArguments = `"$ARGUMENTS"`

func (in *interpreter) call(c *syntax.CallExpr, io streams) (Word, outcome) {
	args := in.fields(c.Args)
	if len(args) == 0 {
		for _, assign := range c.Assigns {
			in.assign(assign, false)
		}
		return Word{}, either
	}
	env := in.exported
	if len(c.Assigns) > 0 {
		env = maps.Clone(env)
		for _, assign := range c.Assigns {
			put(&env, assign.Name.Value, in.single(assign.Value))
		}
	}
	if in.budget.words += len(env); in.exhausted() { // the machine looks at each variable
		return Opaque(), either
	}
	if f, defined := in.funcs[args[0].Text]; defined {
		if out := in.invoke(f, args, c.Assigns, env, io); !f.doubtful {
			return out, either
		}
	}
	for len(args) > 1 && (args[0].Text == "builtin" || args[0].Text == "command") && !strings.HasPrefix(args[1].Text, "-") {
		args = args[1:]
	}
	if status, done := in.builtin(args, io); done {
		return Word{}, status
	}
	command := &Command{Args: args, Env: env, Dir: in.dir, Stdin: io.stdin, Astray: in.astray,
		Shown: io.shown, Background: io.background, Absent: io.absent, Status: in.heed(), in: in}
	return in.machine.Run(command), either
}

// invoke reads a call to a function. The variables set for the call, and those that it makes local, end with it.
func (in *interpreter) invoke(f function, args []Word, assigns []*syntax.Assign, env map[string]Word, io streams) (out Word) {
	in.shadowed = append(in.shadowed, map[string]binding{})
	for _, assign := range assigns {
		if !in.exhausted() {
			in.shadow(assign.Name.Value)
			in.set(assign.Name.Value, env[assign.Name.Value], true)
		}
	}
	outer := in.args
	for i, body := range f.bodies {
		if in.args = slices.Clone(args); len(outer) > 0 {
			in.args[0] = outer[0]
		}
		if i == 0 {
			out, _ = in.statement(body, io)
			continue
		}
		in.perhaps(func() {
			printed, _ := in.statement(body, io)
			out = Opaque(joinMarks(out.Marks, printed.Marks)...)
		})
	}
	last := len(in.shadowed) - 1
	for name, hidden := range in.shadowed[last] {
		in.rebind(name, hidden)
	}
	in.args, in.shadowed = outer, in.shadowed[:last]
	return out
}

// shadow makes a variable local to the function being read, if there is one.
func (in *interpreter) shadow(name string) {
	if last := len(in.shadowed) - 1; last >= 0 {
		if _, already := in.shadowed[last][name]; !already {
			in.shadowed[last][name] = in.binding(name)
		}
	}
}

// builtin carries out the commands that only change the shell's own state.
func (in *interpreter) builtin(args []Word, io streams) (status outcome, done bool) {
	operands := slices.DeleteFunc(slices.Clone(args[1:]), func(w Word) bool { return len(w.Text) > 1 && w.Text[0] == '-' })
	switch args[0].Text {
	case "cd", "pushd":
		in.changeDir(operands, io)
	case "popd":
		in.changeDir(Words("-"), io)
	case "[", "test":
		return test(args[1:]), true
	case "read", "mapfile", "readarray", "getopts":
		in.read(operands, io)
	case "printf":
		if len(args) < 3 || args[1].Text != "-v" {
			return either, false
		}
		in.set(args[2].Text, Opaque(), false)
	case "unset":
		in.unset(operands)
	case "set":
		if len(args) == 1 {
			return either, false // prints every variable
		}
		in.options(args[1:])
	case "shift":
		if len(operands) > 0 {
			in.args = openArgs(in.args)
		} else if len(in.args) > 1 {
			in.args = slices.Concat(in.args[:1], in.args[2:])
		}
	case "trap":
		if len(operands) > 1 && operands[0].Text != "-" {
			in.traps = append(in.traps, operands[0].Text)
		}
	case "alias":
		in.alias(operands)
	default:
		return either, false
	}
	return either, true
}

func (in *interpreter) read(names []Word, io streams) {
	value := Opaque()
	if io.stdin != nil {
		value.Marks = io.stdin.Marks
	}
	for _, name := range append(names, Words("REPLY", "OPTARG")...) {
		if !in.exhausted() {
			in.set(name.Text, value, false)
		}
	}
}

func (in *interpreter) alias(definitions []Word) {
	for _, definition := range definitions {
		if _, text, defines := strings.Cut(definition.Text, "="); defines {
			in.traps = append(in.traps, text+" "+unknownArguments)
		}
	}
}

func (in *interpreter) unset(names []Word) {
	for _, name := range names {
		if in.exhausted() {
			return
		}
		in.set(name.Text, Word{}, false)
		delete(in.funcs, name.Text)
	}
}

func (in *interpreter) options(args []Word) {
	for i, arg := range args {
		if arg.Text == "--" || i == 0 && !strings.HasPrefix(arg.Text, "-") && !strings.HasPrefix(arg.Text, "+") {
			if arg.Text == "--" {
				i++
			}
			in.args = append([]Word{in.variable("0")}, args[i:]...)
			return
		}
		if strings.Contains(arg.Text, "e") && arg.Text != "pipefail" {
			in.strict = arg.Text[0] != '+'
		}
	}
}

func (in *interpreter) changeDir(operands []Word, io streams) {
	target := in.variable("HOME")
	if len(operands) > 0 {
		target = operands[0]
	}
	from, rooted := in.dir, filepath.IsAbs(target.Text) || strings.HasPrefix(target.Text, "/") // as /c/Users is, in Git Bash
	switch {
	case target.Text == "-":
		in.dir = ""
		if n := len(in.dirs); n > 0 {
			in.dir, in.dirs = in.dirs[n-1], in.dirs[:n-1]
		}
		return
	case target.Open, from == "" && !rooted:
		in.dir = ""
	case rooted:
		in.dir = filepath.Clean(target.Text)
	default:
		in.dir = filepath.Join(from, target.Text)
	}
	in.dirs = append(in.dirs, from)
	in.astray = in.astray || !io.guarded && !in.strict && in.dir != "" && !in.machine.IsDir(in.dir)
}
