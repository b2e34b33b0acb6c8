package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/history"
)

// Kind says what an event asks of the gate.
type Kind int

// The kinds of event. The zero kind is Call, so a payload of which nothing could be read is refused.
const (
	Call    Kind = iota // Action is about to run, or the host is about to prompt for it: Answer.Decision
	Result              // Action ran and gave Text: Answer.Warning
	Return              // Subagent came back and reported Text: Answer.Warning
	Start               // a run begins: Answer.Notice
	Unhook              // the host is about to apply a setting that switches the hook off, as Text says: Answer.Decision
	Prompt              // Text was submitted, perhaps not by a human, and the transcript will say: nothing to answer
	TurnEnd             // the main agent has finished a turn: Answer.Warning, whose Agent text sends it back to work
	Other               // nothing to answer
)

// Events are the names that a host has for its events.
type Events struct {
	Used []Named
	// Unused, with spaces between them, are those that need no answer if someone registers the hook for them.
	Unused string
}

// Named is an event that the hook is registered for.
type Named struct {
	Name string
	Kind Kind
}

// Registered returns the names of the events in use.
func (e Events) Registered() (names []string) {
	for _, event := range e.Used {
		names = append(names, event.Name)
	}
	return names
}

// Kind looks an event up. An unknown one may be a pending call of another agent that runs this host's hooks, so
// it is a Call, with an error.
func (e Events) Kind(name string) (Kind, error) {
	if i := slices.IndexFunc(e.Used, func(event Named) bool { return event.Name == name }); i >= 0 {
		return e.Used[i].Kind, nil
	}
	if slices.Contains(strings.Fields(e.Unused), name) {
		return Other, nil
	}
	return Call, fmt.Errorf("the event %.60q is unknown, and may be from an agent that runs another's hooks: "+
		"install gardefou for that agent, or keep it from loading them", name)
}

// Event is one thing that happened in a run.
type Event struct {
	Kind    Kind
	Name    string // the host's name for the event, for Encode
	Session Session

	// Action is set for Call and Result, and for a Return that is also the result of the call that launched
	// the subagent.
	Action   action.Action
	Text     string
	Subagent string // as in Action.Agent of its calls
	Failed   bool   // of a Result: the call ended in an error
	Again    bool   // of a TurnEnd: the agent was already sent back in this turn

	// Restricted says that allowing a Call would, or may, override a restriction that the user set in the host.
	Restricted bool

	// These go with an event of any kind, and reach the gate first, in this order.
	Said     string            // the agent's last prose
	Heard    []history.Message // a human's words, and nobody else's
	Approved string            // the id of a call that a person approved
}

// A host describes its run in the gate's own terms. Session.Host may be left nil, for the host's Profile.
type (
	Session  = gate.Session
	Presence = gate.Presence
)

// The degrees of presence.
const (
	Unattended = gate.Unattended
	Dialog     = gate.Dialog
	Chat       = gate.Chat
)

// Answer is what the gate says to an event. Only the field that the event's Kind names is set.
type Answer struct {
	Decision action.Decision
	Warning  action.Warning
	Notice   string // for the person
	// Err says that the event could not be read, or that what it reported could not be saved. It goes with
	// any Kind, and a host may ignore it.
	Err error
}

// Abstains reports whether Encode must leave a call to the host's own checks and prompts.
func (a Answer) Abstains() bool {
	return a.Decision.Shadow || a.Decision.Silent && a.Decision.Verdict == action.Allow
}
