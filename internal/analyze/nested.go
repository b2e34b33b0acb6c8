package analyze

import (
	"fmt"
	"maps"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/resolve"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// nested reads an operation that runs something else.
func (d *dispatcher) nested(at resolve.Site, o op.Op) shell.Word {
	switch o := o.(type) {
	case op.Exec:
		return d.exec(at, o)
	case op.Shell:
		return d.subshell(at, o)
	case op.Source:
		return d.source(at, o)
	case op.Script:
		return d.script(at, o)
	case op.Code:
		return d.code(at, o)
	case op.Own:
		return d.own(at, o)
	case op.HandOff:
		return d.handOff(at, o)
	}
	return notUnderstood(at, fmt.Sprintf("nothing resolves %T", o))
}

func (d *dispatcher) exec(at resolve.Site, o op.Exec) shell.Word {
	at.Args = o.Words
	if len(at.Args) > 0 && op.IsAssignment(at.Args[0].Text) {
		at.Env = maps.Collect(maps.All(at.Env))
	}
	for ; len(at.Args) > 0 && op.IsAssignment(at.Args[0].Text); at.Args = at.Args[1:] {
		name, value := "", at.Args[0]
		name, value.Text, _ = strings.Cut(value.Text, "=")
		at.Env[name] = value
	}
	if o.Wrapped { // the user who typed the command knows what a wrapper does
		at = at.Named("")
	}
	return d.command(at)
}

// descend returns the site one level further in, if text that is to be run is known well enough to be read.
func descend(at resolve.Site, text shell.Word) (inside resolve.Site, ok bool) {
	switch at.Depth++; {
	case at.RunsDownload(text):
	case text.Open && strings.HasPrefix(strings.TrimSpace(text.Text), "$"):
		notUnderstood(at, "it runs text that is computed")
	case at.Depth > MaxDepth:
		notUnderstood(at, "scripts and tasks nest deeper than is looked through")
	default:
		return at, true
	}
	return at, false
}

// shellText keeps the unknown parts of a text unknown when it is read, as a variable that nothing sets.
func shellText(text shell.Word) string {
	return strings.ReplaceAll(text.Text, shell.Hole, "${UNKNOWN}")
}

func (d *dispatcher) subshell(at resolve.Site, o op.Shell) shell.Word {
	at, ok := descend(at, o.Text)
	if !ok {
		return shell.Opaque()
	}
	if o.Wrapped {
		at = at.Named("")
	}
	start := shell.Start{Dir: at.Dir, Env: at.Env, Args: o.Args, Stdin: at.Stdin, Shown: at.Shown, Budget: &d.budget}
	out, _ := shell.Run(&machine{d, at}, shellText(o.Text), start)
	return out
}

func (d *dispatcher) source(at resolve.Site, o op.Source) shell.Word {
	text := o.Text
	if o.Path.Text != "" {
		var reads bool
		if at, text, reads = sourced(at, o.Path); !reads {
			return shell.Opaque()
		}
	}
	if _, tool := text.Marked(op.MarkSelected); tool && text.Text == shell.Hole && len(text.Marks) == 1 {
		return at.Do(op.Runs("a tool's settings for the shell", "", effect.Likely)) // eval "$(pyenv init -)"
	}
	if !at.InShell() {
		return d.subshell(at, op.Shell{Text: text})
	}
	at, ok := descend(at, text)
	if !ok {
		return shell.Opaque()
	}
	return at.Eval(&machine{d, at}, shellText(text))
}

// sourced returns the text of a file that a shell reads into itself, unless there is no more to read.
func sourced(at resolve.Site, path shell.Word) (inside resolve.Site, text shell.Word, reads bool) {
	file, content := at.Runnable(path), at.Do(op.Read{Path: path, Shows: true})
	inside, native := at.InScript(file)
	switch {
	case file.Stream:
		return at, content, true
	case file.Secret:
		for name, value := range at.Disk().Variables(at.Dir, path) {
			at.Command.Export(name, value)
		}
	case file.Hidden:
		notUnderstood(at, file.Err.Error())
	case file.Written || file.Err == nil && file.Ours && !file.Installed && !file.Built:
		return inside, file.Text, native
	}
	return at, shell.Word{}, false // the user's own profile, or a tool's activation script
}

func (d *dispatcher) code(at resolve.Site, o op.Code) shell.Word {
	at, ok := descend(at, o.Text)
	if !ok {
		return shell.Opaque()
	}
	if isWindowsShell(o.Language) {
		out, _ := d.windowsShell(at, o)
		return out
	}
	in := d.invocation(at, at.Step(), nil)
	in.Code = o
	return output(at.Do(read("code", in)...), in)
}

func (d *dispatcher) own(at resolve.Site, o op.Own) shell.Word {
	if at.Args = o.Words; len(o.Words) == 0 {
		return notUnderstood(at, "the program is not named")
	}
	name, _ := findProgram(o.Words[0].Text)
	in := d.invocation(at, name, nil)
	return output(at.Do(argv.Own(in, o.Read)...), in)
}
