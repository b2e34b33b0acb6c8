package analyze

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/resolve"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// command finds the effects of the simple command at.Args, whichever shell it was read from, and returns its output.
func (d *dispatcher) command(at resolve.Site) shell.Word {
	if len(at.Args) == 0 {
		return shell.Word{}
	}
	first := at.Args[0]
	name, program := findProgram(first.Text)
	at.Words, at.Via = shell.Texts(at.Args), append(slices.Clip(at.Via), name)
	at.Ran(at.Words)
	if d.commands++; len(at.Via) > 4*MaxDepth || d.commands > 4*shell.MaxCommands {
		return notUnderstood(at, "commands are wrapped too deeply")
	}
	if at.RunsDownload(first) {
		return shell.Opaque()
	}
	if first.Open && strings.Contains(name, "$") {
		return at.Do(argv.Computed(first, at.Origin())).Plus(shell.Opaque())
	}
	if at.Background {
		defer at.LeftRunning() // afterwards, or it would vouch for its own targets
	}
	in := d.invocation(at, name, program)
	at.Do(argv.OfVariables(in)...)
	if declared, added := argv.Declared(in, at.Commands); added {
		return d.perform(at, declared)
	}
	if strings.HasPrefix(first.Text, "@") && agentNamed(at, first.Text) != nil { // a package's scope is no folder
		in.Program = first.Text
	} else if strings.Contains(first.Text, "/") && (program == nil || isScript(at.Runnable(first), name)) {
		return d.script(at, op.Script{Words: at.Args})
	}
	return d.launch(at, in, program)
}

// launch reads a command that is no script.
func (d *dispatcher) launch(at resolve.Site, in op.Invocation, program *catalog.Program) shell.Word {
	if profile := agentNamed(at, in.Program); profile != nil {
		return at.Do(argv.Agent(in, profile)...).Plus(shell.Opaque())
	}
	if program == nil {
		return output(at.Do(argv.Guess(in, at.IsDependency(in.Program))...), in)
	}
	return d.perform(at, in)
}

// agentNamed returns the host that a program or a package starts, or nil.
func agentNamed(at resolve.Site, name string) *action.Profile {
	for _, profile := range at.Profiles {
		if slices.Contains(profile.CLI.Programs, name) {
			return profile
		}
	}
	return nil
}

// findProgram looks a program up as the file system would find it.
func findProgram(word string) (string, *catalog.Program) {
	name, program := catalog.Find(word)
	if folded := workspace.Fold(word); program == nil && folded != word {
		if foldedName, found := catalog.Find(folded); found != nil {
			return foldedName, found
		}
	}
	return name, program
}

// isScript reports whether a file that is named like a known program is somebody's script all the same.
func isScript(file resolve.Runnable, name string) bool {
	folder := filepath.ToSlash(file.Path)
	amongPrograms := strings.Contains(folder, "bin/") || strings.HasSuffix(folder, ".exe") || strings.Contains(folder, "env/Scripts/")
	return file.Written || !file.Installed && !amongPrograms && !catalog.CheckedInPrograms.Has(name) && file.Path != ""
}

func (d *dispatcher) invocation(at resolve.Site, name string, program *catalog.Program) op.Invocation {
	in := op.Invocation{Program: name, Words: at.Args, Dir: at.Dir, Env: at.Env, Stdin: at.Stdin, Shown: at.Shown, Fed: d.action.Fed,
		Remote: at.Remote(), Origin: at.Origin(), Via: at.Via, Disk: at.Disk()}
	if len(at.Args) > 0 {
		in.Args = program.Parse(at.Args[1:])
	}
	return in
}

// perform resolves what a known program's roles and meanings say, and holds that no undeclared flag passes for known.
func (d *dispatcher) perform(at resolve.Site, in op.Invocation) (out shell.Word) {
	at = at.Named(strings.Join(append([]string{in.Program}, in.Subcommand...), " "))
	if in.Is(catalog.Help) && len(in.Undeclared) == 0 {
		at.Do(op.Inert{})
		return shell.Opaque()
	}
	before, tolerance := at.Tally(), argv.Tolerance(in)
	at = at.Enter(argv.Circumstances(in))
	at.Likely = at.Likely || tolerance != catalog.StillKnown
	in.Dir, in.Env = at.Dir, at.Env
	at.Do(argv.OfRoles(in)...)
	if len(in.Meanings) == 0 {
		out = at.Do(argv.Guess(in, false)...)
	}
	for _, in.Meaning = range in.Meanings {
		if in.Meaning.FrontEnd != "" {
			out = out.Plus(at.Do(read(in.Meaning.FrontEnd, in)...))
		} else {
			out = out.Plus(at.Do(argv.Apply(in)...))
		}
	}
	switch after := at.Tally(); {
	case tolerance == catalog.NotKnown:
		at.Do(argv.Undeclared(in))
	case after.All == before.All, tolerance == catalog.StillLikely && after.Doubtful == before.Doubtful:
		at.Do(op.Inert{})
	}
	return output(out, in)
}

// output is what a command prints: what its operations yielded, or else unknown text made of its inputs.
func output(yielded shell.Word, in op.Invocation) shell.Word {
	if yielded.Text != "" || len(yielded.Marks) > 0 {
		return yielded
	}
	out := in.Inputs()
	out.Marks = slices.DeleteFunc(slices.Clone(out.Marks), func(m shell.Mark) bool { return m.Kind == op.MarkUnder })
	if in.Meaning.Act == effect.Read || in.Meaning.ByVerbs || len(in.Meanings) == 0 {
		out.Marks = append(out.Marks, shell.Mark{Kind: op.MarkSelected, Name: op.Join(in.Words[1:]).Text})
	}
	return out
}

func notUnderstood(at resolve.Site, why string) shell.Word {
	at.Do(op.NotUnderstood{Why: why})
	return shell.Opaque()
}
