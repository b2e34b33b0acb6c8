// Package utility holds the front ends of the shell's everyday programs: those that handle files and text, those that run
// other commands here or elsewhere, and those that stop processes. The programs are in the catalog's programs/shell.txt.
package utility

import (
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/shell"
)

// FrontEnds are the package's front ends.
var FrontEnds = []op.FrontEnd{
	{Name: "echo", Read: echo},
	{Name: "printf", Read: printf},
	{Name: "print", Read: printFiles},
	{Name: "list", Read: list},
	{Name: "search", Read: search},
	{Name: "query", Read: query},
	{Name: "path", Read: pathPart},
	{Name: "sed", Read: sed},
	{Name: "awk", Read: awk},
	{Name: "applescript", Read: appleScript},

	{Name: "temporary", Read: func(op.Invocation) []op.Op { return op.One(op.Temporary{}) }},
	{Name: "tee", Read: tee},
	{Name: "create", Read: create},
	{Name: "rewrite", Read: rewrite},
	{Name: "compress", Read: compress},
	{Name: "blank", Read: blank},
	{Name: "remove", Read: remove},
	{Name: "copy", Read: copyFiles},
	{Name: "dd", Read: dd},
	{Name: "chmod", Read: chmod},
	{Name: "own-files", Read: changeOwner},
	{Name: "pack", Read: pack},
	{Name: "unpack", Read: unpack},
	{Name: "patch", Read: patch},

	{Name: "find", Read: find},
	{Name: "fd", Read: fd},
	{Name: "xargs", Read: xargs},

	{Name: "wrap", Read: wrap},
	{Name: "as", Read: as},
	{Name: "env", Read: env},
	{Name: "variables", Read: variables},
	{Name: "shell", Read: startShell},
	{Name: "eval", Read: eval},
	{Name: "export", Read: export},
	{Name: "source", Read: source},
	{Name: "session", Read: session},
	{Name: "keys", Read: keys},

	{Name: "ssh", Read: ssh},
	{Name: "lookup", Read: lookup},
	{Name: "connect", Read: connect},
	{Name: "transfer", Read: transfer},
	{Name: "container-exec", Read: containerExec},
	{Name: "container-run", Read: containerRun},

	{Name: "kill", Read: kill},
	{Name: "jobs", Read: jobs},
	{Name: "pick", Read: pick},
	{Name: "crontab", Read: crontab},
}

var (
	here        = shell.Word{Text: "."}
	unseenShell = op.NotUnderstood{Why: "it opens a shell, and what is typed into that is not seen"}
)

// says reports whether the command's rule has a key=value word.
func says(in op.Invocation, key, value string) bool { return in.Meaning.Param(key) == value }

// each returns an operation for each word, or states that nothing is done if there are none.
func each(words []shell.Word, of func(shell.Word) op.Op) (ops []op.Op) {
	for _, word := range words {
		ops = append(ops, of(word))
	}
	if len(ops) == 0 {
		return op.One(op.Inert{})
	}
	return ops
}

// input returns what is piped or redirected into the command.
func input(in op.Invocation) shell.Word {
	if in.Stdin == nil {
		return shell.Opaque()
	}
	return *in.Stdin
}

// withText returns a part of a word, with all that is known of where the word came from.
func withText(word shell.Word, text string) shell.Word {
	word.Text = text
	return word
}

func orHere(folders []shell.Word) []shell.Word {
	if len(folders) == 0 {
		return []shell.Word{here}
	}
	return folders
}
