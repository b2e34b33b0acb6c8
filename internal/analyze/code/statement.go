package code

import (
	"slices"
	"strings"
)

// statement reads a binding or an expression, and always moves on.
func (r *reader) statement() value {
	before := len(r.tokens)
	defer func() {
		if len(r.tokens) == before {
			r.skip(1)
		}
	}()
	switch r.keyword(r.peek(0)) {
	case "import":
		r.imports()
	case "loop":
		r.loop()
	case "class":
		r.defined[r.peek(1).text] = true
		r.skip(2)
	case "declare":
		r.skip(1)
		r.binding(true)
	default:
		if !r.binding(false) && !r.blockParameters() {
			return r.plainStatement()
		}
	}
	return unknown()
}

func (r *reader) plainStatement() value {
	v := r.expression()
	if r.take('=') {
		r.assigned(v, r.expression())
	}
	if r.peek(0).text == "as" && r.peek(1).kind == name && r.can("as-binds") {
		r.names[r.peek(1).text] = v
		r.skip(2)
	}
	return v
}

// assigned handles a value given to something other than a plain name.
func (r *reader) assigned(target, v value) {
	switch {
	case len(target.Variables) == 1 && target.Text == "$"+target.Variables[0]:
		r.did(Set, target.Variables[0], v)
	case r.role(target.name) == "command-folder":
		r.runIn(v)
	case strings.Count(target.name, ".") == 1: // self.path
		r.names[target.name] = v
	}
}

// binding reads "a = …", "a, b = …" or "a: T = …", and after a declaring word a pattern such as "{a, b} = …".
func (r *reader) binding(declared bool) bool {
	var targets []string
	at := 0
	if first := r.peek(0); declared && first.span > 0 {
		targets, at = r.namesIn(r.tokens[:first.span]), first.span+1
	}
	for ; len(targets) == at/2 && r.peek(at).kind == name && r.keyword(r.peek(at)) == ""; at++ {
		targets = append(targets, r.peek(at).text)
		if at++; r.peek(at).kind != ',' || at > 16 {
			break
		}
	}
	if at = r.pastType(at, declared); len(targets) == 0 || r.peek(at).kind != '=' {
		return false
	}
	fields := r.peek(0).kind == '{'
	for r.skip(at + 1); r.take('\n'); {
	}
	r.defining = targets[0]
	if v := r.expression(); v.says() || v.name != "" || !r.defined[targets[0]] {
		r.bind(targets, v, fields)
	}
	r.defining = ""
	return true
}

// pastType returns where the "=" after a name's type is, if there is a type.
func (r *reader) pastType(at int, declared bool) int {
	if r.peek(at).kind != ':' && !declared {
		return at
	}
	for i := at; i < at+12 && strings.IndexByte("n:.[]<>|&*", r.peek(i).kind) >= 0; i++ {
		if r.peek(i+1).kind == '=' && r.peek(i).kind != ':' && (declared || r.can("typed-names")) {
			return i + 1
		}
	}
	return at
}

func (r *reader) namesIn(tokens []token) (names []string) {
	for _, t := range tokens {
		if t.kind == name && r.keyword(t) == "" {
			names = append(names, t.text)
		}
	}
	return names
}

// bind gives names the parts of a value: its fields, its items, or all of it for the first and nothing for the rest.
func (r *reader) bind(targets []string, v value, fields bool) {
	for i, target := range targets {
		switch {
		case fields:
			r.names[target] = r.attribute(v, target)
		case len(targets) > 1 && len(v.each()[0].items) == len(targets):
			r.names[target] = v.mapped(func(list value) value { return append(slices.Clip(list.items), unknown())[min(i, len(list.items))] })
		case i == 0:
			r.names[target] = v
		default:
			r.names[target] = unknown()
		}
	}
}

