// Package host is what the gate asks of a coding agent, in terms that belong to none of them.
//
// Each agent has a package of its own below this one. It implements Host, usually Installer, and Replayer
// or Borrower where they apply.
package host

import (
	"context"
	"iter"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/constant"
)

// Timeout is how long an installer tells its host to wait for the hook, and Deadline how long the hook
// takes at most. The margin matters because most hosts run the call when a hook times out.
const (
	Timeout  = 60 * time.Second
	Deadline = 50 * time.Second
)

// Host speaks one agent's hook protocol. Its methods run in a fresh process for every event, and Profile
// runs for the events of other hosts too, so they do as little as they can.
type Host interface {
	Profile() *action.Profile

	// Decode reads one payload. With an error it still returns what it could establish, above all the
	// event's Kind, Name and Session, so that the fault is logged and answered in the right form.
	Decode(Request) (Event, error)

	// Encode returns exactly what the host must read on standard output; nil is silence. The exit status is
	// always 0. A payload that could not be decoded gets a denial or an ask with whatever Event Decode
	// returned, which may be the zero one: that answer must stop a pending call.
	Encode(Event, Answer) []byte
}

// Env is the user's machine as a host package sees it.
type Env struct {
	Home  string
	State string // the gate's state folder, which no agent may change
	// Windows says that the hosts run their hooks in PowerShell.
	Windows bool
	// Getenv is never nil. In a hook, a repository may have set what it returns.
	Getenv func(string) string
}

// Request is one run of the hook.
type Request struct {
	Env
	// Payload is what came on standard input. If that was too large, it is only the leading members of the
	// object, and the caller reports the fault.
	Payload []byte
	Event   string // the argument after the host's name, for a host whose payloads do not name their event
	Via     string // the host whose hook got this payload, if a Borrower claimed it
	// Flags returns the arguments of the named program, if it started the hook. Nil means that they cannot be seen.
	Flags func(program string) []string
}

// Borrower is a Host that also runs the hooks in another host's settings.
type Borrower interface {
	// Claims reports whether a payload that was sent to the hook of the host named by Via is really its own.
	// It then gets the Request to decode and answer. It is asked about every event, so it must be cheap.
	Claims(Request) bool
}

// Configured is a Host whose own settings hold permission rules.
type Configured interface {
	// Settings returns a session that holds only what the host's settings say for a project.
	Settings(env Env, project string) Session
}

// Replayer is a Host whose past runs can be read back.
type Replayer interface {
	// Runs lists the transcripts of the user's past runs. A host that was never used has none.
	Runs(Env) ([]string, error)
	// Recognizes reports whether a file that starts with head is one of its transcripts.
	Recognizes(head []byte) bool
	// Replay yields the events of one run in order, holding only one line in memory. A human's words come in
	// Heard, and Session.Transcript is nil. A line that cannot be read yields ErrDamaged and the sequence
	// goes on; any other error ends it.
	Replay(ctx context.Context, env Env, transcript string) iter.Seq2[Event, error]
}

// ErrDamaged marks a line of a transcript that cannot be read.
const ErrDamaged = constant.Error("damaged line")
