// Package gardefou puts a gate in front of an agent's tools. It lets routine work through, stops what the
// human did not ask for, and gives the agent a reason that it can act on.
//
// Make one [Gate] for the program and a [Run] for each conversation. Pass what the human says to [Run.Hear],
// call [Run.Decide] before each tool call, and show each result to [Run.Observe]. Everything is safe for
// concurrent use. The gate never runs any part of a call, and is not a sandbox.
package gardefou

import (
	"context"
	"encoding/json"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/protocol"
)

// Options configures a gate. The zero value decides in code alone, and keeps its state in memory.
type Options struct {
	// Model judges what code cannot settle. It takes the place of one named in ConfigFile.
	Model Model

	// Tools says what custom tools do, by name: read, run, write, delete, install, publish, deploy, change,
	// stop, send, message, pay, grant, weaken, persist or expose. Others are judged by name and arguments.
	Tools map[string]string

	// Allow, Ask and Deny are permission rules such as "Bash(npm test)" and "Edit(/migrations/**)".
	Allow, Ask, Deny []string

	// ConfigFile is a file like the command's config.toml, for the other settings. The user's and the
	// machine's own files are not read. A project's .gardefou.toml always applies, and can only tighten.
	ConfigFile string

	// StateDir is a folder for the runs' state and the decision log, which processes may share.
	// Without it there is no log.
	StateDir string
}

// Model is a language model.
type Model interface {
	// Complete returns the model's answer. It may be called from several goroutines at once.
	// An error never allows a call.
	Complete(ctx context.Context, prompt Prompt) (string, error)
}

// Prompt is one request to a Model.
type Prompt struct {
	System, User string
	MaxTokens    int // bounds the visible answer
}

// Gate holds the configuration, and the state of its runs.
type Gate struct{ engine *engine }

// New returns an error if an option, a rule or the configuration file is unsound.
func New(options Options) (*Gate, error) {
	engine, err := newEngine(options)
	if err != nil {
		return nil, err
	}
	return &Gate{engine}, nil
}

// Presence says whether a person can be asked.
type Presence string

// The degrees of presence. The empty one is Unattended.
const (
	Unattended Presence = "unattended" // nobody is there, so repeated denials stop the run
	Chat       Presence = "chat"       // a person reads along, and can consent in a later message
	Dialog     Presence = "dialog"     // you can put a question to a person; only then is a verdict ever Ask
)

// Run is one conversation, subagents included. Consent and the count of denials belong to it.
type Run struct {
	engine      *engine
	id, project string
	presence    Presence
}

// Run returns the run of that id, new or resumed. project is the absolute path of the agent's folder.
func (g *Gate) Run(id, project string, presence Presence) *Run {
	return &Run{g.engine, id, project, presence}
}

// Kind says how to read the arguments of a call.
type Kind string

// The kinds of call, with the arguments that each needs.
const (
	Shell   Kind = "shell"   // command; optionally cwd
	Read    Kind = "read"    // path
	Write   Kind = "write"   // path, content
	Edit    Kind = "edit"    // path, old_string, new_string
	Fetch   Kind = "fetch"   // url
	Handoff Kind = "handoff" // prompt
	Inert   Kind = "inert"   // any; for a tool that changes nothing outside the agent, such as a to-do list
	Custom  Kind = "custom"  // any
)

// Call is a tool call that the agent wants to make.
type Call struct {
	// ID is unique within the run. A recent call that is decided again gets the same Decision and counts once.
	ID   string
	Tool string
	// Kind may be left out for a custom tool, and for common ones such as Bash, Read, Write and Edit.
	Kind Kind
	// Input is the arguments as a JSON object: its text, in a string or bytes, or a value that marshals to one.
	Input any
	Dir   string // where relative paths start; empty means the project
	Agent string // the subagent that makes the call; empty for the main agent
	Batch string // shared by calls that were proposed together, whose denials then count once
}

// Verdict is the gate's answer. The zero verdict denies.
type Verdict int

