// Package code finds what a program plainly does, without running it.
//
// One reader serves every language. It goes through the text as if each statement ran in the order written, follows
// the strings that it can, and looks each call up in the language's model, under models/. A call that has no model
// is reported as such.
package code

// Kind is the kind of thing that a call does.
type Kind string

// The kinds of deed.
const (
	Evaluate   Kind = "evaluate"   // runs computed code, Args[0]
	Shell      Kind = "shell"      // hands Args[0] to a shell
	Exec       Kind = "exec"       // runs the program Args[0] with the other Args
	Read       Kind = "read"       // reads the file Args[0]
	Write      Kind = "write"      // replaces the file Args[0], with Args[1] if that is there
	Append     Kind = "append"     // adds to the file Args[0], or changes part of it
	Delete     Kind = "delete"     // deletes the file or folder Args[0]
	Move       Kind = "move"       // moves Args[0] to Args[1]
	Request    Kind = "request"    // sends an HTTP request by the method Name to Args[0], with the body Args[1]
	Query      Kind = "query"      // gives the statement Args[0] to the database at Args[1]
	Service    Kind = "service"    // calls the method Name of a service's client, such as delete_bucket
	Load       Kind = "load"       // adds the variables of the env file Args[0] to its own
	Set        Kind = "set"        // sets its variable Name to Args[0]
	Print      Kind = "print"      // prints Args[0], which holds variables or the whole environment
	Import     Kind = "import"     // loads the module Name
	Unmodelled Kind = "unmodelled" // makes the call Name, of which nothing is known, with the strings Args
	Consults   Kind = "consults"   // the same, but the call is named as one that only reads
	Changes    Kind = "changes"    // the same, but the call is named as one that changes something
	Launches   Kind = "launches"   // the same, but the call is named as one that runs a command, or its name is computed
	Destroys   Kind = "destroys"   // the same, but the call is named as one that destroys or releases
)

// Value is a string in the program.
type Value struct {
	Text string // a part that is not known is "$NAME" or shell.Hole
	Open bool   // some part is not known
	// Under is a pattern for the paths that it ranges over, when it comes from a glob or a listing.
	Under string

	// What went into it.
	Files       []string
	Variables   []string
	Environment bool
	Downloaded  string // an address
}

// Deed is one call that reaches, or may reach, outside the program.
type Deed struct {
	Kind Kind
	Name string
	Args []Value
	// Given holds the arguments of a call that is not modelled, as Python would spell them.
	Given string
	Host  string // the other host that a call which is not modelled acts on
	Dir   Value  // where a command runs; empty for the folder that the program started in
}

// Program is code to read.
type Program struct {
	Language string // the name of a model; any other gets a rough reading
	Text     string
	Home     string   // what "~" and the home folder resolve to
	File     string   // its own path; empty if it is inline
	Args     []string // its arguments
}

// Report is what was found in a program.
type Report struct {
	Deeds []Deed
	// Fault says why some of the text could not be read, if that is so.
	Fault string
	// Partial says that it makes calls that are not modelled.
	Partial bool
	Serves  bool // it answers requests, so that much of its code runs only on demand
	Fakes   bool // it puts mocks in the place of what it calls
	Scratch bool // it makes a temporary file or folder, which Deeds call Temporary
}

// Temporary stands for the path of any temporary file or folder.
const Temporary = "/tmp/tmp.code"

// maxPasses bounds how many calls deep an argument is followed into the program's own functions.
const maxPasses = 4

// Scan reads a program. Each pass gives its functions the arguments that the pass before found for them.
func Scan(p Program) Report {
	lang := languageNamed(p.Language)
	tokens, fault := lang.tokenize(p.Text)
	r := newReader(p, lang)
	for pass := 1; ; pass++ {
		r.Fault = fault
		r.read(tokens)
		if pass == maxPasses || !r.learned() {
			return r.Report
		}
		r = r.again()
	}
}
