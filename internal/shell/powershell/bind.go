package powershell

import (
	"slices"
	"strings"
)

// binding is a command's arguments, each under the parameter that takes it.
type binding struct {
	name       string
	parameters []Parameter
	given      []given
	extra      []value // what no parameter takes
	block      *node   // the first script block among them
	byPosition int     // how many were bound by their place
}

type given struct {
	Parameter
	value      value
	undeclared bool
}

// bind sorts arguments as PowerShell does: by name or by the start of one, and then by position.
func bind(name string, parameters []Parameter, args []argument) *binding {
	b := &binding{name: name, parameters: parameters}
	var unnamed []value
	for i := 0; i < len(args); i++ {
		arg := args[i]
		parameter, declared := named(parameters, arg.name)
		switch {
		case arg.node != nil && arg.node.form == bareForm && arg.value.Text == "--":
		case arg.name == "":
			unnamed = append(unnamed, arg.value)
		case !declared:
			b.given = append(b.given, given{Parameter: Parameter{Names: []string{arg.name}, Switch: true}, value: boolean(true), undeclared: true})
			b.extra = append(b.extra, arg.value.each()...)
		case arg.valued:
			b.given = append(b.given, given{Parameter: parameter, value: arg.value})
		case !parameter.Switch && i+1 < len(args) && args[i+1].name == "":
			i++
			b.given = append(b.given, given{Parameter: parameter, value: args[i].value})
		default:
			b.given = append(b.given, given{Parameter: parameter, value: boolean(true)})
		}
	}
	for _, parameter := range parameters {
		if parameter.Positional && len(unnamed) > 0 && !b.has(parameter.Names[0]) {
			b.given, unnamed = append(b.given, given{Parameter: parameter, value: unnamed[0]}), unnamed[1:]
			b.byPosition++
		}
	}
	b.extra = append(b.extra, unnamed...)
	return b
}

// named returns the parameter that has a name, or the only one whose name starts so.
func named(parameters []Parameter, spelled string) (found Parameter, ok bool) {
	if spelled == "" {
		return found, false
	}
	var own, common []Parameter
	for _, parameter := range parameters {
		if slices.ContainsFunc(parameter.Names, func(name string) bool { return strings.EqualFold(name, spelled) }) {
			return parameter, true
		}
		starts := slices.ContainsFunc(parameter.Names, func(name string) bool {
			return len(name) > len(spelled) && strings.EqualFold(name[:len(spelled)], spelled)
		})
		if starts && parameter.Common {
			common = append(common, parameter)
		} else if starts {
			own = append(own, parameter)
		}
	}
	if len(own) == 0 {
		own = common
	}
	if len(own) != 1 || own[0].Names[0] == "-WhatIf" && len(spelled) < len("-Wha") { // it may be short for one that is not listed
		return found, false
	}
	return own[0], true
}

func (b *binding) lookup(name string) (value, bool) {
	i := slices.IndexFunc(b.given, func(g given) bool { return strings.EqualFold(g.Names[0], name) })
	if i < 0 {
		return value{}, false
	}
	return b.given[i].value, true
}

func (b *binding) value(name string) value {
	v, _ := b.lookup(name)
	return v
}

func (b *binding) has(name string) bool {
	_, found := b.lookup(name)
	return found
}

// on reports whether a switch may be on.
func (b *binding) on(name string) bool {
	holds, sure := b.value(name).truth()
	return holds || !sure
}

// replace gives a parameter another value.
func (b *binding) replace(name string, v value) {
	for i, g := range b.given {
		if g.Names[0] == name {
			b.given[i].value = v
		}
	}
}

// pipe gives what is piped in to the parameter that takes it.
func (b *binding) pipe(input value) {
	onlyFiles := !slices.ContainsFunc(input.each(), func(item value) bool { return item.shape != filesShape })
	for _, parameter := range b.parameters {
		if (parameter.Piped || parameter.PipedFiles && onlyFiles) && !b.has(parameter.Names[0]) {
			b.given = append(b.given, given{Parameter: parameter, value: input})
		}
	}
}
