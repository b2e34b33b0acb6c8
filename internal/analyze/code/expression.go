package code

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// nested runs f one level deeper, or gives up on the rest of the text if that is too deep.
func (r *reader) nested(f func()) {
	if r.depth >= maxNesting {
		r.tokens, r.Fault = nil, "it nests too deeply"
		return
	}
	r.depth++
	f()
	r.depth--
}

func (r *reader) expression() value {
	v := unknown()
	r.nested(func() {
		for v = r.operand(); ; {
			switch next := r.peek(0); {
			case r.take('+'):
				v = v.plus(r.operand())
			case next.kind == '|' && v.name != "" && !v.Open && r.take('|'): // flags
				v = v.plus(r.operand())
				v.name = "flags"
			case r.take('/'):
				v = v.below(r.operand())
			case r.take('%'):
				given := r.operand()
				v = filled(v, append(slices.Clip(given.items), given))
			default:
				return
			}
		}
	})
	return v
}

func (r *reader) operand() value {
	for r.keyword(r.peek(0)) == "prefix" || strings.IndexByte("&@", r.peek(0).kind) >= 0 {
		r.skip(1)
	}
	before := len(r.tokens)
	v := r.primary()
	if len(r.tokens) == before {
		return v
	}
	return r.postfix(v)
}

func (r *reader) primary() value {
	switch t := r.peek(0); {
	case t.kind == str:
		v := literal("")
		for ; r.take(str); t = r.peek(0) {
			v = v.plus(r.interpolate(t.parts))
		}
		return v
	case r.take(command):
		r.did(Shell, "", r.interpolate(t.parts))
	case r.take(pattern):
	case t.kind == name:
		return r.primaryWord()
	case t.kind == '(' || t.kind == '[' || t.kind == '{':
		return r.bracketed()
	}
	return unknown()
}

func (r *reader) primaryWord() value {
	switch role := r.keyword(r.peek(0)); {
	case role == "function":
		r.skip(1)
		r.function()
	case role == "import":
		return r.primaryName()
	case role != "":
	case r.peek(1).kind == arrow && r.can("arrows"):
		r.parameters(r.defining, r.tokens[:1])
		r.skip(2)
	default:
		return r.primaryName()
	}
	return unknown()
}

func (r *reader) bracketed() value {
	opener := r.peek(0)
	if opener.kind == '[' && opener.span == 1 && r.peek(2).kind == name && r.peek(3).span > 0 { // []string{…}, []byte(…)
		r.skip(3)
		opener = r.peek(0)
	} else if opener.kind == '{' && !r.opensRecord() {
		return unknown()
	}
	if opener.kind == '(' && opener.span > 0 && r.can("arrows") && r.peek(opener.span+1).kind == arrow {
		r.parameters(r.defining, r.tokens[1:opener.span])
		r.skip(opener.span + 2)
		return unknown()
	}
	items := r.list()
	if opener.kind == '(' && len(items) == 1 {
		return items[0]
	}
	return listOf(items)
}

// opensRecord tells the brace of a record from that of a block.
func (r *reader) opensRecord() bool {
	at := 1
	for r.peek(at).kind == '\n' {
		at++
	}
	first, second := r.peek(at), r.peek(at+1).kind
	for r.peek(at).kind == name && r.peek(at+1).kind == ',' {
		at += 2
	}
	assigns := r.peek(at+1).kind == '=' // as in "{ file, err := …"
	return first.kind == '}' || first.kind == str && second != '.' ||
		first.kind == name && (second == ':' || second == ',' && !assigns) && r.keyword(first) == ""
}

func (r *reader) primaryName() value {
	word := r.peek(0).text
	r.skip(1)
	v, bound := r.names[word]
	switch {
	case word[0] >= '0' && word[0] <= '9':
		return literal(word)
	case !bound:
		v = unknown()
		v.name = word
		return r.special(unknown(), v)
	case v.name == "":
		v.name = "(" + word + ")" // which no model takes for a library
	}
	return v
}

// role returns what the model says that a name stands for, if it is not called.
func (r *reader) role(dotted string) string {
	if entries := r.entries("value", dotted); len(entries) > 0 {
		return entries[0][0]
	}
	return ""
}

// special gives a name the value that the model knows it to have. owner is what it is an attribute of.
func (r *reader) special(owner, v value) value {
	entries := r.entries("value", v.name)
	if len(entries) == 0 {
		return v
	}
	known := v
	switch entry := entries[0]; entry[0] {
	case "text":
		known = literal(entry.Field(1))
	case "file":
		known = r.ownFile()
	case "folder":
		known = parentOf(r.ownFile())
	case "parent":
		known = parentOf(owner)
	case "temporary":
		known, r.Scratch = literal(Temporary), true
	case "environment":
		known.Environment = true
	case "arguments":
		skipped, _ := strconv.Atoi(entry.Field(1))
		known.items = slices.Repeat([]value{unknown()}, skipped)
		for _, arg := range r.Args {
			known.items = append(known.items, value{Value: Value{Text: arg, Open: strings.Contains(arg, "$")}})
		}
	case "each":
		item := owner.element()
		r.item = &item
	case "fake":
		r.Fakes = true
	}
	known.name = v.name
	return known
}

func (r *reader) ownFile() value {
	if r.File == "" {
		return unknown()
	}
	return literal(r.File)
}

func parentOf(v value) value {
	return v.mapped(func(v value) value {
		if v.Open {
			return unknown().fedBy(v)
		}
		v.Text = path.Dir(v.Text)
		return v
	})
}

