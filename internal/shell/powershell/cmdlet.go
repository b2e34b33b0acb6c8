package powershell

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/winargs"
)

// cmdlet tells the machine of a cmdlet, and returns its output.
func (in *interpreter) cmdlet(b *binding, io streams) (out value) {
	if io.input != nil {
		b.pipe(*io.input)
	}
	io.background = io.background || strings.HasSuffix(b.name, "job") && strings.HasPrefix(b.name, "start-")
	blocks := in.runArguments(b, io)
	in.narrowPaths(b)
	if out, handled := in.onSessionDrive(b, io); handled {
		return out
	}
	if b.name == "invoke-expression" {
		text := b.value("-Command").lines()
		return printed(in.machine.Text(in.simple(in.cmdletWords(b), io), text, in.reader(nil, streams{shown: io.shown})))
	}
	out = printed(in.machine.Run(in.simple(in.cmdletWords(b), io)))
	if result, modelled := in.yielded(b, blocks, out, io); modelled {
		out = result
	}
	for _, g := range b.given {
		if g.Variable {
			in.set(strings.ToLower(strings.TrimPrefix(g.value.Text, "+")), unknown(out))
		}
	}
	return out
}

// runArguments reads the script blocks that a cmdlet is given, unless they run on another machine. It returns their output, or nil
// if there are none.
func (in *interpreter) runArguments(b *binding, io streams) (outputs []value) {
	if slices.ContainsFunc(b.given, func(g given) bool { return g.Remote }) {
		return nil
	}
	var args []argument
	if v, given := b.lookup("-ArgumentList"); given {
		args = positional(v.each())
	}
	run := func(v *value) {
		isBlock := v.shape == blockShape
		if isBlock && b.block == nil {
			b.block = v.node
		}
		if *v = in.runBlocks(*v, args, io); isBlock {
			outputs = append(outputs, *v)
		}
		if isBlock && b.name == "where-object" { // the machine is told what it looks for
			*v = literal(strings.Join(stringsIn(b.block), "|"))
		}
	}
	for i := range b.given {
		run(&b.given[i].value)
	}
	for i := range b.extra {
		run(&b.extra[i])
	}
	return outputs
}

func stringsIn(block *node) (all []string) {
	block.walk(func(n *node) {
		if n.form == stringForm {
			all = append(all, n.text)
		}
	})
	return all
}

// cmdletWords spells a cmdlet's arguments out. A parameter with several values is given once for each.
func (in *interpreter) cmdletWords(b *binding) []shell.Word {
	words := shell.Words(b.name)
	for _, g := range b.given {
		name := shell.Word{Text: g.Names[0]}
		switch holds, sure := g.value.truth(); {
		case g.Switch:
			if holds && sure || !sure && name.Text != "-WhatIf" {
				words = append(words, name)
			}
		case g.Lines:
			words = append(words, name, g.value.lines())
		case g.Path:
			for _, path := range in.paths(g.value, g.Wildcards) {
				words = append(words, name, path)
			}
		default:
			for _, item := range g.value.each() {
				words = append(words, name, item.word())
			}
		}
	}
	if len(b.extra) > 0 {
		words = append(append(words, shell.Word{Text: "--"}), in.nativeValue(list(b.extra...))...)
	}
	return words
}

// yielded does what a cmdlet does to the shell's own state, and returns its output where more is known of it than the machine says.
func (in *interpreter) yielded(b *binding, blocks []value, out value, io streams) (value, bool) {
	input := b.value("-InputObject")
	switch b.name {
	case "foreach-object":
		if len(blocks) == 0 {
			return in.memberOrMethod(input, b.value("-Process"), append(b.extra, b.value("-ArgumentList").each()...), io), true
		}
		return stream(blocks...), true
	case "invoke-command":
		return stream(append(blocks, in.fromFile(b, out, io))...), true
	case "start-job", "start-threadjob":
		return unknown(append(blocks, in.fromFile(b, out, io), in.started())...), true
	case "where-object":
		return oneOf(in.filtered(input, b, io)), true
	case "select-object":
		return selected(input, b), true
	case "sort-object", "get-unique", "tee-object", "format-table", "format-list", "format-wide", "out-string":
		return oneOf(input), true
	case "write-output":
		return stream(append([]value{input}, b.extra...)...), true
	case "write-host", "write-warning", "write-error", "write-information", "out-host":
		in.displayed = in.displayed.Plus(list(append(b.extra, input)...).word())
		return value{}, true
	case "out-null":
		return value{}, true
	case "convertto-json":
		return textual(input.lines().Plus(shell.Opaque())), true
	case "new-object":
		return in.construct(b, io), true
	case "start-process":
		return in.start(b, io), true
	case "import-module":
		return in.importModules(b, io), true
	case "get-random", "new-guid":
		return literal("00000").doubted(), input.shape == nullShape
	}
	if listed(" convertfrom-json convertfrom-csv import-csv invoke-restmethod ", b.name) {
		return object(out), true
	}
	if in.keepsState(b, io) {
		return value{}, true
	}
	return in.yieldedPaths(b)
}

