package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (in *interpreter) declare(c *syntax.DeclClause) {
	variant, flags := c.Variant.Value, ""
	local := func() bool { return variant != "export" && variant != "readonly" && !strings.Contains(flags, "g") }
	export := func() bool { return variant == "export" || strings.Contains(flags, "x") }
	for _, assign := range c.Args {
		switch {
		case in.exhausted():
			return
		case assign.Name == nil:
			for _, word := range in.fields([]*syntax.Word{assign.Value}) {
				if name, value, sets := strings.Cut(word.Text, "="); sets && !in.exhausted() {
					word.Text = value
					in.set(name, word, export())
				} else if strings.HasPrefix(word.Text, "-") {
					flags += word.Text
				} else if word.Open && export() { // export $(cat .env)
					in.machine.Run(&Command{Args: append(Words("export"), word), Env: in.exported, Dir: in.dir, in: in})
				}
			}
		case strings.Contains(flags, "f"):
			if export() { // any shell that is started from here may call it
				in.traps = append(in.traps, assign.Name.Value+" "+unknownArguments)
			}
		case strings.Contains(flags, "n") && variant != "export":
			in.machine.Unreadable("a variable in the command stands for another")
		default:
			if local() {
				in.shadow(assign.Name.Value)
			}
			in.assign(assign, export())
		}
	}
}

func (in *interpreter) assign(a *syntax.Assign, export bool) {
	if in.exhausted() {
		return
	}
	name := a.Name.Value
	switch {
	case a.Array != nil:
		var items []Word
		if a.Append {
			items = slices.Clone(in.lists[name])
			if first, set := in.vars[name]; set && first.Text != "" {
				items = []Word{first}
			}
		}
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				in.substitutions(element.Index)
			}
			if element.Value != nil {
				items = append(items, in.fields([]*syntax.Word{element.Value})...)
			}
		}
		delete(in.vars, name)
		put(&in.lists, name, items)
	case a.Index != nil:
		in.substitutions(a)
		in.set(name, Opaque(), export)
	case a.Naked:
		if export {
			in.set(name, in.variable(name), true)
		}
	case a.Append:
		in.set(name, in.variable(name).Plus(in.single(a.Value)), export)
	default:
		in.set(name, in.single(a.Value), export)
	}
}

// variable returns a variable or a special parameter.
func (in *interpreter) variable(name string) Word {
	if value, set := in.vars[name]; set {
		return value
	}
	if name == "BASH_SOURCE" {
		name = "0"
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 0 && len(in.args) > 0 {
		if n < len(in.args) {
			return in.args[n]
		}
		if slices.ContainsFunc(in.args, func(w Word) bool { return w.Open }) {
			return Opaque() // an unknown word may split into several
		}
		return Word{}
	}
	switch {
	case name == "PWD" && in.dir != "":
		return Word{Text: in.dir}
	case name == "IFS":
		return Word{Text: " \t\n"}
	}
	return in.machine.Variable(name)
}
