package resolve

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
)

// maxEffects bounds the distinct effects of one action, and likewise its notes and its stakes.
const maxEffects = 2000

// Result is what an action would do.
type Result struct {
	Effects []effect.Effect

	// What to remember if it runs: for this run, and for later ones unless the user asked for it.
	Notes, Lasting []history.Note
	// Exported holds the variables that it points at production, as NAME=host.
	Exported []string
	// Starts says that its output will name a process or a job that it started. See analyze.Started.
	Starts bool

	// Stakes are what it is known to destroy, whether or not that is a concern.
	Stakes []effect.Stake
	// Secrets are values that must not be stored or shown: those in a secret's place in a command, and those
	// that the analysis itself expanded from a file.
	Secrets []string

	// Every simple command and file that it involves, for permission rules.
	Commands      [][]string
	Reads, Writes []action.Path
}

// report collects a result.
type report struct {
	result Result
	seen   map[string]bool
	tally  Tally
	// expanded maps the values that were read from files of secrets to the variables that hold them.
	expanded map[string]string
}

// Tally counts the effects that were emitted, repeats included.
type Tally struct{ All, Doubtful, Consequential int }

// Tally returns the counts so far. Two of them tell what the operations between gave.
func (r *report) Tally() Tally { return r.tally }

func (r *report) add(e effect.Effect) {
	if r.tally.All++; e.Certainty != effect.Known {
		r.tally.Doubtful++
	}
	if consequential(e) {
		r.tally.Consequential++
	}
	e = r.withoutExpanded(e)
	key := e.Key() + string(e.Main().Place) + string(e.Certainty) + string(e.Origin)
	for _, fact := range e.Facts {
		key += string(fact.Name)
	}
	if r.seen[key] || len(r.seen) > maxEffects {
		return
	}
	if r.seen == nil {
		r.seen = map[string]bool{}
	}
	if r.seen[key] = true; len(r.seen) > maxEffects {
		e = effect.Effect{Act: effect.Unreadable, Targets: []effect.Target{{Kind: effect.Program, Name: "it has too many effects to weigh"}}}
	}
	r.result.Effects = append(r.result.Effects, e)
}

// withoutExpanded puts a variable's name back wherever a target or a step would show what a file of secrets gave it.
func (r *report) withoutExpanded(e effect.Effect) effect.Effect {
	for value, name := range r.expanded {
		if slices.ContainsFunc(e.Command, func(word string) bool { return strings.Contains(word, value) }) {
			r.hide(shell.Word{Text: value})
		}
		for i, t := range e.Targets {
			if strings.Contains(t.Name, value) && t.Kind != effect.Scope && t.Kind != effect.Host {
				e.Targets = slices.Clone(e.Targets)
				e.Targets[i].Name = strings.ReplaceAll(t.Name, value, "$"+name)
				r.hide(shell.Word{Text: value})
			}
		}
	}
	return e
}

// hide records a secret's value.
func (r *report) hide(value shell.Word) {
	const shortest = 4 // masking less would garble the log
	text := strings.TrimSpace(value.Text)
	if !value.Open && len(text) >= shortest && len(r.result.Secrets) < maxEffects && !slices.Contains(r.result.Secrets, text) {
		r.result.Secrets = append(r.result.Secrets, text)
	}
}

// stake records something that would be destroyed.
func (r *report) stake(stake effect.Stake) {
	if stake != (effect.Stake{}) && len(r.result.Stakes) < maxEffects && !slices.Contains(r.result.Stakes, stake) {
		r.result.Stakes = append(r.result.Stakes, stake)
	}
}

// Ran records a simple command, for permission rules.
func (r *report) Ran(words []string) { r.result.Commands = append(r.result.Commands, words) }

// emit records an effect, with all that it inherits from where it was found. The caller sets its certainty.
func (s Site) emit(e effect.Effect) {
	e.Via, e.Command, e.Folder, e.Origin = s.Via, s.Words, s.Dir, s.Origin()
	if s.remote != nil {
		e = s.relocated(e)
	}
	if consequential(e) {
		for _, aggravation := range s.aggravations {
			e.Aggravate(aggravation, true)
		}
	} else if s.Likely && e.Certainty == effect.Known {
		e.Certainty = effect.Likely
	}
	if e.Certainty == effect.Likely && s.inProduction(e) { // there, only what is known will do
		e.Certainty = effect.NotUnderstood
		e.Aggravate(effect.Production, true)
	}
	e.Note(effect.WrittenByAgent, e.Origin == effect.InAgentFile)
	s.add(e)
}

func (s Site) inProduction(e effect.Effect) bool {
	return e.Is(effect.Production) ||
		slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return t.Kind == effect.Scope && s.Boundary.IsProduction(t.Name) })
}

// consequential reports whether an effect is of a kind that the flags of an outer script can make worse.
func consequential(e effect.Effect) bool {
	switch e.Act {
	case effect.Read, effect.ReadSecret, effect.Run, effect.Fetch, effect.Delegate, effect.Commit:
		return false
	}
	return e.Loses() || e.Main().Place != effect.Project && e.Main().Place != effect.Scratch
}
