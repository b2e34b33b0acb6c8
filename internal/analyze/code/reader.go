package code

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// Bounds on the reading of one program.
const (
	maxNesting = 100
	maxValue   = 64 << 10
	maxDeeds   = 1000
)

const hole = "$…"

// value is what an expression stands for, as far as is known.
type value struct {
	Value
	name  string  // the dotted name that it was reached by, with imports resolved
	items []value // of a list
	key   string  // as a keyword argument, or a field
}

func unknown() value { return value{Value: Value{Text: hole, Open: true}} }

func literal(text string) value { return value{Value: Value{Text: text}} }

// fedBy returns v with the sources of other values added.
func (v value) fedBy(others ...value) value {
	for _, other := range others {
		for _, file := range other.Files {
			if len(v.Files) < 20 && !slices.Contains(v.Files, file) {
				v.Files = append(slices.Clip(v.Files), file)
			}
		}
		if v.Environment = v.Environment || other.Environment; v.Downloaded == "" {
			v.Downloaded = other.Downloaded
		}
	}
	return v
}

func (v value) plus(next value) value {
	if len(v.Text)+len(next.Text) > maxValue {
		return unknown().fedBy(v, next)
	}
	return value{Value: Value{Text: v.Text + next.Text, Open: v.Open || next.Open}}.fedBy(v, next)
}

// shared is what a program has in common with the modules and placeholders read on its behalf.
type shared struct {
	deeds    []Deed
	names    map[string]value
	database Value // the address last connected to
	depth    int
}

// reader goes through the tokens once, as if every statement ran in the order written.
type reader struct {
	Program
	*shared
	tokens []token
	ahead  bool // it looks ahead for another reader
}

func (r *reader) peek(i int) token {
	if i < len(r.tokens) {
		return r.tokens[i]
	}
	return token{}
}

func (r *reader) take(kind byte) bool {
	if r.peek(0).kind != kind {
		return false
	}
	r.tokens = r.tokens[1:]
	return true
}

func (r *reader) takeWord(word string) bool { return r.peek(0).text == word && r.take('n') }

func (r *reader) read(tokens []token) value {
	outer := r.tokens
	r.tokens = tokens
	defer func() { r.tokens = outer }()
	last := unknown()
	for len(r.tokens) > 0 {
		last = r.statement()
	}
	return last
}

// statement reads a binding or an expression, and always moves on.
func (r *reader) statement() value {
	first, second := r.peek(0), r.peek(1)
	switch {
	case first.kind != 'n':
	case slices.Contains([]string{"def", "function", "func", "class"}, first.text):
		r.tokens = r.tokens[min(2, len(r.tokens)):]
		return unknown()
	case first.text == "from" && r.Language == "python":
		r.fromImport()
		return unknown()
	case r.Language == "javascript" && slices.Contains([]string{"import", "const", "let", "var"}, first.text) && r.scriptImport():
		return unknown()
	case first.text == "for":
		r.loop()
		return unknown()
	case second.kind == '=':
		r.tokens = r.tokens[2:]
		r.names[first.text] = r.expression()
		return unknown()
	}
	before := len(r.tokens)
	v := r.expression()
	if name, variable := strings.CutPrefix(v.Text, "$"); variable && v.Text != hole && r.take('=') {
		r.did(Set, name, r.expression())
	}
	if r.takeWord("as") && r.peek(0).kind == 'n' {
		r.names[r.peek(0).text] = v
	}
	if len(r.tokens) == before {
		r.tokens = r.tokens[1:]
	}
	return v
}

func (r *reader) fromImport() {
	r.takeWord("from")
	module := ""
	for len(r.tokens) > 0 && r.peek(0).kind != '\n' && !r.takeWord("import") {
		if module += r.peek(0).text; r.peek(0).kind == '.' {
			module += "."
		}
		r.tokens = r.tokens[1:]
	}
	for r.take('('); r.peek(0).kind == 'n'; r.take(',') {
		name := r.peek(0).text
		v := unknown()
		v.name = module + "." + name
		if r.take('n'); r.takeWord("as") {
			name = r.peek(0).text
			r.take('n')
		}
		r.names[name] = v
	}
}

