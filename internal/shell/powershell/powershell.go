// Package powershell turns PowerShell text into resolved simple commands, as package shell does for POSIX shells. It runs
// nothing, and tells the machine of whatever it does not model.
//
// A cmdlet reaches the machine under its full name in lower case, with each parameter spelled out before its value. A call
// into .NET reaches it as the cmdlet that does the same.
package powershell

import (
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

// Machine stands in for everything outside PowerShell.
type Machine interface {
	shell.Machine
	// Parameters returns the parameters of a cmdlet, or nil if there is no such cmdlet.
	Parameters(cmdlet string) []Parameter
	// Path returns the real path of a file, or the empty string if that is not known.
	Path(dir string, path shell.Word) string
	// Script is told of a command that is a script for this shell, and Text of text that a command has it read. Each calls read if
	// there is something to be read.
	Script(command *shell.Command, read Reader) shell.Word
	Text(command *shell.Command, text shell.Word, read Reader) shell.Word
}

// Reader reads text in the shell that asked for it, and returns its output. Meanwhile inside stands in for the world.
type Reader func(inside Machine, file string, text shell.Word) shell.Word

// Parameter is one parameter of a cmdlet.
type Parameter struct {
	Names      []string // with the dash; the first is its own, and the others are aliases
	Switch     bool
	Common     bool // every cmdlet has it, so it gives way where an abbreviation fits two
	Positional bool // it takes the next argument that has no name, in the order of the list
	Piped      bool // it takes what is piped in
	PipedFiles bool // it does so only if that is files
	Path       bool // it takes paths
	Wildcards  bool // those may be patterns
	Lines      bool // it takes all its values as one text
	Remote     bool // it names another machine, on which script blocks run
	Variable   bool // it names a variable that the cmdlet sets
}

// Run reads text as a new PowerShell would, and returns its output and the environment that it leaves. If the text is a
// script's, file is its path, and start.Args are its arguments.
func Run(machine Machine, text shell.Word, file string, start shell.Start) (shell.Word, map[string]shell.Word) {
	in := &interpreter{machine: machine, budget: start.Budget, began: start.Dir, inherited: start.Env}
	in.scope = scope{dir: start.Dir, vars: map[string]value{}}
	io := streams{shown: start.Shown}
	if start.Stdin != nil {
		io.input = new(printed(*start.Stdin))
	}
	var args []argument
	for _, word := range start.Args {
		args = append(args, argumentOf(word))
	}
	out := in.read(text, file, func(script *node) value { return in.invoke(script, args, io) })
	return out.lines().Plus(in.displayed), in.environment()
}

// argumentOf reads a word of another program's command line as an argument of a script.
func argumentOf(word shell.Word) argument {
	name, attached, joined := strings.Cut(word.Text, ":")
	if len(name) < 2 || name[0] != '-' || !isNamePart(rune(name[1])) || strings.Contains(name, " ") {
		return argument{value: unquoted(word), valued: true}
	}
	word.Text = attached
	if strings.EqualFold(attached, "$false") {
		return argument{name: name, value: boolean(false), valued: true}
	}
	return argument{name: name, value: textual(word).doubted(), valued: joined}
}
