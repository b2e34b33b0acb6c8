package shell

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Stream starts the name of the file that a process substitution stands for.
const Stream = "/dev/fd/"

// expansion is the expanding of one word. It is the environment that package expand sees, and notes what
// was unknown on the way.
type expansion struct {
	in        *interpreter
	printed   map[syntax.Node]Word
	defaulted []string // variables that the word gives a default for
	open      bool
	marks     []Mark
	entries   int // read for globs
	globbed   bool
}

// substitutions reads every command inside a node once, whether or not its expansion would be reached.
func (in *interpreter) substitutions(root syntax.Node) *expansion {
	x := &expansion{in: in}
	read := func(node syntax.Node, stmts []*syntax.Stmt) {
		defer in.subshell()()
		if x.printed == nil {
			x.printed = map[syntax.Node]Word{}
		}
		x.printed[node], _ = in.list(stmts, streams{})
	}
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst:
			read(n, n.Stmts)
			return false
		case *syntax.ProcSubst:
			read(n, n.Stmts)
			return false
		case *syntax.ExtGlob:
			if strings.ContainsAny(n.Pattern.Value, "$`:") {
				in.machine.Unreadable("a pattern in the command may run code")
			}
		case *syntax.ParamExp:
			if n.Exp == nil || n.Param == nil {
				break
			}
			switch n.Exp.Op {
			case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
				x.defaulted = append(x.defaulted, n.Param.Value)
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

func (x *expansion) take(w Word) string {
	x.open, x.marks = x.open || w.Open, joinMarks(x.marks, w.Marks)
	return w.Text
}

// Get is part of expand.Environ.
func (x *expansion) Get(name string) expand.Variable {
	items, isList := x.in.lists[name]
	if (name == "@" || name == "*") && len(x.in.args) > 0 {
		items, isList = x.in.args[1:], true
	}
	if isList {
		list := make([]string, len(items))
		for i, item := range items {
			list[i] = x.take(item)
		}
		return expand.Variable{Set: true, Kind: expand.Indexed, List: list}
	}
	value := x.in.variable(name)
	if _, set := x.in.vars[name]; !set && value.Open && syntax.ValidName(name) && slices.Contains(x.defaulted, name) {
		return expand.Variable{}
	}
	if name == "IFS" || name == "PWD" && value.Open { // asked for by package expand itself
		return expand.Variable{Set: true, Kind: expand.String, Str: value.Text}
	}
	return expand.Variable{Set: value.Text != "" || !slices.Contains(x.defaulted, name), Kind: expand.String, Str: x.take(value)}
}

// Each is part of expand.Environ.
func (x *expansion) Each(func(string, expand.Variable) bool) {}

// Set is part of expand.WriteEnviron.
func (x *expansion) Set(name string, value expand.Variable) error {
	x.in.set(name, Word{Text: value.String(), Open: x.open, Marks: x.marks}, false)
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
	if x.entries > 10*MaxFields {
		return nil, errors.New("too many files")
	}
	entries, err := x.in.machine.ReadDir(dir)
	x.entries += len(entries)
	return entries, err
}

func (x *expansion) word(text string) Word {
	open := x.open || x.in.dir == "" && strings.Contains(text, "$PWD")
	if len(text) > MaxText {
		return Opaque(x.marks...)
	}
	return Word{Text: text, Open: open, Marks: x.marks}
}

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
	if text, plain := literal(word); plain {
		return Word{Text: text}
	}
	x := in.substitutions(word)
	text, err := expand.Literal(x.config(), word)
	if err != nil {
		return Opaque(x.marks...)
	}
	return x.word(text)
}

func (in *interpreter) document(r *syntax.Redirect) Word {
	if r.Hdoc == nil {
		return Word{}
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
		if text, plain := literal(word); plain {
			fields = append(fields, Word{Text: text})
		} else if fields = append(fields, in.expand(word)...); len(fields) > 10*MaxFields {
			in.machine.Unreadable(fmt.Sprintf("the command expands to more than the limit of %d words", 10*MaxFields))
			break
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
		if err != nil {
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
		if err == nil && len(matches) <= MaxFields && x.entries <= 10*MaxFields {
			texts = matches
		} // otherwise the pattern stands for its matches, as it does when there are none
	}
	for _, text := range texts {
		field := x.word(text)
		field.Glob = glob
		fields = append(fields, field)
	}
	return fields
}
