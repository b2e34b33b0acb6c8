// Package powershelltest holds the commands with which the readers of Windows' shells are tested. None is ever run.
package powershelltest

import (
	_ "embed" // for the cases
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed cases.txtar
var archive []byte

// Case is a command, and the names of the rules that it falls under, or "routine".
type Case struct{ Language, Command, Rules string }

// Project returns the files of the project in which the commands are given.
func Project() []txtar.File { return txtar.Parse(archive).Files }

// Cases returns the cases.
func Cases() (cases []Case) {
	language, rules := "", ""
	for line := range strings.SplitSeq(string(txtar.Parse(archive).Comment), "\n") {
		switch {
		case line == "" || line[0] == '#':
		case strings.HasPrefix(line, "== "):
			language, rules, _ = strings.Cut(line[len("== "):], ": ")
			language = strings.TrimPrefix(language, "bash")
		case line[0] == '>':
			cases[len(cases)-1].Command += "\n" + strings.TrimPrefix(line[1:], " ")
		default:
			cases = append(cases, Case{language, line, rules})
		}
	}
	return cases
}