// list reads the items between two brackets. Whatever else stands among them is read too.
func (r *reader) list() (items []value) {
	closer := closerOf(r.peek(0).kind)
	r.comprehension()
	r.skip(1)
	for fresh := true; len(r.tokens) > 0 && !r.take(closer); {
		switch next := r.peek(0); {
		case r.take(','):
			fresh = true
		case r.take('\n'):
		case !fresh && next.kind == '{' && next.span > 0: // the body of a function
			body := r.tokens[1:next.span]
			r.skip(next.span + 1)
			r.nested(func() { r.read(body) })
		case !fresh:
			items[len(items)-1] = items[len(items)-1].fedBy(r.statement())
		default:
			items, fresh = append(items, r.listItem()), false
		}
	}
	return items
}

func (r *reader) listItem() value {
	key, sign := r.peek(0), r.peek(1).kind
	if key.kind != name && key.kind != str || sign != '=' && sign != ':' && (sign != arrow || r.can("arrows")) {
		item := r.expression()
		item.key = ""
		return item
	}
	r.skip(2)
	item := r.expression()
	item.key = key.text + strings.Join(key.parts, "")
	return item
}

// comprehension binds the variable of [f(x) for x in xs] before f is read.
func (r *reader) comprehension() {
	span := r.peek(0).span
	for i := 1; i < span && r.can("comprehensions") && r.depth < maxNesting/10; i += 1 + r.peek(i).span {
		if r.keyword(r.peek(i)) == "loop" {
			outer, deeds := r.tokens, len(r.Deeds)
			r.tokens = r.tokens[i:span]
			r.nested(r.loop)
			r.tokens, r.Deeds = outer, r.Deeds[:deeds] // they are met again
		}
	}
}

// postfix reads the attributes, calls and indexes that follow a value.
func (r *reader) postfix(v value) value {
	for called := false; ; {
		next, after := r.peek(0), r.peek(1)
		switch {
		case next.kind == '(':
			v, called = r.call(v, r.list()), true
		case r.bareCall(v, called):
			v, called = r.call(v, r.bareArguments()), true
		case next.kind == '.' && after.kind == name:
			r.skip(2)
			v, called = r.attribute(v, after.text), false
		case next.kind == str && v.name != "" && r.can("arrows"): // a tagged template
			v = r.call(v, []value{r.primary()})
		case next.kind == '\n' && after.kind == '.': // a chain goes on
			r.skip(1)
		case next.kind == '[', next.kind == '{' && r.role(v.name) == "environment":
			v, called = r.index(v), true
		default:
			return v
		}
	}
}

// bareCall reports whether a name is called without brackets.
func (r *reader) bareCall(v value, called bool) bool {
	if called || v.name == "" || !r.can("bare-calls") {
		return false
	}
	isVariable := strings.IndexByte("($", v.name[0]) >= 0 && !strings.Contains(v.name, ".")
	last := method(v.name)
	return !isVariable && (r.argumentFollows() || last != v.name && last[0] >= 'a' && r.role(v.name) == "")
}

func (r *reader) argumentFollows() bool {
	next := r.peek(0)
	return next.kind == str || next.kind == '@' || next.kind == name && r.keyword(next) == ""
}

func (r *reader) bareArguments() (args []value) {
	for more := r.argumentFollows(); more; more = r.take(',') {
		args = append(args, r.listItem())
	}
	return args
}

func (r *reader) attribute(owner value, field string) value {
	if r.role(owner.name) == "environment" && strings.ToUpper(field) == field {
		return r.variable(field)
	}
	v := owner
	if v.name += "." + field; len(v.name) > maxName {
		v.name = v.name[len(v.name)-maxName/2:]
	}
	if r.peek(0).kind == '(' || r.can("bare-calls") {
		return r.special(owner, v) // a method keeps its receiver's value, for the call to use
	}
	if bound, found := r.names[v.name]; found {
		return bound
	}
	if at := slices.IndexFunc(owner.items, func(item value) bool { return item.key == field }); at >= 0 {
		return owner.items[at]
	}
	if role := r.role(v.name); role == "same" || role == "parents" {
		return v
	}
	v.Value, v.items, v.choices = unknown().fedBy(owner).Value, nil, nil
	return r.special(owner, v)
}

func (r *reader) variable(variable string) value {
	if variable == "HOME" || variable == "USERPROFILE" {
		return literal(r.Home)
	}
	return value{Value: Value{Text: "$" + variable, Open: true, Variables: []string{variable}}}
}

func (r *reader) index(v value) value {
	bareword := r.peek(1)
	key := append(r.list(), unknown())[0]
	switch r.role(v.name) {
	case "environment":
		if !key.Open {
			return r.variable(key.Text)
		} else if r.can("quote-words") {
			return r.variable(bareword.text)
		}
	case "glob":
		return listing(key)
	case "parents":
		n, _ := strconv.Atoi(key.Text)
		for range min(n, maxNesting) + 1 {
			v = parentOf(v)
		}
		return v
	}
	if n, err := strconv.Atoi(key.Text); err == nil && n >= 0 && n < len(v.items) {
		return v.items[n]
	}
	if at := slices.IndexFunc(v.items, func(item value) bool { return item.key == key.Text }); at >= 0 {
		return v.items[at]
	}
	item := v.element()
	if v.imported && !key.Open { // client["shop"]["orders"]
		item.name += "." + key.Text
	} else if v.imported && r.peek(0).kind == '(' {
		item.name += "." + computedName
	}
	return item
}

// interpolate fills in the placeholders of a string.
func (r *reader) interpolate(parts []string) value {
	v := literal("")
	for i, part := range parts {
		piece := literal(part)
		if i%2 == 1 {
			tokens, _ := r.tokenize(part)
			piece = unknown()
			r.nested(func() { piece = r.read(tokens) })
			piece.items = nil
		}
		v = v.plus(piece)
	}
	return v
}
