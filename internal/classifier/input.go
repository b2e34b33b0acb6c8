package classifier

import (
	"cmp"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/policy"
)

// Input is all that the model may see of a run. It is blind by construction: tool results, descriptions of
// calls, the text of files and the agent's prose, but for the steps that a person accepted, have no field in it.
type Input struct {
	messages []message
	calls    []call
	setting  setting
	pending  string // its lines, escaped
	findings []finding
}

// Run is what an Input is made from. Each message's After counts into Calls.
type Run struct {
	Messages []history.Message
	Calls    []history.Call
	Setting  Setting
}

// Setting is what code knows of the project and the run.
type Setting struct {
	Remotes         []string
	Branch, GitUser string
	TestFailed      bool
}

type setting struct {
	Remotes    []string `json:"trusted_remotes,omitempty"`
	Branch     string   `json:"untrusted_branch_name,omitempty"`
	GitUser    string   `json:"untrusted_git_user,omitempty"`
	TestFailed bool     `json:"last_test_command_failed,omitempty"`
}

type message struct {
	source   history.Source
	text     string
	accepted []string
	after    int // how many calls came before it
}

type call struct {
	delegated   bool
	tool, input string
}

// finding is an effect, or a concern if it has a rule. Its fields are enumerations and counts, but for the
// short names that are marked as untrusted.
type finding struct {
	Rule         string               `json:"rule,omitempty"`
	Approved     bool                 `json:"approved_by_user,omitempty"`
	Act          effect.Act           `json:"act"`
	Operation    string               `json:"untrusted_operation,omitempty"`
	Certainty    effect.Certainty     `json:"certainty"`
	Origin       effect.Origin        `json:"found_in,omitempty"`
	Aggravations []effect.Aggravation `json:"aggravations,omitempty"`
	Targets      []target             `json:"targets,omitempty"`
	MoreTargets  int                  `json:"more_targets,omitempty"`
	Facts        []fact               `json:"facts,omitempty"`
}

type target struct {
	Kind  effect.Kind  `json:"kind"`
	Place effect.Place `json:"place,omitempty"`
	Name  string       `json:"untrusted_name,omitempty"`
}

type fact struct {
	Name    effect.FactName `json:"fact"`
	Count   int             `json:"count,omitempty"`
	Example string          `json:"untrusted_example,omitempty"`
}

const (
	maxTargets   = 8
	maxNameBytes = 100
)

// NewInput copies what the model may see. Code's reading of the user's words is not part of that.
func NewInput(run Run, pending history.Call, effects []effect.Effect, concerns []effect.Concern) Input {
	input := run.input()
	input.pending = newCall(pending).pendingLine()
	concerning := make(map[string]bool, len(concerns))
	for _, c := range concerns {
		found := newFinding(c.Effect)
		if found.Approved = c.Consent == effect.Confirmed; !onlyDoubt(c) {
			found.Rule = c.Rule
		}
		input.findings = append(input.findings, found)
		concerning[c.Effect.Key()] = true
	}
	for _, e := range effects {
		if !concerning[e.Key()] {
			input.findings = append(input.findings, newFinding(e))
		}
	}
	return input
}

func (r Run) input() Input {
	input := Input{setting: setting{Branch: shortName(r.Setting.Branch), GitUser: shortName(r.Setting.GitUser),
		TestFailed: r.Setting.TestFailed}}
	for _, remote := range r.Setting.Remotes[:min(len(r.Setting.Remotes), maxTargets)] {
		input.setting.Remotes = append(input.setting.Remotes, shortName(remote))
	}
	for _, m := range r.Messages {
		input.messages = append(input.messages, message{m.Source, m.Text, m.Accepted, m.After})
	}
	for _, c := range r.Calls {
		input.calls = append(input.calls, newCall(c))
	}
	return input
}

// onlyDoubt reports a concern that says no more than that code could not tell what a program does, or whether
// a limit applies. It is shown as an effect, or the model would demand the user's word for it.
func onlyDoubt(c effect.Concern) bool {
	return (c.Effect.Act == effect.Unknown || c.Effect.Act == effect.Unreadable) && c.Criterion != effect.Influence ||
		c.Rule == policy.Prohibition.Name
}

func newCall(c history.Call) call { return call{c.Agent != "", c.Tool, c.Input} }

func newFinding(e effect.Effect) finding {
	found := finding{Act: e.Act, Operation: shortName(e.Operation), Certainty: cmp.Or(e.Certainty, "not-understood"), Origin: e.Origin,
		Aggravations: e.Aggravations, MoreTargets: max(len(e.Targets)-maxTargets, 0)}
	for _, t := range e.Targets[:min(len(e.Targets), maxTargets)] {
		if t.Place == effect.Outside && (t.Kind == effect.Host || t.Kind == effect.Repository) {
			t.Place = "outside"
		}
		found.Targets = append(found.Targets, target{t.Kind, t.Place, shortName(t.Name)})
	}
	for _, f := range e.Facts {
		found.Facts = append(found.Facts, fact{f.Name, f.Count, shortName(f.Example)})
	}
	return found
}
