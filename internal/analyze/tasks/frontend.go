package tasks

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/textfile"
	"github.com/gardefou/gardefou/internal/workspace"
)

// FrontEnds are those of task runners and package managers. programs/tasks.txt in the catalog says what each takes.
var FrontEnds = []op.FrontEnd{
	{Name: "task", Read: runTask},
	{Name: "hooks", Read: runHooks},
	{Name: "again", Read: runAgain},
	{Name: "package-exec", Read: runPackage},
	{Name: "commands", Read: runCommands},
}

// diskFiles reads task files as the command would find them.
type diskFiles struct{ op.Disk }

func (d diskFiles) ReadFile(path string) (string, error) {
	file := d.Open("/", shell.Word{Text: path})
	if errors.Is(file.Err, textfile.ErrTooLarge) || errors.Is(file.Err, workspace.ErrOutOfReach) || file.Err == nil && file.Text.Open {
		return "", ErrHidden
	}
	if file.Err != nil {
		return "", fs.ErrNotExist
	}
	return file.Text.Text, nil
}

// listed returns the items of words that are lists parted by commas.
func listed(words []shell.Word) []string {
	return strings.FieldsFunc(op.Join(words).Text, func(r rune) bool { return r == ',' || r == ' ' })
}

// requestOf returns what a command says of where its tasks are.
func requestOf(in op.Invocation) Request {
	r := Request{Reader: in.Meaning.Param("from"), Tables: strings.Fields(in.Meaning.Param("at")), Dir: in.Dir, Top: in.Dir,
		Members: listed(in.All(catalog.Member)), Env: map[string]string{}, Dry: in.Dry()}
	if in.Meaning.Param("beside") != "" && strings.Contains(in.Words[0].Text, "/") {
		r.Dir = filepath.Dir(in.Disk.Path(in.Dir, in.Words[0]))
	}
	if workspace.Within(r.Dir, in.Disk.Project()) {
		r.Top = in.Disk.Project()
	}
	if file := in.One(catalog.TaskFile); file.Text != "" {
		r.File = cmp.Or(in.Disk.Path(in.Dir, file), file.Text)
	}
	if len(r.Members) == 0 && (in.Is(catalog.AllMembers) || in.Meaning.Param("members") != "") {
		r.Members = []string{"*"}
	}
	for name, value := range in.Env {
		if !value.Open {
			r.Env[name] = value.Text
		}
	}
	return r
}

// taskWords returns the words that name tasks or go to them, and apart from those, the words that follow "--".
func taskWords(in op.Invocation) (words, extra []shell.Word) {
	words = shell.Words(append(strings.Fields(in.Meaning.Param("task")), listed(in.All(catalog.Task))...)...)
	for settings := in.All(catalog.Variable); len(settings) > 1; settings = settings[2:] {
		words = append(words, settings[0].Plus(shell.Word{Text: "="}).Plus(settings[1]))
	}
	end := len(in.Operands) - max(in.AfterDashes, 0)
	for i, operand := range in.Operands[:end] {
		if !isCount(in, i) {
			words = append(words, operand)
		}
	}
	words, extra = append(words, in.Rest...), in.Operands[end:]
	if at := slices.IndexFunc(words, func(w shell.Word) bool { return w.Text == "--" }); at > 0 {
		return words[:at], words[at+1:]
	}
	if len(words) == 0 && in.Meaning.Param("extra") == "" {
		return extra, nil
	}
	return words, extra
}

// isCount reports whether an operand is the number after a flag such as -j.
func isCount(in op.Invocation, operand int) bool {
	word, before := in.Operands[operand], in.Words[len(in.Words)-len(in.From(operand))-1].Text
	follows := slices.ContainsFunc(in.Flags, func(g catalog.Given) bool {
		return g.Plays(catalog.Count) && strings.HasPrefix(before, "-") && strings.HasSuffix(before, strings.TrimLeft(g.Spelled, "-"))
	})
	return follows && (word.Open || strings.Trim(word.Text, "0123456789.") == "")
}

func runTask(in op.Invocation) []op.Op {
	words, extra := taskWords(in)
	called := slices.Concat(words, extra)
	request := requestOf(in)
	request.Args, request.Extra = shell.Texts(words), shell.Texts(extra)
	switch alone := in.Meaning.Param("alone"); {
	case request.Dry && in.Meaning.Param("dry") == "", len(called) == 0 && alone == "lists":
		return op.One(op.Inert{})
	case len(called) == 0 && alone != "":
		return op.One(op.Exec{Words: slices.Concat(in.Words[:1], shell.Words(alone), in.Words[1:])})
	case len(in.All(catalog.TaskFile)) > 1 && request.Reader != "compose":
		return op.One(op.NotUnderstood{Why: "it reads several task files"})
	case in.Remote:
		return notFound(in, called, NoFile)
	case in.Dir == "":
		return append(notFound(in, called, NoFile), op.Runs(in.Program, "", effect.Likely))
	}
	step := strings.TrimSpace(in.Program + " " + strings.Join(request.Args, " "))
	if len(in.Via) > 0 && slices.Contains(in.Via[:len(in.Via)-1], step) && in.Meaning.Param("members") != "" {
		return op.One(op.Inert{}) // a package's script hands the task back, and every package is being read already
	}
	steps, outcome := Find(diskFiles{in.Disk}, request)
	ops := stepOps(steps, step, called)
	if outcome != Found && !findsNothing(in, called, outcome) {
		return append(ops, notFound(in, called, outcome)...)
	}
	if in.Meaning.Param("partly") != "" {
		return append(ops, own(in, called))
	}
	return append(ops, op.Runs(in.Program, argv.Chore(request.Args[:min(len(request.Args), 1)]...), effect.Known))
}

