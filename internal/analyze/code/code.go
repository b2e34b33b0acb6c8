// Package code finds what a Python, JavaScript, Ruby, PHP or Go program plainly does, without running it.
package code

// Kind is the kind of thing that a call does.
type Kind int

// The kinds of deed.
const (
	Opaque  Kind = iota // evaluates computed code
	Shell               // hands Args[0] to a shell
	Exec                // runs the program Args[0] with the other Args
	Read                // reads the file Args[0]
	Write               // replaces the file Args[0] with Args[1]
	Append              // adds Args[1] to the file Args[0]
	Delete              // deletes the file or folder Args[0]
	Move                // moves Args[0] to Args[1]
	Request             // sends an HTTP request by the method Name to Args[0]; Args[1], if any, is the body
	Query               // gives a database the statement Args[0]; Args[1], if any, is its address
	Service             // calls the method Name of a service's client, such as delete_bucket; Args are its literal arguments
	Load                // adds the variables of the env file Args[0] to its own
	Set                 // sets its variable Name to Args[0]
	Serve               // answers requests, so that much of its code runs only on demand
)

// Value is a string in the program. A part that is not known is "$…".
type Value struct {
	Text string
	Open bool // some part is not known
	// Under is a pattern for the paths that it ranges over, when it comes from a glob or a listing.
	Under string
	// Files are the files whose content went into it, and Environment says that the environment did.
	Files       []string
	Environment bool
	Downloaded  string // the address from which its content was fetched, if it was
}

// Deed is one call that reaches outside the program.
type Deed struct {
	Kind Kind
	Name string
	Args []Value
}

// Program is code to read.
type Program struct {
	Language string // python, javascript, ruby, php, go, or another name, which gets a rough reading
	Text     string
	Home     string   // what "~" and the home folder resolve to
	File     string   // its own path, for __file__ and __dirname; empty if it is inline
	Args     []string // its arguments
	// Import returns the text of a module of the project, by the name that the program imports it under.
	Import func(name string) (text string, ok bool)
}

// Deeds returns what a program does, in the order of its text. A temporary file or folder is /tmp/tmp.code.
func Deeds(p Program) []Deed {
	r := &reader{Program: p, shared: &shared{names: map[string]value{}}}
	r.read(tokenize(p.Text, p.Language))
	return r.deeds
}
