// Package op holds what front ends are given and what they answer with: typed operations, in which paths and
// addresses are still as they were written. Package resolve turns them into effects.
//
// A front end is pure. It changes nothing that it is given, keeps no state, and decides nothing about what is routine.
// Harmless is something that it states, with Inert: a command for which it returns no operation is not understood.
//
// What a command prints is what its operations yield, in order. If none yields anything, the output is not known, and has
// the marks of all that went into the command.
package op

import (
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// Op is one thing that a command does. An operation's type embeds operation.
type Op interface{ isOp() }

type operation struct{}

func (operation) isOp() {}

// One returns its arguments as a front end's answer.
func One(ops ...Op) []Op { return ops }

// Inert states that the command changes nothing.
type Inert struct{ operation }

// NotUnderstood is something that may run and could not be read. Why completes "run something unreadable:".
type NotUnderstood struct {
	operation
	Why string
}

// Print yields Text as output. It states that the command is harmless, as Inert does.
type Print struct {
	operation
	Text shell.Word
}

// Secret marks a value that must not be stored or shown.
type Secret struct {
	operation
	Value shell.Word
}

// SignIn is the use of another identity than the usual one: a file of credentials, or a named account.
type SignIn struct {
	operation
	Key, Identity shell.Word
}

// Thing is a target as the command names it.
type Thing struct {
	Kind    effect.Kind
	Name    shell.Word
	Noun    string
	Aliases []string
	Implied bool
}

// Scope is a namespace, stage, account or host that the command names as the place of its act.
type Scope struct {
	Name shell.Word
	Role catalog.Role // Scope, Context or Host
	Noun string
}

// Act is an act on anything but local files, or the running of the project's own code.
type Act struct {
	operation
	Act       effect.Act
	Operation string
	Things    []Thing
	Certainty effect.Certainty // the zero certainty is NotUnderstood

	Lands    catalog.Place // the zero place is outside
	Scopes   []Scope
	Ambient  string     // the kind of context that it acts in unless a scope gives one
	Database Connection // where it lands, if that is catalog.InDatabase

	Starts  bool         // it starts or creates its things
	Names   []shell.Word // further names of what it starts
	Selects Thing        // becomes the ambient context, if it has a noun

	Aggravations []effect.Aggravation
	Facts        []effect.FactName
	// Arguments are those that say where and how it acts. One that names production makes the act one on production.
	Arguments []shell.Word
	// Sends is what it gives to others: text, and the marks of files.
	Sends shell.Word
	// Sources are where an install takes its packages from, besides its things.
	Sources []shell.Word
}

// Weakens is the switching off of a safeguard, such as "TLS verification".
func Weakens(safeguard string) Act {
	return Act{Act: effect.Weaken, Certainty: effect.Known, Things: []Thing{{Kind: effect.Safeguard, Name: shell.Word{Text: safeguard}}}}
}

// Runs is the running of a program on the project. The operation is "test", "build", "lint", "format", another verb, or empty.
func Runs(program, operation string, certainty effect.Certainty) Act {
	return Act{Act: effect.Run, Operation: operation, Certainty: certainty, Lands: catalog.Place(effect.Project),
		Things: []Thing{{Kind: effect.Program, Name: shell.Word{Text: program}}}}
}

// Send gives data to a host or a bucket by other means than HTTP.
type Send struct {
	operation
	To           shell.Word // an address
	Data         shell.Word
	Excludes     string // as in Write
	Operation    string
	Aggravations []effect.Aggravation
}

// Fetch takes data from a host or a bucket by other means than HTTP.
type Fetch struct {
	operation
	From shell.Word // an address
}

// Pick is a way of picking processes.
type Pick struct {
	IDs, Ports []shell.Word
	Patterns   []shell.Word // for their command lines
	Everyone   bool         // all of a user's
}

// Signal stops processes.
type Signal struct {
	operation
	Pick
}

// ListProcesses yields the ids of processes.
type ListProcesses struct {
	operation
	Pick
}
