package utility

import (
	"slices"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// wrap reads a program that only runs the command that it is given. Its rule may say:
//
//	root=yes      as the superuser
//	text=yes      through a shell
//	env=FILE      with the variables of this file, unless a flag names others
//	opens=shell   given no command, it opens a shell
func wrap(in op.Invocation) []op.Op {
	within := op.Within{Root: says(in, "root", "yes"), Ops: commandOf(in)}
	if file := in.Meaning.Param("env"); file != "" && !in.Is(catalog.EnvFile) {
		within.EnvFiles = shell.Words(file)
	}
	if stage := in.One(catalog.Stage); stage.Text != "" && !catalog.LocalStages.HasAny(catalog.Pieces(stage.Text)) {
		within.Env = map[string]shell.Word{"DATABASE_URL": stage} // which settings it holds is not seen
	}
	switch opens := in.Is(catalog.Interactive) || says(in, "opens", "shell"); {
	case len(within.Ops) > 0:
	case opens && in.Stdin != nil:
		within.Ops, within.NoStdin = op.One(op.Shell{Text: *in.Stdin, Wrapped: true}), true
	case opens:
		return op.One(unseenShell)
	default:
		return op.One(op.Inert{})
	}
	return op.One(within)
}

// commandOf returns the running of the command that a program is given, as words or as text. It is empty if there is none.
func commandOf(in op.Invocation) []op.Op {
	switch {
	case in.Is(catalog.Code):
		return op.One(op.Shell{Text: op.Join(slices.Concat(in.All(catalog.Code), in.Rest)), Wrapped: true})
	case len(in.Rest) == 0:
		return nil
	case says(in, "text", "yes"):
		return op.One(op.Shell{Text: op.Join(in.Rest), Wrapped: true})
	}
	return op.One(op.Exec{Words: in.Rest, Wrapped: true})
}

// as reads a subcommand that is another program, named by program=NAME. It reaches the engine that its parent was aimed at.
func as(in op.Invocation) []op.Op {
	command := slices.Concat(shell.Words(in.Meaning.Param("program")), in.Words[1+slices.Index(shell.Texts(in.Words), in.Subcommand[0]):])
	within := op.Within{Ops: op.One(op.Exec{Words: command, Wrapped: true})}
	for _, scope := range in.Scopes() {
		if scope.Role != catalog.Scope {
			within.Env = map[string]shell.Word{"DOCKER_HOST": scope.Name}
		}
	}
	return op.One(within)
}

func env(in op.Invocation) []op.Op {
	if len(in.Rest) > 0 && in.Rest[0].Text == "-" {
		in.Rest = in.Rest[1:]
	}
	if len(in.Rest) > 1 {
		if file, found := envFileIn(in, in.Rest[0]); found {
			return op.One(op.Within{EnvFiles: []shell.Word{file}, Ops: op.One(op.Exec{Words: in.Rest[1:], Wrapped: true})})
		}
	}
	if in.Is(catalog.Code) || slices.ContainsFunc(in.Rest, func(w shell.Word) bool { return !op.IsAssignment(w.Text) }) {
		return commandOf(in)
	}
	return variables(op.Invocation{Shown: in.Shown})
}

// variables prints the variables that its operands name, or else all of them. Any of those may be a secret.
func variables(in op.Invocation) []op.Op {
	if len(in.Operands) == 0 {
		all := op.Print{Text: shell.Opaque(shell.Mark{Kind: op.MarkSecret, Name: op.Environment})}
		return op.One(op.Within{Likely: in.Shown, Ops: op.One(all)})
	}
	return each(in.Operands, func(name shell.Word) op.Op {
		if value, set := in.Env[name.Text]; set {
			return op.Print{Text: value}
		}
		return op.Print{Text: op.Variable(name.Text)}
	})
}

func startShell(in op.Invocation) (ops []op.Op) {
	for _, file := range in.All(catalog.Script) {
		ops = append(ops, op.Source{Path: file})
	}
	switch args := in.Rest; {
	case in.Has("--noexec"):
		return op.One(op.Inert{})
	case in.Has("--command") && len(args) > 0:
		return append(ops, op.Shell{Text: args[0], Args: args[1:], Wrapped: true})
	case len(args) > 0 && !in.Has("-s") && args[0].Text != "-" && args[0].Text != "/dev/stdin":
		return append(ops, op.Script{Words: args, Language: "shell"})
	case in.Stdin != nil:
		return append(ops, op.Within{NoStdin: true, Ops: op.One(op.Shell{Text: *in.Stdin, Args: slices.Concat(in.Words[:1], args)})})
	}
	return op.One(unseenShell)
}

// envFileIn returns the file of secrets whose text, or some lines of it, a word is.
func envFileIn(in op.Invocation, word shell.Word) (path shell.Word, found bool) {
	name, secret := word.Marked(op.MarkSecret)
	if file, _ := word.Marked(op.MarkFile); !secret || file != name || word.Text != shell.Hole {
		return path, false
	}
	_, downloaded := word.Marked(op.MarkDownload)
	return shell.Word{Text: in.Disk.Path(in.Disk.Project(), op.ToolPath(name, in.Disk.Home()))}, !downloaded
}

// export reads the words of the builtin that the shell could not.
func export(in op.Invocation) []op.Op {
	return each(in.Rest, func(word shell.Word) op.Op {
		if file, found := envFileIn(in, word); found {
			return op.Source{Path: file}
		}
		return op.Inert{}
	})
}

func eval(in op.Invocation) []op.Op {
	text := op.Join(in.Words[1:])
	if file, found := envFileIn(in, text); found {
		return op.One(op.Source{Path: file})
	}
	return op.One(op.Source{Text: text})
}

func source(in op.Invocation) []op.Op {
	if len(in.Rest) == 0 {
		return op.One(op.Inert{})
	}
	if in.Rest[0].Text == "/dev/stdin" {
		return op.One(op.Source{Text: input(in)})
	}
	return op.One(op.Source{Path: in.Rest[0]})
}

// session reads the start of a terminal's session, which goes on in the background.
func session(in op.Invocation) []op.Op {
	start := op.Runs(in.Program, "", effect.Known)
	start.Starts, start.Names = true, in.All(catalog.Name)
	if len(in.Rest) == 0 {
		return op.One(start)
	}
	return op.One(start, op.Within{Background: true, Ops: op.One(op.Shell{Text: op.Join(in.Rest)})})
}

// keys reads typing into a terminal's session. What runs there, and in which folder, is not seen.
func keys(in op.Invocation) []op.Op {
	if op.Join(in.Operands).Text == "C-c" {
		return op.One(op.Act{Act: effect.Stop, Certainty: effect.Known, Lands: catalog.Place(effect.Local),
			Things: []op.Thing{{Kind: effect.Process, Noun: "session", Name: in.One(catalog.Target)}}})
	}
	return op.One(op.NotUnderstood{Why: "it types into a terminal, and what runs there is not seen"})
}
