package powershell

import (
	"cmp"
	"slices"
	"strings"
)

// invoke reads a block with arguments, in the scope at hand.
func (in *interpreter) invoke(block *node, args []argument, io streams) value {
	if len(block.parts[0].parts) > 0 || args != nil || in.vars["args"].shape != listShape {
		in.declare(block.parts[0].parts, args, io)
	}
	input := io.input
	if input != nil {
		in.set("input", *input)
	}
	var outputs []value
	for _, body := range block.parts[1:] {
		if body.text != "process" || input == nil {
			outputs = append(outputs, in.eval(body, io))
			continue
		}
		outputs = append(outputs, in.iterate(*input, func(item value) value {
			return in.with("_", item, func() value { return in.eval(body, io) })
		}))
	}
	return stream(outputs...)
}

// declare gives a block's parameters their values.
func (in *interpreter) declare(declared []*node, args []argument, io streams) {
	parameters, placed := make([]Parameter, len(declared)), false
	for i, d := range declared {
		isSwitch := slices.ContainsFunc(d.parts, func(n *node) bool { return n.form == typeForm && strings.Contains(n.text, "switch") })
		parameters[i] = Parameter{Names: []string{"-" + d.text}, Switch: isSwitch, Positional: !isSwitch}
		placed = placed || bindsOtherwise(d, io.input != nil)
	}
	b := bind("", parameters, args)
	given, rest := holding(tableShape, nil), b.extra
	for _, g := range b.given {
		if g.undeclared {
			rest = append(rest, literal(g.Names[0]))
		}
	}
	in.set("args", list(rest...))
	for _, d := range declared {
		v, bound := b.lookup("-" + d.text)
		if bound {
			given = given.with(literal(d.text), v)
		} else if last := len(d.parts) - 1; last >= 0 && d.parts[last].form == groupForm {
			v = in.value(d.parts[last], io)
		}
		if placed && (len(rest) > 0 || b.byPosition > 1 || io.input != nil && !bound) {
			v = unknown(append(rest, v, *cmp.Or(io.input, &v))...)
		}
		in.set(d.text, typed(d, v))
	}
	in.set("psboundparameters", given)
}

// typed returns a value as the type of its parameter converts it.
func typed(declared *node, v value) value {
	for _, n := range declared.parts {
		switch {
		case n.form != typeForm || strings.HasSuffix(string(n.source), ")]"): // a default, or an attribute
		case v.shape == nullShape && n.text == "string":
			return concatenated(v)
		case v.shape == nullShape && !v.assumed && n.text == "switch":
			return boolean(false)
		case v.shape <= booleanShape && n.text != "switch" && (n.text != "string" || v.shape != textShape):
			return v.doubted()
		}
	}
	return v
}

// bindsOtherwise reports whether a parameter's attributes may give it an argument that its name and its place would not.
func bindsOtherwise(declared *node, piped bool) bool {
	return slices.ContainsFunc(declared.parts, func(n *node) bool {
		text := strings.ToLower(string(n.source))
		return n.form == typeForm && (n.text == "alias" || strings.Contains(text, "position") || strings.Contains(text, "remaining") ||
			piped && strings.Contains(text, "pipeline"))
	})
}

// eachItem reads a block for each item of some input, or once if there is none.
func (in *interpreter) eachItem(block *node, input *value, args []argument, io streams) value {
	io.input = nil
	if input == nil || input.shape == nullShape {
		return in.with("_", unknown(), func() value { return in.invoke(block, args, io) })
	}
	return in.iterate(*input, func(item value) value {
		return in.with("_", item, func() value { return in.invoke(block, args, io) })
	})
}

// runBlocks reads the script blocks in a cmdlet's argument, and returns it with their output in their place.
func (in *interpreter) runBlocks(v value, args []argument, io streams) value {
	switch v.shape {
	case blockShape:
		return in.eachItem(v.node, io.input, args, io)
	case tableShape:
		for i, item := range v.items {
			if item.shape == blockShape {
				v = v.with(literal(v.keys[i]), in.runBlocks(item, args, io))
			}
			if v.shape != tableShape {
				break
			}
		}
	case listShape, choiceShape:
		if slices.ContainsFunc(v.each(), func(item value) bool { return item.shape == blockShape || item.shape == tableShape }) {
			return v.mapped(func(item value) value { return in.runBlocks(item, args, io) })
		}
	}
	return v
}
