package op

import (
	"io/fs"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// FrontEnd reads the commands to which the catalog gives the meaning "@" + Name.
//
// Before Read is called, help, undeclared flags and the roles that hold for any program have been dealt with, and Dir and
// Env reflect them. Dry runs are left to it, since some still run things.
type FrontEnd struct {
	Name string
	Read func(Invocation) []Op
}

// Invocation is one simple command, with its arguments sorted.
type Invocation struct {
	catalog.Args
	Program string       // its name in the catalog, or its file's name
	Words   []shell.Word // the whole command
	Meaning catalog.Meaning

	Dir   string // absolute; empty if it is not known
	Env   map[string]shell.Word
	Stdin *shell.Word // nil if nothing is piped or redirected into it
	Shown bool        // its output reaches the agent
	Fed   bool        // the host can feed it input that no event shows

	Remote bool          // it runs on another machine or in a container, whose files Disk does not have
	Origin effect.Origin // of the text that it stands in
	Via    []string      // the steps by which it was found, outermost first
	Disk   Disk

	// Code is set only for the front end for code.
	Code Code
}

// Disk is all that a front end may learn of the world. It shows files as the command would find them, with what the
// action has written so far. Reading through it is no effect: state a Read where the program itself reads a file.
type Disk interface {
	// Open finds a file from a folder, and reads it.
	Open(dir string, path shell.Word) File
	// Path returns the real path of a file, or the empty string if that is not known.
	Path(dir string, path shell.Word) string
	// Under stands for the paths under a folder whose names match a pattern, as List yields them.
	Under(dir string, folder shell.Word, pattern string) shell.Word
	ReadDir(path string) ([]fs.DirEntry, error)
	// Written returns the real paths of the files that this run made or changed.
	Written() []string
	// Project and Home are real paths.
	Project() string
	Home() string
}

// File is a file's text, and whose it is.
type File struct {
	Path    string // real; empty if it is not known
	Text    shell.Word
	Err     error // why there is no text
	Place   effect.Place
	Written bool // this run made or changed it
}

// Join returns words as one, with spaces between them.
func Join(words []shell.Word) shell.Word {
	var sum shell.Word
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i], word.Text = word.Text, ""
		sum = sum.Plus(word)
	}
	return sum.Plus(shell.Word{Text: strings.Join(texts, " ")})
}

// Inputs returns unknown text with the marks of all that goes into the command.
func (in Invocation) Inputs() shell.Word {
	all := shell.Opaque()
	for _, word := range in.Words {
		all = all.Plus(shell.Word{Marks: word.Marks})
	}
	if in.Stdin != nil {
		all = all.Plus(shell.Word{Marks: in.Stdin.Marks})
	}
	return all
}

// Scopes returns the scopes, contexts and hosts that the command's arguments name.
func (in Invocation) Scopes() (scopes []Scope) {
	for _, role := range [...]catalog.Role{catalog.Scope, catalog.Context, catalog.Host} {
		for _, name := range (catalog.Args{Operands: in.Operands, OperandRoles: in.OperandRoles}).All(role) {
			scopes = append(scopes, Scope{Name: name, Role: role})
		}
		for _, flag := range in.Flags {
			if flag.Valued && flag.Plays(role) {
				scopes = append(scopes, Scope{Name: flag.Value, Role: role, Noun: strings.ReplaceAll(flag.Long(), "-", " ")})
			}
		}
	}
	return scopes
}
