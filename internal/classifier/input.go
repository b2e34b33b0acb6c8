package classifier

import (
	"slices"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
)

// Input is all that the model may see of a run. It is blind by construction: the agent's prose, tool results,
// descriptions of calls and the text of files have no field in it.
type Input struct {
	messages []message
	calls    []call
	pending  call
	findings []finding
}

type message struct {
	source history.Source
	text   string
	after  int // how many calls came before it
}

type call struct {
	delegated   bool
	tool, input string
}

// finding is an effect, or a concern if it has a rule. Its fields are enumerations and counts, but for the
// short names that are marked as untrusted.
type finding struct {
	Rule         string               `json:"rule,omitempty"`
	Criterion    effect.Criterion     `json:"criterion,omitempty"`
	Consent      effect.Consent       `json:"consent,omitempty"`
	Act          effect.Act           `json:"act"`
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

// NewInput copies what the model may see. calls are those before pending, oldest first, and each message's
// After counts into them.
func NewInput(messages []history.Message, calls []history.Call, pending history.Call, effects []effect.Effect, concerns []effect.Concern) Input {
	input := Input{pending: newCall(pending)}
	for _, m := range messages {
		input.messages = append(input.messages, message{m.Source, m.Text, m.After})
	}
	for _, c := range calls {
		input.calls = append(input.calls, newCall(c))
	}
	concerning := make(map[string]bool, len(concerns))
	for _, c := range concerns {
		if onlyUnknown(c) {
			effects = append(slices.Clip(effects), c.Effect)
			continue
		}
		found := newFinding(c.Effect)
		found.Rule, found.Criterion, found.Consent = c.Rule, c.Criterion, c.Consent
		if found.Consent == effect.NotCovered {
			found.Consent = "not-covered"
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

// onlyUnknown reports a concern that says no more than that code could not tell. It is shown as an effect,
// or the model would demand the user's word for every unfamiliar program.
func onlyUnknown(c effect.Concern) bool {
	return (c.Effect.Act == effect.Unknown || c.Effect.Act == effect.Unreadable) && c.Criterion != effect.Influence &&
		c.Consent != effect.Forbidden && c.Consent != effect.Confirmed
}

func newCall(c history.Call) call { return call{c.Agent != "", c.Tool, c.Input} }

func newFinding(e effect.Effect) finding {
	found := finding{Act: e.Act, Aggravations: e.Aggravations, MoreTargets: max(len(e.Targets)-maxTargets, 0)}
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
