package shell

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gardefou/gardefou/internal/constant"
)

// Stream starts the name of the file that a process substitution stands for.
const Stream = "/dev/fd/"

// expansion is the expanding of one word. It is the environment that package expand sees, and notes what
// was unknown on the way.
type expansion struct {
	in        *interpreter
	printed   map[syntax.Node]Word
	defaulted map[string]bool // variables that the word gives a default for
	open      bool
	marks     []Mark
	assumed   bool
	// replacing counts the bytes that a replacement such as ${x//a/b} may multiply; zero if there is none.
	replacing int
	globbed   bool
}

// substitutions reads every command inside a node once, whether or not its expansion would be reached.
func (in *interpreter) substitutions(root syntax.Node) *expansion {
	x := &expansion{in: in}
	read := func(node syntax.Node, stmts []*syntax.Stmt, stdin *Word) {
		if in.budget.statements++; in.exhausted() {
			x.open = true
			return
		}
		defer in.subshell()()
		if x.printed == nil {
			x.printed = map[syntax.Node]Word{}
		}
		x.printed[node], _ = in.list(stmts, streams{stdin: stdin})
	}
	var replacedTo uint
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			read(n, n.Stmts, nil)
			return false
		case *syntax.ProcSubst:
			var stdin *Word
			if n.Op == syntax.CmdOut {
				stdin = new(Opaque())
			}
			read(n, n.Stmts, stdin)
			return false
		case *syntax.ExtGlob:
			if strings.ContainsAny(n.Pattern.Value, "$`:") {
				in.machine.Unreadable("a pattern in the command may run code")
			}
		case *syntax.ParamExp:
			if n.Repl != nil && n.Repl.All {
				x.replacing += int(n.End().Offset() - n.Pos().Offset())
				if n.Pos().Offset() < replacedTo { // one inside another multiplies again
					x.replacing += maxReplacing
				}
				replacedTo = n.End().Offset()
			}
			if n.Exp == nil || n.Param == nil {
				break
			}
			switch n.Exp.Op {
			case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
				put(&x.defaulted, n.Param.Value, true)
			case syntax.OtherParamOps:
				if n.Exp.Word != nil && n.Exp.Word.Lit() == "P" {
					in.machine.Unreadable("a prompt expansion in the command may run code")
				}
			}
		}
		return true
	})
	return x
}

// maxReplacing bounds expansion.replacing. Past it, values are unknown.
const maxReplacing = 4096

func (x *expansion) take(w Word) string {
	if x.replacing > 0 {
		x.replacing += len(w.Text)
	}
	if !x.in.afford(0, len(w.Text)+1) || x.replacing > maxReplacing {
		w = Word{Open: true, Marks: w.Marks}
	}
	x.open, x.assumed, x.marks = x.open || w.Open, x.assumed || w.assumed, joinMarks(x.marks, w.Marks)
	return w.Text
}

// Get is part of expand.Environ.
func (x *expansion) Get(name string) expand.Variable {
	items, isList := x.in.lists[name]
	if (name == "@" || name == "*") && len(x.in.args) > 0 {
		items, isList = x.in.args[1:], true
	}
	if isList && x.in.afford(len(items), 0) {
		list := make([]string, len(items))
		for i, item := range items {
			list[i] = x.take(item)
		}
		return expand.Variable{Set: true, Kind: expand.Indexed, List: list}
	}
	value := x.in.variable(name)
	// A variable that the machine marks matters if it is set, so its default is not assumed.
	if _, set := x.in.vars[name]; !set && value.Open && len(value.Marks) == 0 && syntax.ValidName(name) && x.defaulted[name] {
		x.assumed = true
		return expand.Variable{}
	}
	if name == "IFS" || name == "PWD" && value.Open { // asked for by package expand itself
		return expand.Variable{Set: true, Kind: expand.String, Str: value.Text}
	}
	return expand.Variable{Set: value.Text != "" || !x.defaulted[name], Kind: expand.String, Str: x.take(value)}
}

// Each is part of expand.Environ.
func (x *expansion) Each(func(string, expand.Variable) bool) {}

const errSpent = constant.Error("past a limit")

// Set is part of expand.WriteEnviron.
func (x *expansion) Set(name string, value expand.Variable) error {
	if x.in.exhausted() {
		return errSpent
	}
	x.in.set(name, Word{Text: value.String(), Open: x.open, Marks: x.marks, assumed: x.assumed}, false)
	return nil
}

func (x *expansion) config() *expand.Config {
	return &expand.Config{
		Env: x,
		CmdSubst: func(w io.Writer, node *syntax.CmdSubst) error {
			_, err := io.WriteString(w, x.take(x.printed[node]))
			return err
		},
		ProcSubst: func(node *syntax.ProcSubst) (string, error) {
			x.marks = joinMarks(x.marks, x.printed[node].Marks)
			return Stream + "63", nil
		},
	}
}

