package powershell

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/winargs"
)

type interpreter struct {
	scope
	machine   Machine
	budget    *shell.Budget
	began     string // the folder in which the process started, where .NET's relative paths start
	inherited map[string]shell.Word
	displayed shell.Word // what went to the host, past every pipe
	// shadowed holds, for each function being read, what its own variables hide; nil stands for nothing.
	shadowed []map[string]*value

	file  string      // the script being read
	vague *shell.Word // the text being read, if parts of it are not known
}

// streams is what a statement inherits from the ones around it.
type streams struct {
	input      *value
	shown      bool
	background bool
	guarded    bool // it stands before &&, so its failure would be noticed
}

// captured returns the streams for something whose output is a value.
func (io streams) captured() streams { return streams{background: io.background} }

func (in *interpreter) afford(cost shell.Cost) bool {
	cost.Variables = len(in.vars)
	return in.budget.Afford(in.machine, cost)
}

// read parses a text, and has it read as a part of a file.
func (in *interpreter) read(text shell.Word, file string, read func(script *node) value) value {
	if len(text.Text) <= shell.MaxText && !in.afford(shell.Cost{Bytes: len(text.Text)}) {
		return unknown()
	}
	script, err := parse(text.Text)
	if err != nil {
		in.machine.Unreadable(err.Error())
		return unknown()
	}
	defer func(file string, vague *shell.Word) { in.file, in.vague = file, vague }(in.file, in.vague)
	if in.file, in.vague = filepath.ToSlash(file), nil; text.Open {
		in.vague = &text
	}
	return read(script)
}

// eval returns the value of an expression, or the output of a statement.
func (in *interpreter) eval(n *node, io streams) value {
	defer in.afford(shell.Cost{Depth: -1})
	if !in.afford(shell.Cost{Depth: 1, Words: 1}) {
		return unknown()
	}
	switch n.form {
	case sequenceForm:
		return in.sequence(n, io)
	case pipelineForm:
		return in.pipeline(n, io)
	case chainForm:
		return in.chain(n, io)
	case commandForm, outputForm:
		return in.redirected(n, io)
	case assignForm:
		in.assignment(n, io)
	case ifForm:
		return in.conditional(n.parts, io)
	case loopForm:
		in.eval(n.parts[0], io)
		return in.repeat(func() value { return in.sequence(&node{parts: n.parts[1:]}, io) })
	case foreachForm:
		return in.iterate(in.value(n.parts[0], io), func(item value) value {
			in.set(n.text, item)
			return in.eval(n.parts[1], io)
		})
	case switchForm:
		return in.choice(n, io)
	case tryForm:
		return in.attempt(n, io)
	case functionForm:
		in.set("function:"+n.text, in.eval(n.parts[0], io))
	case flowForm:
		return in.sequence(n, io)
	case unreadForm:
		if n.text != "using namespace" && n.text != "enum" {
			in.machine.Unreadable("PowerShell's " + n.text + " is not read")
		}
	default:
		return in.expression(n, io)
	}
	return value{}
}

// value returns the value of a statement that stands for one. An assignment has that of its target.
func (in *interpreter) value(n *node, io streams) value {
	if n.form == assignForm {
		return in.assignment(n, io)
	}
	return in.eval(n, io.captured())
}

func (in *interpreter) sequence(n *node, io streams) value {
	io.input = nil
	if len(n.parts) == 1 {
		in.afford(shell.Cost{Statements: 1})
		return in.eval(n.parts[0], io)
	}
	var outputs []value
	for i, statement := range n.parts {
		if !in.afford(shell.Cost{Statements: 1}) {
			break
		}
		if i > 0 && leaves(n.parts[i-1]) { // so the rest may not run
			rest := &node{parts: n.parts[i:]}
			in.afford(shell.Cost{Depth: 1})
			outputs = append(outputs, in.skippable(func() value { return in.sequence(rest, io) }))
			in.afford(shell.Cost{Depth: -1})
			break
		}
		outputs = append(outputs, in.eval(statement, io))
	}
	return stream(outputs...)
}

// skippable reads the statements after one that may leave a loop or a function. What they set is not sure after it.
func (in *interpreter) skippable(read func() value) value {
	before := maps.Clone(in.vars)
	out := read()
	in.merge(scope{dir: in.dir, dirs: in.dirs, vars: before})
	return oneOf(out)
}

// leaves reports whether a conditional holds a break, a continue or a return.
func leaves(n *node) (found bool) {
	if n.form == ifForm {
		for _, body := range n.parts {
			if last := len(body.parts) - 1; last >= 0 && body.parts[last].form == flowForm {
				found = found || listed(" break continue return ", body.parts[last].text)
			}
		}
	}
	return found
}

func (in *interpreter) pipeline(n *node, io streams) (out value) {
	io.background = io.background || n.text == "&"
	for i, element := range n.parts {
		if out = in.eval(element, io); i+1 < len(n.parts) {
			io.input = new(out)
		}
	}
	return out
}

// chain reads && and ||. A Set-Location in a chain is taken to succeed.
func (in *interpreter) chain(n *node, io streams) value {
	first := io
	first.guarded = true
	out, dir := in.eval(n.parts[0], first), ""
	rest := in.perhaps(func() value {
		defer func() { dir = in.dir }()
		return in.eval(n.parts[1], io)
	})
	if n.text == "&&" {
		in.dir = dir
	}
	return stream(out, rest)
}