// scriptImport binds the names that JavaScript takes from a service's library, and reports whether it read any.
func (r *reader) scriptImport() bool {
	var names []string
	for i := 1; i < 100; i++ {
		switch t := r.peek(i); {
		case t.kind == 's' && isClient(t.text) && (r.peek(i-1).text == "from" || r.peek(i-2).text == "require" && r.peek(1).kind == '{'):
			for _, name := range names {
				v := unknown()
				v.name = t.text + "." + name
				r.names[name] = v
			}
			r.tokens = r.tokens[i+1:]
			return true
		case t.kind == 'n' && !slices.Contains([]string{"from", "as", "require"}, t.text):
			names = append(names, t.text)
		case strings.IndexByte("n{},*=(\n", t.kind) < 0:
			return false
		}
	}
	return false
}

// block binds the first parameter of a function or a block that is called with each item of a list.
func (r *reader) block(list value) {
	for i := range 6 {
		if t, next := r.peek(i), r.peek(i+1).kind; t.kind == 'n' && !slices.Contains([]string{"do", "async", "function"}, t.text) {
			if i > 0 && (next == '?' || r.peek(i-1).kind == '|' || i > 1 && r.peek(i-1).kind == '(') {
				r.names[t.text] = element(list)
			}
			return
		}
	}
}

// comprehension binds the variable of Python's [f(x) for x in xs] before f is read.
func (r *reader) comprehension() {
	for i := 0; r.Language == "python" && i < 30 && strings.IndexByte("\n]\x00", r.peek(i).kind) < 0; i++ {
		if r.peek(i).kind == 'n' && r.peek(i).text == "for" && !r.ahead {
			ahead := &reader{Program: r.Program, shared: r.shared, tokens: r.tokens[i:min(i+100, len(r.tokens))], ahead: true}
			before := len(r.deeds)
			ahead.loop()
			r.deeds = r.deeds[:before] // they are met again
			return
		}
	}
}

// loop binds the variable of "for x in xs" to whatever xs holds.
func (r *reader) loop() {
	r.takeWord("for")
	r.take('(')
	var variables []string
	for r.peek(0).kind == 'n' || r.peek(0).kind == ',' {
		if r.takeWord("in") || r.takeWord("of") {
			each := element(r.expression())
			for _, name := range variables {
				r.names[name] = each
			}
			return
		}
		variables, r.tokens = append(variables, r.peek(0).text), r.tokens[1:]
	}
}

// element stands for any item of a list.
func element(list value) value {
	each := unknown().fedBy(list)
	if isStore(list.name) {
		each.name = list.name
	}
	if each.Under = list.Under; len(list.items) > 0 {
		each.items, each.name = list.items, "each"
	}
	return each
}

func (r *reader) expression() value {
	if r.depth++; r.depth > maxNesting {
		r.tokens = nil
		r.did(Opaque, "", unknown())
	}
	defer func() { r.depth-- }()
	v := r.postfix(r.primary())
	for {
		switch {
		case r.take('+'):
			v = v.plus(r.postfix(r.primary()))
		case r.take('/'):
			v = joinPath(v, r.postfix(r.primary()))
		case r.take('%'):
			v.Text, v.Open = strings.NewReplacer("%s", hole, "%d", hole).Replace(v.Text), true
			v = v.fedBy(r.postfix(r.primary()))
		default:
			return v
		}
	}
}

func joinPath(parts ...value) value {
	v := literal("")
	for i, part := range parts {
		if i == 0 || strings.HasPrefix(part.Text, "/") {
			v = literal("")
		} else {
			v.Text += "/"
		}
		if v = v.plus(part); part.Under != "" {
			v.Under = part.Under
		}
	}
	return v
}

func (r *reader) primary() value {
	for r.takeWord("await") || r.takeWord("new") || r.takeWord("return") {
	}
	switch t := r.peek(0); {
	case r.take('s'):
		v := literal(t.text)
		for next := r.peek(0); r.take('s'); next = r.peek(0) {
			v = v.plus(literal(next.text))
		}
		return v
	case r.take('f'):
		return r.interpolate(t.text)
	case r.take('x'):
		r.did(Shell, "", r.interpolate(t.text))
	case r.take('('):
		if items := r.list(')'); len(items) == 1 {
			return items[0]
		} else if len(items) > 1 {
			return listOf(items)
		}
	case r.take('['):
		r.comprehension()
		return listOf(r.list(']'))
	case t.kind == '{' && (r.peek(2).kind == ':' || r.peek(3).kind == ':' && r.peek(1).kind == '\n') && r.take('{'):
		return listOf(r.list('}'))
	case r.take('n'):
		return r.named(t.text)
	}
	return unknown()
}

