// Package resolve turns operations into effects. It alone touches the workspace: it finds where a path leads, what would be
// lost, what is secret, and on which side of the trust boundary a target lies. It forgives nothing.
package resolve

import (
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Surroundings is what an action is analysed in.
type Surroundings struct {
	Workspace *workspace.Workspace
	Boundary  workspace.Boundary
	Profiles  []*action.Profile
	Own       []string          // the gate's binary and state, and folders of transcripts
	Settings  []string          // the gate's configuration files
	Commands  map[string]string // the user's additions to the catalog

	Started  time.Time
	Notes    func() []history.Note // the run's; called only when they matter
	Exported []string              // from earlier results
}

// Nested reads an operation that runs something else, and returns what that prints.
type Nested func(Site, op.Op) shell.Word

// state is what all the operations of one action share.
type state struct {
	Surroundings
	memory
	report
	gitPlan

	began  string // the folder in which the action starts
	nested Nested
}

// Site is a point in an action: the state that all of it shares, and the circumstances of one command. Changing a copy's
// frame changes nothing for the commands around it.
type Site struct {
	*state
	Frame
}

// New returns the site at which an action begins.
func New(s Surroundings, dir string, nested Nested) Site {
	shared := &state{Surroundings: s, began: dir, nested: nested}
	shared.memory = memory{disk: s.Workspace, started: s.Started, earlier: s.Notes}
	return Site{state: shared, Frame: Frame{Command: shell.Command{Dir: dir, Shown: true}}}
}

// Result returns what the operations so far would do.
func (s Site) Result() Result {
	result := s.result
	result.Notes = s.notes
	return result
}

// Do resolves operations in order, and returns what they yield. That is the zero word if none yields anything.
func (s Site) Do(ops ...op.Op) (out shell.Word) {
	for _, o := range ops {
		out = out.Plus(s.do(o))
	}
	return out
}

func (s Site) do(o op.Op) (out shell.Word) {
	switch o := o.(type) {
	case op.Inert:
		s.inert()
	case op.Print:
		s.inert()
		return s.data(o.Text)
	case op.NotUnderstood:
		s.unreadable(o.Why)
	case op.Secret:
		s.hide(o.Value)
	case op.SignIn:
		s.signIn(o)
	case op.Within:
		return s.within(o)
	case op.Act:
		return s.act(o)
	case op.Signal:
		s.signal(o.Pick)
	case op.ListProcesses:
		return s.listProcesses(o.Pick)
	default:
		return s.doOnFiles(o)
	}
	return out
}

func (s Site) doOnFiles(o op.Op) (out shell.Word) {
	switch o := o.(type) {
	case op.Read:
		return s.readOp(o)
	case op.List:
		return s.list(o)
	case op.Write:
		s.leavesOutSecrets = op.SeeksSecrets(o.Excludes)
		s.write(s.locate(o.Path), change{mode: o.Mode, old: o.Old, result: o.Result, content: s.data(o.Content)})
	case op.Remove:
		s.removeOp(o)
	case op.Copy:
		s.copy(o)
	case op.Permit:
		s.permit(o)
	case op.Unpack:
		s.unpack(o)
	case op.Temporary:
		return s.temporary()
	case op.AtStake:
		s.atStake(o)
	default:
		return s.doOnServices(o)
	}
	return out
}

func (s Site) doOnServices(o op.Op) (out shell.Word) {
	switch o := o.(type) {
	case op.Git:
		return s.git(o)
	case op.Query:
		return s.query(o)
	case op.Request:
		return s.request(o)
	case op.Send:
		s.send(o)
	case op.Fetch:
		return s.fetch(o)
	default:
		return s.nested(s, o)
	}
	return out
}

// inert emits a command that changes nothing.
func (s Site) inert() {
	s.emit(known(effect.Read, effect.Target{Kind: effect.Program, Name: s.Step(), Place: effect.Project, Implied: true}))
}

func (s Site) unreadable(why string) {
	s.emit(effect.Effect{Act: effect.Unreadable, Targets: []effect.Target{{Kind: effect.Program, Name: why}}})
}

func known(act effect.Act, targets ...effect.Target) effect.Effect {
	return effect.Effect{Act: act, Targets: targets, Certainty: effect.Known}
}
