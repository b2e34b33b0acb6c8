// Package shell turns shell text into resolved simple commands, in the order in which they would run.
// It runs nothing: a Machine stands in for the world and says what each command would print.
package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Mark is something that a Machine knows about where a word came from. It follows the word through pipes,
// substitutions and variables.
type Mark struct{ Kind, Name string }

// Word is an expanded word, or what a command prints.
type Word struct {
	Text  string // a part that could not be resolved stays as "$NAME" or Hole
	Open  bool   // some part could not be resolved
	Glob  string // the pattern that it was expanded from, if any
	Marks []Mark

	assumed bool // it took a default for a variable that the environment may well set
}

// Hole stands in Word.Text for output that is not known.
const Hole = "$…"

// Opaque is output of which only the marks are known.
func Opaque(marks ...Mark) Word { return Word{Text: Hole, Open: true, Marks: marks} }

// Marked returns the name of the word's first mark of a kind.
func (w Word) Marked(kind string) (string, bool) {
	for _, mark := range w.Marks {
		if mark.Kind == kind {
			return mark.Name, true
		}
	}
	return "", false
}

// Plus returns the word followed by another.
func (w Word) Plus(next Word) Word {
	sum := Word{Text: w.Text + next.Text, Open: w.Open || next.Open, Marks: joinMarks(w.Marks, next.Marks), assumed: w.assumed || next.assumed}
	if len(sum.Text) > MaxText {
		return Opaque(sum.Marks...)
	}
	return sum
}

// certain reports whether the word's text is sure enough to rule a branch out.
func (w Word) certain() bool { return !w.Open && !w.assumed }

// maxMarks bounds a word's marks. The first of each kind is always kept.
const maxMarks = 32

func joinMarks(marks, more []Mark) []Mark {
	for _, mark := range more {
		if !slices.ContainsFunc(marks, func(m Mark) bool { return m == mark || len(marks) >= maxMarks && m.Kind == mark.Kind }) {
			marks = append(slices.Clip(marks), mark)
		}
	}
	return marks
}

// Command is a simple command that would run.
type Command struct {
	Args  []Word          // never empty
	Env   map[string]Word // the variables that the text set or exported for it; shared, so not to be changed
	Dir   string          // empty if unknown
	Stdin *Word           // nil if nothing is piped or redirected into it
	// Astray says that an earlier cd may have failed unnoticed, so that Dir may not be where it runs.
	Astray bool
	// Shown says that its output reaches the agent, and is not captured in a variable or a file.
	Shown bool
	// Background says that it goes on running after the shell has moved on.
	Background bool
	// Absent holds the paths that a condition around it has found missing.
	Absent []string
	// Status says, as the reading goes on, whether what follows it depends on its success. It may be nil.
	Status *Status

	in *interpreter
}

// Eval reads text in the command's own shell, as eval and source do. Meanwhile machine stands in for the world.
func (c *Command) Eval(machine Machine, text string) Word {
	if c.in == nil {
		return Opaque()
	}
	defer func(outer Machine) { c.in.machine = outer }(c.in.machine)
	c.in.machine = machine
	return c.in.text(text, streams{stdin: c.Stdin, shown: c.Shown})
}

// Export sets a variable in the command's own shell.
func (c *Command) Export(name string, value Word) {
	if c.in != nil {
		c.in.set(name, value, true)
	}
}

// InShell reports whether Eval has a shell to work in.
func (c *Command) InShell() bool { return c.in != nil }

// Machine stands in for everything outside the shell.
type Machine interface {
	// Run is told of each command that is not part of the shell's own bookkeeping, and returns its output.
	Run(*Command) Word
	// Input and Output are told of redirections. Input returns the file's content.
	Input(dir string, path Word) Word
	Output(dir string, path, content Word, appends bool)
	// Variable returns a variable that the text did not set. One that is not known is Open.
	Variable(name string) Word
	// ReadDir lists a folder for a glob, and IsDir says whether a cd would succeed.
	ReadDir(dir string) ([]fs.DirEntry, error)
	IsDir(dir string) bool
	// Unreadable is told of anything that may run but cannot be read.
	Unreadable(why string)
}

// Start is the state in which a shell begins.
type Start struct {
	Dir    string
	Env    map[string]Word
	Args   []Word // $0, $1 and so on
	Stdin  *Word
	Shown  bool
	Budget *Budget
}

// Run reads text as a new shell would, and returns its output and the variables that it exported.
func Run(machine Machine, text string, start Start) (Word, map[string]Word) {
	in := &interpreter{machine: machine, budget: start.Budget}
	in.scope = scope{dir: start.Dir, args: start.Args, vars: maps.Clone(start.Env), exported: start.Env}
	out := in.text(text, streams{stdin: start.Stdin, shown: start.Shown})
	for i := 0; i < len(in.traps); i++ {
		in.text(in.traps[i], streams{})
	}
	return out, in.exported
}

// Words returns plain words for texts.
func Words(texts ...string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i].Text = text
	}
	return words
}

// Texts returns the texts of words.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

func parse(text string) (*syntax.File, error) {
	if len(text) > MaxText {
		return nil, fmt.Errorf("the command is longer than the limit of %d KiB", MaxText>>10)
	}
	// The parser recurses at each bracket, so depth is bounded before it sees the text.
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			if depth++; depth > MaxNesting {
				return nil, fmt.Errorf("the command nests deeper than the limit of %d", MaxNesting)
			}
		case ')', '}':
			depth = max(depth-1, 0)
		}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, errors.New("the shell text does not parse: " + err.Error())
	}
	return file, nil
}