// keepsState carries out the cmdlets that only change the shell's own state.
func (in *interpreter) keepsState(b *binding, io streams) bool {
	prefix := ""
	switch b.name {
	case "set-location", "push-location", "pop-location":
		in.move(b, io)
	case "set-alias", "new-alias":
		prefix = "alias:"
		fallthrough
	case "set-variable", "new-variable", "remove-variable", "clear-variable":
		if b.has("-Scope") && prefix == "" {
			prefix = "script:"
		}
		for _, name := range b.value("-Name").each() {
			if name.Open || strings.ContainsAny(name.Text, "*?") {
				in.machine.Unreadable("the name of a variable is computed")
			}
			in.set(prefix+strings.ToLower(name.Text), b.value("-Value"))
		}
	default:
		return false
	}
	return true
}

func selected(input value, b *binding) value {
	if name, expands := b.lookup("-ExpandProperty"); expands {
		return oneOf(property(input, strings.ToLower(name.Text)))
	}
	if slices.ContainsFunc(b.value("-Property").each(), func(p value) bool { return p.shape == tableShape }) {
		return unknown(input, b.value("-Property"))
	}
	return oneOf(input)
}

// started is a process or a job that the text has just started.
func (in *interpreter) started() value { return textual(in.machine.Variable("!")) }

// fromFile reads the script that a cmdlet is given in the place of a block. On another machine, the output is the machine's.
func (in *interpreter) fromFile(b *binding, out value, io streams) value {
	if file, given := b.lookup("-FilePath"); given {
		return in.program(in.path(file), positional(b.value("-ArgumentList").each()), false, io)
	}
	if block := b.value("-ScriptBlock"); block.shape == blockShape {
		return out
	}
	return value{}
}

func (in *interpreter) construct(b *binding, io streams) value {
	name, args := b.value("-TypeName"), b.value("-ArgumentList").each()
	if table := b.value("-Property"); table.shape == tableShape && strings.HasSuffix(typeKey(name.Text), "object") {
		return table
	}
	if b.has("-ComObject") {
		return unknown()
	}
	return in.static(typeKey(name.Text), "new", args, io)
}

// start reads the program that Start-Process starts, or the document that it opens.
func (in *interpreter) start(b *binding, io streams) value {
	file := in.path(b.value("-FilePath"))
	if holds, sure := b.value("-WhatIf").truth(); holds && sure {
		return value{}
	}
	if winargs.IsDocument(file.Text) {
		return in.dispatch(literal("Invoke-Item"), positional([]value{b.value("-FilePath")}), false, streams{})
	}
	defer func(outer scope) { in.scope = outer }(in.clone())
	if dir, given := b.lookup("-WorkingDirectory"); given {
		in.dir = in.folder(dir)
	}
	line, inner := b.value("-ArgumentList").word(), streams{background: !b.on("-Wait") || io.background}
	args := []argument{{value: textual(line), valued: true, node: &node{form: verbatimForm}}}
	if winargs.Name(file.Text) == "cmd" {
		in.machine.Run(in.simple([]shell.Word{{Text: "cmd"}, winargs.Line(line)}, inner))
	} else {
		in.program(file, args, false, inner)
	}
	return in.started()
}

// importModules reads the modules that are given by their files.
func (in *interpreter) importModules(b *binding, io streams) value {
	for _, module := range b.value("-Name").each() {
		if file := in.path(module); file.Open || strings.Contains(file.Text, "/") || strings.Contains(file.Text, ".ps") {
			in.script(in.simple([]shell.Word{file}, io), nil, true, io)
		}
	}
	return value{}
}

// onSessionDrive carries out a cmdlet whose path is on a drive such as Env:, which holds the shell's own state.
func (in *interpreter) onSessionDrive(b *binding, io streams) (out value, handled bool) {
	var keys []string
	for _, item := range b.value("-Path").each() {
		drive, name, _ := strings.Cut(strings.ToLower(item.Text), ":")
		if !listed(" env variable function alias ", drive) || len(drive) == len(item.Text) {
			return value{}, false
		}
		keys = append(keys, drive+":"+strings.TrimLeft(name, `\/`))
	}
	verb, _, _ := strings.Cut(b.name, "-")
	if len(keys) == 0 || !listed(" get test set new remove clear ", verb) || strings.HasSuffix(b.name, "location") {
		return value{}, false
	}
	for _, key := range keys {
		switch whole := strings.HasSuffix(key, ":") || strings.ContainsAny(key, "*?$"); {
		case verb == "test":
			out = unknown()
		case verb == "get" && whole && !strings.HasPrefix(key, "env:"):
			out = unknown()
		case verb == "get" && whole:
			all := printed(in.machine.Run(in.simple(shell.Words("env"), io)))
			_, pattern, _ := strings.Cut(key, ":")
			out = stream(out, printed(in.machine.Run(in.simple(shell.Words("select-string", "-Pattern", pattern), streams{input: &all}))))
		case verb == "get":
			out = stream(out, in.variable(key))
		case strings.HasPrefix(key, "env:") && whole: // as a loop over an env file does
		default:
			in.set(key, b.value("-Value"))
		}
	}
	return out, true
}