// loop binds the variables of "for x in xs" to whatever xs holds.
func (r *reader) loop() {
	r.skip(1)
	header := r.peek(0).kind == '(' && r.can("bracketed-loops")
	if header && r.peek(0).span > 0 {
		inner := append([]token{{kind: name, text: "for"}}, r.tokens[1:r.peek(0).span]...)
		r.skip(r.peek(0).span + 1)
		r.nested(func() { r.read(inner) })
		return
	}
	for i := 0; i < 12 && strings.IndexByte("n,[](){}=:", r.peek(i).kind) >= 0; i++ {
		t := r.peek(i)
		if r.keyword(t) == "in" || t.kind == ':' || t.kind == '(' && i > 0 && r.can("quote-words") {
			variables := r.namesIn(r.tokens[:i])
			if r.skip(i); t.kind != '(' {
				r.skip(1)
			}
			r.iterate(variables, r.expression().element())
			return
		}
	}
	list := r.expression()
	if r.takeWord("as") { // foreach ($list as $item)
		r.iterate(r.namesIn(r.tokens[:min(3, len(r.tokens))]), list.element())
	}
	r.names["$_"] = list.element()
}

func (r *reader) iterate(variables []string, item value) {
	if len(variables) > 1 && len(item.each()[0].items) == len(variables) {
		r.bind(variables, item, false)
		return
	}
	for _, variable := range variables {
		r.names[variable] = item
	}
}

// function reads the head of a function. Its body is read as the statements that follow.
func (r *reader) function() {
	own := r.defining
	if r.peek(0).kind == '(' && r.peek(r.peek(0).span+1).kind == name && r.peek(r.peek(0).span+2).kind == '(' {
		r.skip(r.peek(0).span + 1) // a receiver
	}
	if r.peek(0).kind == name {
		own = r.peek(0).text
		r.skip(1)
	}
	if span := r.peek(0).span; r.peek(0).kind == '(' && span > 0 {
		r.parameters(own, r.tokens[1:span])
		r.skip(span + 1)
	} else {
		r.parameters(own, nil)
	}
}

// blockParameters reads the "|a, b|" of a block.
func (r *reader) blockParameters() bool {
	for i := 1; r.peek(0).kind == '|' && i < 10 && strings.IndexByte("n,|", r.peek(i).kind) >= 0; i++ {
		if r.peek(i).kind == '|' {
			r.parameters("", r.tokens[1:i])
			r.skip(i + 1)
			return true
		}
	}
	return false
}

// parameters binds those of a function to what it was called with, or else to their defaults.
func (r *reader) parameters(function string, tokens []token) {
	item := r.item
	if r.defining, r.item = "", nil; function != "" {
		r.defined[function] = true
		delete(r.names, function)
	}
	position := 0
	for _, parameter := range splitAtCommas(tokens) {
		equals := slices.IndexFunc(append(slices.Clip(parameter), token{kind: '='}), func(t token) bool { return t.kind == '=' })
		names := r.namesIn(parameter[:equals])
		if len(names) == 0 {
			continue
		}
		own := names[max(slices.IndexFunc(names, func(n string) bool { return n[0] == '$' }), 0)]
		given := givenTo(r.earlier[function], position, own)
		if equals+1 < len(parameter) && len(given) < max(len(r.earlier[function]), 1) {
			given = append(given, r.read(parameter[equals+1:]))
		}
		if position++; position == 1 && item != nil {
			given = []value{*item}
		}
		if r.names[own] = anyOf(given); len(given) == 0 && r.role(own) != "" {
			delete(r.names, own) // a fixture of the test runner
		}
	}
}

func splitAtCommas(tokens []token) (parts [][]token) {
	start := 0
	for i := 0; i < len(tokens); i += 1 + tokens[i].span {
		if tokens[i].kind == ',' {
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	return append(parts, tokens[start:])
}

// givenTo returns what some calls gave for one parameter.
func givenTo(calls [][]value, position int, parameter string) (given []value) {
	for _, args := range calls {
		if at := slices.IndexFunc(args, func(v value) bool { return v.key == parameter }); at >= 0 {
			given = append(given, args[at])
		} else if position < len(args) && args[position].key == "" {
			given = append(given, args[position])
		}
	}
	return given
}