// redirected reads a command or an expression, and writes its output where it is sent.
func (in *interpreter) redirected(n *node, io streams) (out value) {
	var redirects []*node
	for _, part := range n.parts {
		if part.form == redirectForm && len(part.parts) > 0 {
			redirects, io.shown = append(redirects, part), io.shown && !takesOutput(part)
		}
	}
	dir := in.dir
	if n.form == commandForm {
		out = in.command(n, io)
	} else if out = in.eval(n.parts[0], io); n.text == "unused" || n.parts[0].form == unaryForm && isStep(n.parts[0].text) {
		out = value{}
	}
	for _, redirect := range redirects {
		content := shell.Opaque()
		if takesOutput(redirect) {
			content, out = out.lines(), value{}
		}
		if target := in.value(redirect.parts[0], io); target.shape != nullShape {
			in.machine.Output(dir, in.path(target), content, strings.HasSuffix(redirect.text, ">>"))
		}
	}
	return out
}

func takesOutput(redirect *node) bool { return among(rune(redirect.text[0]), ">1*") }

func (in *interpreter) conditional(parts []*node, io streams) value {
	switch len(parts) {
	case 0:
		return value{}
	case 1:
		return in.eval(parts[0], io)
	}
	switch holds, sure := in.value(parts[0], io).truth(); {
	case sure && holds:
		return in.eval(parts[1], io)
	case sure:
		return in.conditional(parts[2:], io)
	case !in.afford(shell.Cost{Statements: 1, Words: len(in.vars) / 8}):
		return unknown()
	}
	before := in.clone()
	out := in.eval(parts[1], io)
	taken := in.scope
	in.scope = before
	out = either(out, in.conditional(parts[2:], io))
	in.merge(taken)
	return out
}

func (in *interpreter) attempt(n *node, io streams) value {
	before := in.clone()
	outputs := []value{in.eval(n.parts[0], io)}
	for _, handler := range n.parts[1].parts {
		outputs = append(outputs, in.perhaps(func() value {
			in.merge(scope{dir: in.dir, dirs: in.dirs, vars: before.vars}) // the body may have stopped anywhere
			return in.with("_", unknown(), func() value { return in.eval(handler, io) })
		}))
	}
	return stream(append(outputs, in.eval(n.parts[2], io))...)
}

// repeat reads what runs an unknown number of times. If the first reading changed variables, a second sees them as unknown.
func (in *interpreter) repeat(body func() value) value {
	before := in.clone()
	out := in.perhaps(body)
	changed := in.dir != before.dir
	for name, was := range before.vars {
		if now := in.vars[name]; !now.same(was) {
			if changed = true; now.shape == choiceShape && was.shape != listShape && was.shape != nullShape {
				in.vars[name] = unknown(now)
			}
		}
	}
	if changed {
		out = oneOf(out, in.perhaps(body))
	}
	return out
}

// iterate reads a body for each item of a value.
func (in *interpreter) iterate(items value, body func(item value) value) value {
	const most = 40
	all := items.each()
	if len(all) > most {
		all = []value{oneOf(items)}
	}
	outputs := make([]value, 0, len(all))
	for _, item := range all {
		switch single := item.shape == tableShape || item.shape != filesShape && !item.Open; {
		case !in.afford(shell.Cost{Statements: 1}):
			return unknown(outputs...)
		case !single: // it may be any number of them
			outputs = append(outputs, in.repeat(func() value { return body(item) }))
		case items.shape == choiceShape || items.assumed:
			outputs = append(outputs, in.perhaps(func() value { return body(item) }))
		default:
			outputs = append(outputs, body(item))
		}
	}
	if len(all) == 0 && items.assumed {
		return in.repeat(func() value { return body(unknown()) })
	}
	return stream(outputs...)
}

func (in *interpreter) choice(n *node, io streams) value {
	subject := in.value(n.parts[0], io)
	if strings.Contains(n.text, "-f") {
		subject = printed(in.machine.Input(in.dir, in.path(subject)))
	}
	if subject.shape == nullShape {
		subject = literal("")
	}
	return in.iterate(subject, func(item value) value {
		return in.with("_", item, func() value { return in.clauses(n, item, io) })
	})
}

// clauses reads those of a switch's clauses that may match an item.
func (in *interpreter) clauses(n *node, item value, io streams) value {
	var outputs []value
	matched, sure := false, item.certain() && n.text == ""
	for i := 1; i+1 < len(n.parts); i += 2 {
		pattern, body := in.value(n.parts[i], io), func() value { return in.eval(n.parts[i+1], io) }
		if pattern.shape == blockShape {
			in.invoke(pattern.node, nil, io.captured())
		}
		fallback := n.parts[i].form == bareForm && strings.EqualFold(pattern.Text, "default")
		switch sure = sure && pattern.certain() && pattern.shape == textShape && item.shape == textShape; {
		case !sure:
			outputs = append(outputs, in.perhaps(body))
		case fallback && !matched, !fallback && strings.EqualFold(pattern.Text, item.Text):
			matched, outputs = true, append(outputs, body())
		}
	}
	if !sure {
		return oneOf(outputs...)
	}
	return stream(outputs...)
}

// path returns a value as a path: with forward slashes, and with the home folder in the place of a tilde.
func (in *interpreter) path(v value) shell.Word {
	word := winargs.Slashed(v.word())
	if _, rest, qualified := strings.Cut(word.Text, "FileSystem::"); qualified {
		word.Text = rest
	}
	switch first, _, _ := strings.Cut(word.Text, "/"); strings.ToLower(first) {
	case "~":
		word.Text = word.Text[len(first):]
		return in.machine.Variable("HOME").Plus(word)
	case "temp:":
		word.Text = word.Text[len(first):]
		return in.machine.Variable("TEMP").Plus(word)
	case "nul":
		word.Text = "/dev/null"
	}
	return word
}