func (x *expansion) readDir(dir string) ([]fs.DirEntry, error) {
	x.globbed = true
	if x.in.budget.entries > maxEntries {
		return nil, errSpent
	}
	entries, err := x.in.machine.ReadDir(dir)
	x.in.budget.entries += len(entries) + 1
	return entries, err
}

func (x *expansion) word(text string) Word {
	open := x.open || x.in.dir == "" && strings.Contains(text, "$PWD")
	if !x.in.afford(0, len(text)) || len(text) > MaxText || x.replacing > maxReplacing {
		return Opaque(x.marks...)
	}
	return Word{Text: text, Open: open, Marks: x.marks, assumed: x.assumed}
}

func span(word *syntax.Word) int { return max(int(word.End().Offset())-int(word.Pos().Offset()), 0) }

// literal returns a word that needs no expansion.
func literal(word *syntax.Word) (string, bool) {
	text := word.Lit()
	return text, text != "" && !strings.ContainsAny(text, `\*?[{~`)
}

// single expands a word without splitting or globbing. A nil word is empty.
func (in *interpreter) single(word *syntax.Word) Word {
	if word == nil {
		return Word{}
	}
	if !in.afford(1, span(word)) {
		return Opaque()
	}
	if text, plain := literal(word); plain {
		return Word{Text: text}
	}
	x := in.substitutions(word)
	text, err := expand.Literal(x.config(), escapesQuoted(word))
	if err != nil {
		return Opaque(x.marks...)
	}
	return x.word(text)
}

// escapesQuoted rewrites each \x outside quotes as 'x', since expand.Literal would keep the backslash.
func escapesQuoted(word *syntax.Word) *syntax.Word {
	quoted := new(syntax.Word)
	for _, part := range word.Parts {
		lit, isLit := part.(*syntax.Lit)
		if !isLit {
			quoted.Parts = append(quoted.Parts, part)
			continue
		}
		rest := lit.Value
		for at := strings.IndexByte(rest, '\\'); at >= 0 && at+1 < len(rest); at = strings.IndexByte(rest, '\\') {
			quoted.Parts = append(quoted.Parts, &syntax.Lit{Value: rest[:at]}, &syntax.SglQuoted{Value: rest[at+1 : at+2]})
			rest = rest[at+2:]
		}
		quoted.Parts = append(quoted.Parts, &syntax.Lit{Value: rest})
	}
	return quoted
}

// file expands the word of a redirection. Bash matches a pattern there, and refuses a word that splits; sh
// does not split it.
func (in *interpreter) file(word *syntax.Word) (name Word) {
	fields := in.fields([]*syntax.Word{word})
	if len(fields) > 0 {
		name = fields[0]
		for _, field := range fields[1:] {
			name = name.Plus(Word{Text: " "}).Plus(field)
		}
	}
	return name
}

func (in *interpreter) document(r *syntax.Redirect) Word {
	if r.Hdoc == nil {
		return Word{}
	}
	if !in.afford(1, span(r.Hdoc)) {
		return Opaque()
	}
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) { // quoted
		return Word{Text: r.Hdoc.Lit()}
	}
	x := in.substitutions(r.Hdoc)
	text, err := expand.Document(x.config(), r.Hdoc)
	if err != nil {
		return Opaque(x.marks...)
	}
	return x.word(text)
}

func (in *interpreter) fields(words []*syntax.Word) []Word {
	fields := make([]Word, 0, len(words))
	for _, word := range words {
		if !in.afford(1, span(word)) {
			return append(fields, Opaque())
		}
		if text, plain := literal(word); plain {
			fields = append(fields, Word{Text: text})
		} else {
			fields = append(fields, in.expand(word)...)
		}
	}
	return fields
}

func (in *interpreter) expand(word *syntax.Word) (fields []Word) {
	x := in.substitutions(word)
	var patterns []string
	for text, err := range expand.FieldsSeq(x.config(), word) {
		if len(patterns) >= MaxFields || err != nil && strings.Contains(err.Error(), "brace") {
			in.machine.Unreadable(fmt.Sprintf("a word expands to more than the limit of %d", MaxFields))
			return []Word{Opaque(x.marks...)}
		}
		if err != nil || !in.afford(1, len(text)) {
			return []Word{Opaque(x.marks...)}
		}
		patterns = append(patterns, text)
	}
	texts, glob := patterns, ""
	if !x.open && in.dir != "" && slices.ContainsFunc(patterns, func(p string) bool { return strings.ContainsAny(p, "*?[") }) {
		config := x.config()
		config.ReadDir2 = x.readDir
		matches, err := expand.Fields(config, word)
		if x.globbed {
			glob = strings.Join(patterns, " ")
		}
		if err == nil && len(matches) <= MaxFields && in.budget.entries <= maxEntries {
			texts = matches
		} // otherwise the pattern stands for its matches, as it does when there are none
	}
	if x.replacing > maxReplacing {
		return []Word{Opaque(x.marks...)}
	}
	for _, text := range texts {
		field := x.word(text)
		field.Glob = glob
		fields = append(fields, field)
	}
	return fields
}