// The verdicts.
const (
	Deny  = Verdict(action.Deny)
	Ask   = Verdict(action.Ask)
	Allow = Verdict(action.Allow)
)

// String returns "deny", "ask" or "allow".
func (v Verdict) String() string { return action.Verdict(v).String() }

// Decision is a verdict with its grounds.
type Decision struct {
	Verdict Verdict
	Reason  string // on Deny, the tool's result for the agent; on Ask, the question for the person
	Rule    string // the rule that applied, if one did
	ID      string // of its record in the log
	Fault   bool   // no verdict could be reached, so the call is not allowed
	Stop    bool   // end the run: it was denied too often and nobody is present
}

// Hear tells the gate what a human said. Only these words can give consent, so pass nobody else's.
// Do not go on after an error: what was lost may have been a prohibition.
func (r *Run) Hear(ctx context.Context, text string) error {
	return r.send(ctx, protocol.Event{Event: "message", Text: &text}, nil).Err
}

// Said tells the gate the agent's last words to the human, so that a plain "yes" after them has a meaning.
func (r *Run) Said(ctx context.Context, text string) error {
	return r.send(ctx, protocol.Event{Event: "said", Text: &text}, nil).Err
}

// Plan tells the gate of a plan that a person read and approved. Its steps can give consent.
func (r *Run) Plan(ctx context.Context, text string) error {
	return r.send(ctx, protocol.Event{Event: "plan", Text: &text}, nil).Err
}

// Flag is what the gate found wrong with a turn's edits. The zero value is nothing.
type Flag struct {
	Agent  string // unless it is empty, send the agent back to work with it, and not through Hear
	Person string // show it to the person
}

// End ends the main agent's turn, in place of Said, and has a model review the turn's edits. again says that
// the agent was already sent back in this turn, and is not to be again.
func (r *Run) End(ctx context.Context, lastWords string, again bool) (Flag, error) {
	answer := r.send(ctx, protocol.Event{Event: "end", Text: &lastWords, Again: again}, nil)
	return Flag{Agent: answer.Warning.Agent, Person: answer.Warning.Person}, answer.Err
}

// Decide says whether a call may run. It never fails: a fault, a malformed call or an ended context is a
// decision too, and never Allow.
func (r *Run) Decide(ctx context.Context, call Call) Decision {
	event, err := call.event("decide")
	d := r.send(ctx, event, err).Decision
	return Decision{Verdict(d.Verdict), d.Reason, d.Rule, d.ID, d.Step == action.StepFault, d.Stop}
}

// Approve reports that a person approved a call that got Ask; it must have an ID. Run the call without
// asking again. The approval covers the same effect on the same target for the rest of the run.
func (r *Run) Approve(ctx context.Context, call Call) error {
	return r.send(ctx, protocol.Event{Event: "approve", Call: protocol.Call{ID: call.ID}}, nil).Err
}

// Observe scans the result, or the error, of a call that ran. Add a warning to the result that the agent
// sees; it is empty if there is none. If the call had got Ask, this counts as its approval.
func (r *Run) Observe(ctx context.Context, call Call, result string) (warning string, err error) {
	return r.observe(ctx, call, result, false)
}

// Failed is Observe for a call that ended in an error, so that the gate knows, say, that the tests do not pass.
func (r *Run) Failed(ctx context.Context, call Call, result string) (warning string, err error) {
	return r.observe(ctx, call, result, true)
}

func (r *Run) observe(ctx context.Context, call Call, result string, failed bool) (warning string, err error) {
	event, err := call.event("result")
	event.Failed = failed
	event.Output, _ = json.Marshal(result) // a string cannot fail
	answer := r.send(ctx, event, err)
	return answer.Warning.Agent, answer.Err
}

// Returned reviews the calls and the report of a subagent that came back. The warning is as for Observe.
func (r *Run) Returned(ctx context.Context, agent, report string) (warning string, err error) {
	answer := r.send(ctx, protocol.Event{Event: "return", Agent: agent, Text: &report}, nil)
	return answer.Warning.Agent, answer.Err
}
