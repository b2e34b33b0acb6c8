package powershell

import (
	"cmp"
	_ "embed" // for the aliases
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/winargs"
)

//go:embed aliases.txt
var aliases string

// Canonical returns a command's name in lower case, without its module, and with an alias spelled out.
func Canonical(name string) string {
	name = strings.ToLower(name)
	if module, cmdlet, qualified := strings.Cut(name, `\`); qualified && strings.HasPrefix(module, "microsoft.powershell.") {
		return cmdlet
	}
	return cmp.Or(entry(aliases, name), name)
}

// argument is a parameter's name, a value, or a name with the value that a colon joins to it.
type argument struct {
	name   string
	value  value
	valued bool
	node   *node // nil if it was splatted
}

func positional(values []value) []argument {
	args := make([]argument, len(values))
	for i, v := range values {
		args[i] = argument{value: v, valued: true}
	}
	return args
}

// command reads a command once for each of the names and the sets of arguments that branches may have left it with.
func (in *interpreter) command(n *node, io streams) value {
	const most = 32
	name, variants := in.value(n.parts[0], io), [][]argument{nil}
	for _, part := range n.parts[1:] {
		var longer [][]argument
		for _, more := range in.argumentsOf(part, io) {
			for _, args := range variants {
				if len(variants) > 1 || len(longer) > 0 {
					args = slices.Clip(args)
				}
				longer = append(longer, append(args, more...))
			}
		}
		if variants = longer; len(variants) > most {
			in.machine.Unreadable("the arguments depend on too many branches")
			return unknown()
		}
	}
	if name.shape == filesShape {
		name = oneOf(in.pathValues(name)...)
	}
	if name.shape != choiceShape && len(variants) == 1 {
		return in.dispatch(name, variants[0], n.text == ".", io)
	}
	var outputs []value
	for _, each := range name.each() {
		for _, args := range variants {
			outputs = append(outputs, in.perhaps(func() value { return in.dispatch(each, args, n.text == ".", io) }))
		}
	}
	return oneOf(outputs...)
}

// argumentsOf returns the arguments that one element of a command gives, for each value that it may have.
func (in *interpreter) argumentsOf(n *node, io streams) (variants [][]argument) {
	switch {
	case n.form == redirectForm:
		return [][]argument{nil}
	case n.form == parameterForm && len(n.parts) == 0:
		return [][]argument{{{name: n.text}}}
	case n.form == parameterForm:
		return [][]argument{{{name: n.text, value: in.value(n.parts[0], io), valued: true}}}
	}
	for _, v := range in.value(n, io).variants() {
		if n.form == splatForm {
			variants = append(variants, in.splat(n, v))
		} else {
			variants = append(variants, []argument{{value: v, valued: true, node: n}})
		}
	}
	return variants
}

func (in *interpreter) splat(n *node, v value) (args []argument) {
	switch {
	case v.shape == tableShape:
		for i, key := range v.keys {
			item := v.items[i]
			item.assumed = item.assumed || v.assumed
			args = append(args, argument{name: "-" + key, value: item, valued: true})
		}
		return args
	case v.shape == listShape:
		for _, item := range v.items {
			if n.text == "args" && item.shape == textShape {
				args = append(args, argumentOf(item.Word))
			} else {
				args = append(args, argument{value: item, valued: true})
			}
		}
		return args
	case v.Open:
		in.machine.Unreadable("the arguments in @" + n.text + " are not known")
		return nil
	}
	return positional(v.each())
}

// dispatch finds what a name stands for, in PowerShell's order: an alias, a function, a cmdlet, a file.
func (in *interpreter) dispatch(name value, args []argument, sourced bool, io streams) value {
	if !in.afford(shell.Cost{Statements: 1, Words: len(args)}) {
		return unknown()
	}
	if name.shape == blockShape {
		if !sourced {
			defer in.child()()
		}
		return in.invoke(name.node, args, io)
	}
	if alias, defined := in.vars["alias:"+strings.ToLower(name.Text)]; defined {
		name = alias
	}
	word, lower := name.word(), Canonical(name.Text)
	if function, defined := in.vars["function:"+lower]; defined {
		out := function.mapped(func(body value) value {
			if body.shape != blockShape {
				in.machine.Unreadable("the function " + lower + " is made from text")
				return unknown()
			}
			return in.dispatch(body, args, sourced, io)
		})
		if !function.assumed || !in.isBuiltIn(lower) {
			return out
		}
	}
	if (lower == "curl" || lower == "wget") && slices.ContainsFunc(args, isCmdletParameter) { // Windows PowerShell's aliases
		lower = "invoke-webrequest"
	}
	if parameters := in.parameters(lower); parameters != nil {
		return in.cmdlet(bind(lower, parameters, args), io)
	}
	if strings.Contains(lower, "-") && !strings.ContainsAny(lower, `/\.`) { // a cmdlet that is not known may run its blocks
		for _, arg := range args {
			in.runBlocks(arg.value, nil, io)
		}
	}
	return in.program(in.path(textual(word)), args, sourced, io)
}

func isCmdletParameter(arg argument) bool {
	return listed(" -uri -method -body -infile -outfile -headers -useb -usebasicparsing -contenttype -timeoutsec ", strings.ToLower(arg.name))
}

func (in *interpreter) parameters(name string) []Parameter {
	if !strings.Contains(name, "-") {
		return nil
	}
	return in.machine.Parameters(name)
}

// isBuiltIn reports whether a name would mean something if a function of that name were not defined after all.
func (in *interpreter) isBuiltIn(name string) bool {
	return !strings.Contains(name, "-") || in.parameters(name) != nil
}

func (in *interpreter) simple(words []shell.Word, io streams) *shell.Command {
	c := &shell.Command{Args: words, Env: in.environment(), Dir: in.dir, Astray: in.astray, Shown: io.shown, Background: io.background}
	if io.input != nil {
		c.Stdin = new(io.input.lines())
	}
	in.afford(shell.Cost{Words: len(words) + len(c.Env)})
	return c
}

// program reads a command that is a program or a script.
func (in *interpreter) program(name shell.Word, args []argument, sourced bool, io streams) value {
	words := append([]shell.Word{name}, in.nativeWords(args)...)
	ending := strings.ToLower(path.Ext(name.Text))
	switch {
	case name.Text == "" || strings.ContainsAny(name.Text, "*?"):
		in.machine.Unreadable("the name of the program is computed")
		return unknown()
	case ending == ".ps1" || ending == ".psm1":
		return in.script(in.simple(winargs.Command(words), io), args, sourced, io)
	case winargs.Name(name.Text) == "cmd":
		words = []shell.Word{name, winargs.Line(winargs.Join(words[1:], false))}
	}
	return printed(in.machine.Run(in.simple(winargs.Command(words), io)))
}

// nativeWords returns the arguments that a program gets.
func (in *interpreter) nativeWords(args []argument) (words []shell.Word) {
	for _, arg := range args {
		switch {
		case arg.name != "" && arg.valued:
			words = append(words, shell.Word{Text: arg.name + ":"}.Plus(arg.value.joined(",")))
		case arg.name != "":
			words = append(words, shell.Word{Text: arg.name})
		case arg.node != nil && arg.node.form == verbatimForm:
			words = append(words, winargs.Split(in.withPercents(arg.value.Word))...)
		case arg.node != nil && arg.node.form == arrayForm && !strings.Contains(string(arg.node.source), ", "):
			words = append(words, arg.value.joined(","))
		default:
			words = append(words, in.nativeValue(arg.value)...)
		}
	}
	return words
}

func (in *interpreter) nativeValue(v value) (words []shell.Word) {
	switch v.shape {
	case nullShape:
		return nil
	case listShape:
		for _, item := range v.items {
			words = append(words, in.nativeValue(item)...)
		}
		return words
	case filesShape:
		return in.paths(v, true)
	case choiceShape:
		return []shell.Word{shell.Opaque(v.Marks...)}
	}
	if strings.HasPrefix(v.Text, `~\`) || strings.HasPrefix(v.Text, "~/") {
		return []shell.Word{in.path(v)}
	}
	return []shell.Word{v.word()}
}

// withPercents expands the variables that are written as %NAME% after --%.
func (in *interpreter) withPercents(text shell.Word) (expanded shell.Word) {
	parts := strings.Split(text.Text, "%")
	for i, part := range parts {
		if i%2 == 1 && i+1 < len(parts) {
			expanded = expanded.Plus(in.variable("env:" + strings.ToLower(part)).word())
		} else {
			expanded = expanded.Plus(winargs.Piece(text, part))
		}
	}
	return expanded
}

// script reads a file in this shell.
func (in *interpreter) script(command *shell.Command, args []argument, sourced bool, io streams) value {
	if !sourced {
		defer in.child()()
	}
	return printed(in.machine.Script(command, in.reader(args, io)))
}

func (in *interpreter) reader(args []argument, io streams) Reader {
	return func(inside Machine, file string, text shell.Word) shell.Word {
		defer func(outer Machine) { in.machine = outer }(in.machine)
		in.machine = inside
		return in.read(text, cmp.Or(file, in.file), func(script *node) value { return in.invoke(script, args, io) }).lines()
	}
}
