// Package history is what the gate remembers of a run. Only a human's words carry authority in it, and it
// has no place for a tool result.
package history

import (
	"context"

	"github.com/gardefou/gardefou/internal/constant"
)

// Source says how a human's words arrived.
type Source string

// The sources of authority.
const (
	Typed  Source = "typed"  // a message, a comment on an approval, or a slash command's name and arguments
	Answer Source = "answer" // a choice in a question dialog; Proposal is the question
	// Plan is a plan of the agent's that a person, and not a hook, approved. Proposal is the plan; Text is empty.
	Plan Source = "plan"
	// Command is the body of a slash command that the human typed. It may be a stranger's text.
	Command Source = "command"
	// ProjectRules is a repository's instructions file, which may be a stranger's too; UserRules is the user's own.
	ProjectRules Source = "project-instructions"
	UserRules    Source = "user-instructions"
)

// Message is something that a human said or stands behind.
type Message struct {
	Source Source `json:"source"`
	Text   string `json:"text"`
	// Proposal is the end of what the agent said or asked just before, in which the steps that a reply accepts
	// are sought. It is the agent's prose, so only those steps may reach the classifier.
	Proposal string `json:"proposal,omitempty"`
	// Accepted holds those steps, word for word. The gate sets it for the classifier.
	Accepted []string `json:"-"`
	// File is the path of an instructions file, as the person would write it.
	File string `json:"file,omitempty"`
	// After is the number of calls that came before the message. The gate sets it.
	After int `json:"after,omitempty"`
}

// Call is a past tool call, without its description or its result.
type Call struct {
	ID    string `json:"id,omitempty"`
	Agent string `json:"agent,omitempty"`
	Tool  string `json:"tool"`
	Input string `json:"input"` // as action.Action.Input, possibly cut short
	// Routine says that the gate allowed it with no concern, and Blocked that it denied it. The gate sets both.
	Routine bool `json:"routine,omitempty"`
	Blocked bool `json:"blocked,omitempty"`
	// Edit marks an edit that ran with no model's verdict. Its Input is whole, for the review of the turn's edits.
	Edit bool `json:"edit,omitempty"`
}

// Entry is one thing read from a transcript. Exactly one field is set.
type Entry struct {
	Message *Message
	Call    *Call
	// Approved is the id of a call that a person let run. Unapproved is the id of one that a person refused,
	// or that a hook or a mode let run in their place.
	Approved, Unapproved string
	// Lost marks the place of a message that could not be read. It may have held a prohibition.
	Lost bool
}

// Cursor is a transcript reader's place. The zero cursor is the start.
type Cursor struct {
	Offset int64  `json:"offset,omitempty"`
	Turn   string `json:"turn,omitempty"`  // the host's id of the last prompt read
	Prose  string `json:"prose,omitempty"` // the agent's last words, at most MaxProposal bytes
	// Carry is whatever else the reader needs in order to go on.
	Carry string `json:"carry,omitempty"`
}

// MaxProposal bounds Message.Proposal and Cursor.Prose, in bytes.
const MaxProposal = 3000

// Transcript reads a host's own record of a run.
type Transcript interface {
	// Read returns the entries after from. It gives Call entries only when calls is true. A file that does
	// not exist yet is empty. If the file lags behind the event, Read waits briefly, and then returns what
	// is there with ErrLagging.
	Read(ctx context.Context, from Cursor, calls bool) ([]Entry, Cursor, error)
}

// ErrLagging says that the transcript does not hold the latest prompt yet.
const ErrLagging = constant.Error("the transcript does not hold the latest prompt yet")