// findsNothing reports whether an everyday task is called in a folder that has no task file, where the runner can only fail.
func findsNothing(in op.Invocation, called []shell.Word, outcome Outcome) bool {
	if outcome != NoFile || len(called) != 1 || slices.Contains([]string{"own", "container", "program"}, in.Meaning.Param("otherwise")) {
		return false
	}
	_, err := in.Disk.ReadDir(in.Dir)
	unusual := slices.ContainsFunc(catalog.Pieces(called[0].Text), func(word string) bool { return !catalog.EverydayTasks.Has(word) })
	return err == nil && !unusual && argv.Chore(called[0].Text) != ""
}

func own(in op.Invocation, called []shell.Word) op.Op {
	if len(in.Operands) > 0 && in.Meaning.Param("task") == "" {
		called = in.From(0) // with the task's own flags
	}
	return op.Own{Words: append([]shell.Word{{Text: in.Program}}, called...)}
}

// notFound is what a runner does with words that name no task of its file. Where there is no file to say otherwise,
// they are taken at their word.
func notFound(in op.Invocation, called []shell.Word, outcome Outcome) []op.Op {
	otherwise := in.Meaning.Param("otherwise")
	if other := inPlaceOfTask(otherwise, called, outcome); other != nil {
		return op.One(other)
	}
	switch {
	case outcome == NoFile, otherwise == "own", otherwise == "container":
		return op.One(own(in, called))
	case in.Is(catalog.IfPresent):
		return op.One(op.Inert{})
	}
	return op.One(op.NotUnderstood{Why: "its task was not found"})
}

// inPlaceOfTask returns the command that a runner takes words for, or nil.
func inPlaceOfTask(otherwise string, called []shell.Word, outcome Outcome) op.Op {
	if len(called) == 0 {
		return nil
	}
	switch name := called[0].Text; {
	case otherwise == "container" && len(called) > 1:
		return op.Within{Machine: container(name), Ops: op.One(op.Exec{Words: called[1:]})}
	case otherwise == "program":
		return op.Exec{Words: called}
	case otherwise != "command" || catalog.EverydayTasks.Has(name):
		return nil
	case catalog.SourceFiles.Has(strings.ToLower(name)):
		return op.Script{Words: called}
	case outcome == Missing || catalog.Lookup(name) != nil:
		return op.Exec{Words: called}
	}
	return nil
}

func container(name string) *op.Machine {
	return &op.Machine{Name: shell.Word{Text: name}, Noun: "container", Local: true}
}

func stepOps(steps []Step, name string, called []shell.Word) (ops []op.Op) {
	for _, step := range steps {
		if step.Unread() {
			return append(ops, op.NotUnderstood{Why: filepath.Base(step.File) + " does not parse, cannot be read or is past a limit"})
		}
		within := op.Within{Step: name, File: step.File, Called: called, Everyday: len(called) == 0, Env: map[string]shell.Word{}}
		for variable, value := range step.Env {
			within.Env[variable] = shell.Word{Text: value, Open: strings.Contains(value, "$")}
		}
		if within.Ops = op.One(op.Shell{Text: shell.Word{Text: step.Text}}); step.Container != "" {
			within.Machine = container(step.Container)
		} else {
			within.Dir = shell.Word{Text: step.Dir}
		}
		ops = append(ops, within)
	}
	return ops
}

// runHooks runs those of some scripts that the package has. They run in a dry run too.
func runHooks(in op.Invocation) []op.Op {
	ops := op.One(op.Inert{})
	if in.Is(catalog.NoHooks) || in.Remote || in.Dir == "" || in.Meaning.Param("when") == "bare" && len(in.Operands) > 0 {
		return ops
	}
	request := requestOf(in)
	request.Hook = true
	for hook := range strings.FieldsSeq(in.Meaning.Param("tasks")) {
		request.Args = []string{hook}
		steps, _ := Find(diskFiles{in.Disk}, request)
		ops = append(ops, stepOps(steps, in.Program+" "+hook, shell.Words(in.Subcommand...))...)
	}
	return ops
}

// runAgain runs the command as another program's, or with the packages that it picks given by a flag.
func runAgain(in op.Invocation) []op.Op {
	if program := in.Meaning.Param("program"); program != "" {
		return op.One(op.Exec{Words: append(shell.Words(program), in.Words[1:]...)})
	}
	words, members := slices.Clone(in.Words[:1]), in.All(catalog.Member)
	if len(members) == 0 {
		members = shell.Words("*")
	}
	for _, member := range members {
		words = append(words, shell.Word{Text: in.Meaning.Param("flag")}, member)
	}
	return op.One(op.Exec{Words: append(words, in.Rest...)})
}

// runCommands runs each operand in a shell. "npm:NAME" is short for the package scripts of that name.
func runCommands(in op.Invocation) (ops []op.Op) {
	for _, text := range in.Operands {
		manager, script, short := strings.Cut(text.Text, ":")
		if short && slices.Contains(strings.Fields(in.Meaning.Param("short")), manager) {
			pattern, _, _ := strings.Cut(script, "(")
			text.Text = "run-p " + quote(strings.ReplaceAll(pattern, "*", "**"))
		}
		ops = append(ops, op.Shell{Text: text})
	}
	return ops
}