func listOf(items []value) value {
	v := unknown().fedBy(items...)
	v.items = items
	return v
}

func (r *reader) named(name string) value {
	v, bound := r.names[name]
	switch {
	case name == "__file__" && r.File != "":
		return literal(r.File)
	case name == "__dirname" && r.File != "":
		return literal(path.Dir(r.File))
	case name[0] >= '0' && name[0] <= '9':
		return literal(name)
	case !bound:
		v = unknown()
	}
	if v.name == "" {
		v.name = name
	}
	v.Environment = v.Environment || name == "ENV"
	return v
}

// list reads the items up to a closing bracket. Whatever else stands among them is read too.
func (r *reader) list(closer byte) (items []value) {
	for fresh := true; len(r.tokens) > 0 && !r.take(closer); {
		switch key := r.peek(0); {
		case r.take(','):
			fresh = true
		case r.take('\n'):
		case !fresh:
			if v := r.statement(); len(items) > 0 {
				items[len(items)-1] = items[len(items)-1].fedBy(v)
			}
		case (key.kind == 'n' || key.kind == 's') && (r.peek(1).kind == '=' || r.peek(1).kind == ':'):
			r.tokens = r.tokens[2:]
			item := r.expression()
			item.key, fresh = key.text, false
			items = append(items, item)
		default:
			items, fresh = append(items, r.statement()), false
			items[len(items)-1].key = ""
		}
	}
	return items
}

// postfix reads the attributes, calls and indexes that follow a value.
func (r *reader) postfix(v value) value {
	for {
		switch attribute := r.peek(1); {
		case r.peek(0).kind == '.' && attribute.kind == 'n':
			r.tokens = r.tokens[2:]
			if slices.Contains([]string{"each", "forEach", "map", "find_each"}, attribute.text) {
				r.block(v)
			}
			v = r.attribute(v, attribute.text)
		case r.peek(0).kind == '\n' && attribute.kind == '.': // a chain goes on
			r.tokens = r.tokens[1:]
		case r.take('('):
			v = r.call(v, r.list(')'))
		case r.take('['):
			v = r.index(v, append(r.list(']'), unknown())[0])
		case r.Language != "python" && r.Language != "javascript" && v.name != "" && strings.IndexByte("sf", r.peek(0).kind) >= 0:
			return r.call(v, []value{r.expression()}) // with no brackets
		case r.Language == "ruby" && isBareCall(method(v.name)):
			if r.take('!'); r.peek(0).kind != '(' {
				return r.call(v, nil)
			}
		default:
			return v
		}
	}
}

func (r *reader) attribute(v value, name string) value {
	switch {
	case isEnvironment(v.name) && strings.ToUpper(name) == name:
		return r.variable(name)
	case name == "parent" && !v.Open:
		v.Text = path.Dir(v.Text)
	case name == "home" && v.name == "Dir":
		return literal(r.Home)
	}
	if v.name += "." + name; len(v.name) > 200 {
		v.name = v.name[len(v.name)-100:]
	}
	v.Environment = v.Environment || isEnvironment(v.name)
	return v
}

func isEnvironment(name string) bool {
	return name == "os.environ" || name == "process.env" || name == "ENV"
}

func (r *reader) variable(name string) value {
	if name == "HOME" {
		return literal(r.Home)
	}
	return value{Value: Value{Text: "$" + name, Open: true}}
}

func (r *reader) index(v, index value) value {
	n, err := strconv.Atoi(index.Text)
	if v.name == "process.argv" {
		n--
	}
	switch {
	case isEnvironment(v.name):
		return r.variable(index.Text)
	case v.name == "Dir" && !index.Open:
		v.Under = index.Text
	case strings.HasSuffix(v.name, ".argv") && err == nil && n > 0 && n <= len(r.Args):
		return literal(r.Args[n-1])
	}
	return element(v)
}

// interpolate fills in the placeholders of a string: {x}, ${x} or #{x}.
func (r *reader) interpolate(text string) value {
	opener := map[string]string{"python": "{", "javascript": "${"}[r.Language]
	if opener == "" {
		opener = "#{"
	}
	v := literal("")
	for {
		before, rest, opened := strings.Cut(text, opener)
		inner, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return v.plus(literal(text))
		}
		v, text = v.plus(literal(before)).plus(r.read(tokenize(inner, r.Language))), after
	}
}
