// Package windows holds the front ends of PowerShell's cmdlets and of Windows' own programs. They are in the catalog's
// programs/powershell.txt and programs/windows.txt.
package windows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// FrontEnds are the package's front ends.
var FrontEnds = []op.FrontEnd{
	{Name: "item", Read: item},
	{Name: "reg", Read: reg},
	{Name: "robocopy", Read: robocopy},
	{Name: "processes", Read: processes},
	{Name: "setx", Read: setx},
	{Name: "open", Read: open},
	{Name: "powershell", Read: startPowerShell},
	{Name: "remoting", Read: remoting},
	{Name: "cmd", Read: startCmd},
	{Name: "wsl", Read: wsl},
}

// processes reads a command that finds processes by name, id or port. With then=stop, it stops them.
func processes(in op.Invocation) []op.Op {
	p := op.Pick{Ports: in.All(catalog.Listens)}
	for _, name := range in.All(catalog.Pattern) {
		name.Text = strings.TrimSuffix(strings.ToLower(name.Text), ".exe")
		p.Patterns, p.Everyone = append(p.Patterns, name), p.Everyone || name.Text == "*"
	}
	for _, id := range in.All(catalog.Target) {
		p.IDs = append(p.IDs, separately(id)...)
	}
	stops := in.Meaning.Param("then") == "stop"
	switch {
	case in.Dry():
		return op.One(op.Inert{})
	case !stops && len(p.IDs) > 0:
		return op.One(op.Print{Text: shell.Opaque(op.Join(p.IDs).Marks...)})
	case !stops:
		return op.One(op.ListProcesses{Pick: p})
	case len(p.IDs)+len(p.Patterns) == 0:
		p.Patterns, p.Everyone = []shell.Word{op.Join(in.Words[1:])}, true
	}
	return op.One(op.Signal{Pick: p})
}

// separately returns a word for each of the ways in which the processes in a word were picked.
func separately(ids shell.Word) (words []shell.Word) {
	for _, mark := range ids.Marks {
		if mark.Kind == op.MarkProcess {
			words = append(words, shell.Opaque(mark))
		}
	}
	if len(words) == 0 {
		return []shell.Word{ids}
	}
	return words
}

// setx reads the setting of a variable for every program that starts later.
func setx(in op.Invocation) []op.Op {
	name, value := in.Operand(0), in.Operand(1)
	ops := op.One(op.Act{Act: effect.Change, Operation: "set", Certainty: effect.Known, Lands: catalog.Place(effect.System),
		Things: []op.Thing{{Kind: effect.Resource, Name: name, Noun: "variable"}}})
	if catalog.SecretWords.HasAny(catalog.Pieces(name.Text)) {
		ops = append(ops, op.Secret{Value: value})
	}
	if catalog.InsecureVariables.Has(strings.ToUpper(name.Text) + "=" + value.Text) {
		ops = append(ops, op.Weakens("TLS verification"))
	}
	return ops
}

func says(in op.Invocation, key string, values ...string) bool {
	return slices.Contains(values, in.Meaning.Param(key))
}

// input returns the text that a command is given: by a flag, or else piped in.
func input(in op.Invocation) shell.Word {
	if texts := in.All(catalog.Text); len(texts) > 0 {
		return op.Join(texts)
	}
	return *cmp.Or(in.Stdin, new(shell.Word))
}

func under(folder shell.Word, name shell.Word) shell.Word {
	return folder.Plus(shell.Word{Text: "/"}).Plus(name)
}
