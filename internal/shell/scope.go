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
	funcs    map[string]*syntax.Stmt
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
	if len(s.args) != len(other.args) {
		s.args = openArgs(s.args)
	}
	for name, theirs := range other.vars {
		_, export := other.exported[name]
		switch ours, set := s.vars[name]; {
		case !set:
			s.set(name, theirs, export)
		case ours.Text != theirs.Text:
			s.set(name, Word{Text: "$" + name, Open: true, Marks: joinMarks(ours.Marks, theirs.Marks)}, export)
		}
	}
	for name, theirs := range other.lists {
		if ours := s.lists[name]; !slices.Equal(Texts(ours), Texts(theirs)) {
			put(&s.lists, name, slices.Concat(ours, theirs))
		}
	}
	for name, body := range other.funcs {
		if ours, set := s.funcs[name]; set && ours != body {
			body = &syntax.Stmt{Cmd: &syntax.Block{Stmts: []*syntax.Stmt{ours, body}}}
		}
		put(&s.funcs, name, body)
	}
}

// openArgs forgets which argument is where.
func openArgs(args []Word) []Word {
	if len(args) < 2 {
		return args
	}
	return append(args[:1:1], slices.Repeat([]Word{Opaque()}, len(args)-1)...)
}
