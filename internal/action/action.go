// Package action describes a tool call, and the answer to it, in terms that belong to no host.
package action

import "encoding/json"

// Kind says how a call is to be read.
type Kind int

// The kinds of call. The zero kind is reviewed, so a tool that a host does not map is never waved through.
const (
	Tool      Kind = iota // MCP or custom: read from Server, Name and Input
	Inert                 // changes nothing and reads no file: to-do lists, plan mode, skills, questions
	Read                  // reads or searches Paths
	Edit                  // applies Changes
	Shell                 // runs Command
	Fetch                 // reads URLs
	WebSearch             // sends Pattern to a search engine
	Handoff               // gives Prompt to another agent, now or later
)

// Action is one pending tool call.
type Action struct {
	ID    string // the host's id for the call; empty if it has none
	Agent string // the subagent that makes the call; empty for the main agent
	Tool  string // the host's name for the tool
	Kind  Kind
	Dir   string // absolute; relative paths start here

	// Aliases are the ids under which the host's own prompt may come back to this call. Until the call has
	// run, a repeated request with one of them for its ID gets the latest answer given here.
	Aliases []string

	// Input is the call's arguments as a JSON object, less the fields in which the agent describes or
	// justifies the call. It is what the classifier is shown.
	Input json.RawMessage

	// Background says that the host leaves Command running.
	Background bool
	// Fed says that the host can later feed Command input that no event shows.
	Fed bool
	// Batch is shared by calls that were proposed together; empty if the host does not say.
	Batch string

	Command  string
	Language string   // of Command: empty for POSIX shell or bash, otherwise a name such as "powershell"
	Paths    []string // a search with none covers Dir
	Pattern  string   // what a search looks for in the text of files, or on the web
	Glob     string   // narrows a search to files of this name
	Listing  bool     // the read yields names only, no contents
	Changes  []Change
	URLs     []string
	Prompt   string
	Delegate string // the type or name of the agent that gets Prompt
	Server   string // the MCP server; empty for a custom tool
	Name     string // the tool's name on that server; empty means Tool
}

// Op is what a Change does to its file.
type Op int

// The operations on a file.
const (
	Overwrite Op = iota // New becomes the whole file
	Replace             // New takes the place of Old; an empty Old adds New
	Remove              // the file is deleted
)

// Change is one edit to one file. A patch has one Change for each hunk.
type Change struct {
	Op       Op
	Path     string
	Old, New string
	MoveTo   string // the file's new path, if it is renamed as well
}

// Summary is the part of the call that a person would recognise it by.
func (a Action) Summary() string {
	switch {
	case a.Command != "":
		return a.Command
	case len(a.Changes) > 0:
		return a.Changes[0].Path
	case len(a.URLs) > 0:
		return a.URLs[0]
	case a.Prompt != "":
		return a.Prompt
	case a.Pattern != "":
		return a.Pattern
	case len(a.Paths) > 0:
		return a.Paths[0]
	}
	return string(a.Input)
}

// Path is an absolute path that an action touches, before and after following symbolic links. No allow rule covers one
// with an empty Real.
type Path struct{ Given, Real string }
