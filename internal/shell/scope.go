package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// scope is the state that a subshell copies.
type scope struct {
	dir      string
	dirs     []string // the stack of pushd, and the folder that "cd -" returns to
	astray   bool
	strict   bool // set -e
	args     []Word
	vars     map[string]Word
	lists    map[string][]Word
	exported map[string]Word // replaced on change, since commands keep it
	funcs    map[string]function
}

// function is what a name may stand for.
type function struct {
	bodies []*syntax.Stmt // one for each branch that defined it
	// doubtful says that some branch left it undefined, so that the name may still run a program.
	doubtful bool
}

// binding is what a name stood for before a function made it local.
type binding struct {
	value         Word
	list          []Word
	set, exported bool
}

func (s *scope) binding(name string) binding {
	value, set := s.vars[name]
	_, exported := s.exported[name]
	return binding{value, s.lists[name], set, exported}
}

func (s *scope) rebind(name string, b binding) {
	s.set(name, b.value, b.exported)
	if _, exported := s.exported[name]; exported && !b.exported {
		delete(s.exported, name) // set has just replaced the map
	}
	if !b.set {
		delete(s.vars, name)
	}
	if b.list != nil {
		put(&s.lists, name, b.list)
	}
}

func (s scope) clone() scope {
	s.vars, s.lists, s.funcs, s.dirs = maps.Clone(s.vars), maps.Clone(s.lists), maps.Clone(s.funcs), slices.Clone(s.dirs)
	return s
}

func (s *scope) set(name string, value Word, export bool) {
	put(&s.vars, name, value)
	delete(s.lists, name)
	if _, already := s.exported[name]; export || already {
		s.exported = maps.Clone(s.exported)
		put(&s.exported, name, value)
	}
}

func put[V any](table *map[string]V, name string, value V) {
	if *table == nil {
		*table = map[string]V{}
	}
	(*table)[name] = value
}

// merge folds in the scope that another branch ended with. What the two disagree on becomes unknown.
func (s *scope) merge(other scope) {
	if s.dir != other.dir {
		s.dir = ""
	}
	s.astray = s.astray || other.astray
	if !slices.EqualFunc(s.args, other.args, func(a, b Word) bool { return a.Text == b.Text }) {
		s.args = openArgs(s.args)
	}
	for name, theirs := range other.vars {
		_, export := other.exported[name]
		switch ours, set := s.vars[name]; {
		case !set:
			s.set(name, theirs, export)
		case ours.Text != theirs.Text:
			s.set(name, Word{Text: "$" + name, Open: true, Marks: joinMarks(ours.Marks, theirs.Marks)}, export)
		case !slices.Equal(ours.Marks, theirs.Marks) || ours.assumed != theirs.assumed:
			s.set(name, ours.Plus(Word{Marks: theirs.Marks, assumed: theirs.assumed}), export)
		}
	}
	for name, theirs := range other.lists {
		if ours := s.lists[name]; !slices.Equal(Texts(ours), Texts(theirs)) {
			both := slices.Concat(ours, theirs)
			if len(both) > MaxFields {
				both = []Word{Opaque()}
			}
			put(&s.lists, name, both)
		}
	}
	for name, ours := range s.funcs {
		if _, both := other.funcs[name]; !both {
			s.funcs[name] = function{ours.bodies, true}
		}
	}
	for name, theirs := range other.funcs {
		ours, both := s.funcs[name]
		for _, body := range theirs.bodies {
			if !slices.Contains(ours.bodies, body) {
				ours.bodies = append(slices.Clip(ours.bodies), body)
			}
		}
		put(&s.funcs, name, function{ours.bodies, !both || ours.doubtful || theirs.doubtful})
	}
}

// openArgs forgets which argument is where.
func openArgs(args []Word) []Word {
	if len(args) < 2 {
		return args
	}
	return append(args[:1:1], slices.Repeat([]Word{Opaque()}, len(args)-1)...)
}
