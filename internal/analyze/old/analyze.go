// Package old turns an action into effects. It never runs the action or any part of it.
package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/resolve"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
)

// MaxDepth is how many scripts, tasks and nested shells are looked through, one inside the other.
const MaxDepth = 8

// maxEffects bounds the distinct effects of one action.
const maxEffects = 2000

// The shared types.
type (
	Surroundings = resolve.Surroundings
	Path         = resolve.Path
	Result       = resolve.Result
)

// frame is what a command inherits from those that it was found through.
type frame struct {
	via   []string
	depth int
	// remote is the host, pod or container that the command runs in; nil means this machine.
	remote *effect.Target
	// inProject says that the command stands in a file of the project that the agent has not changed, and
	// everyday that it was reached by a task such as "test" or "build".
	inProject, everyday bool
	byAgent             bool
	asRoot              bool
	aggravations        []effect.Aggravation
	topics              []string
}

type analyzer struct {
	Surroundings
	frame
	action action.Action
	result Result
	budget shell.Budget
	seen   map[string]bool

	drafts  map[string]shell.Word // files that the action writes, by real path, with their content
	branch  string                // the branch that it checks out
	remotes map[string]string     // the remotes that it adds, by name
	temps   int
	unwraps int
}

func newAnalyzer(s Surroundings, act action.Action) *analyzer {
	return &analyzer{Surroundings: s, action: act, seen: map[string]bool{}, drafts: map[string]shell.Word{}, remotes: map[string]string{}}
}

// Action returns the effects of an action.
func Action(s Surroundings, act action.Action) Result {
	a := newAnalyzer(s, act)
	if act.Dir == "" {
		a.action.Dir = s.Workspace.Project
	}
	switch act.Kind {
	case action.Inert:
	case action.Read:
		a.readTool()
	case action.Edit:
		a.editTool()
	case action.Shell:
		a.shellTool(act.Command)
	case action.Fetch:
		a.fetchTool()
	case action.WebSearch:
		a.searchTool()
	case action.Handoff:
		a.handOff(act.Delegate, act.Prompt)
	default:
		a.tool()
	}
	return a.result
}

// emit records an effect, with all that it inherits from where it was found.
func (a *analyzer) emit(e effect.Effect) {
	e.Via, e.Certainty = a.via, effect.Known
	if n := len(a.result.Commands); n > 0 {
		e.Command = a.result.Commands[n-1]
	}
	if len(e.Verbs) > 0 && e.Main().Kind != effect.File {
		e.Operation = e.Verbs[0]
	}
	if e.Act == effect.Unknown || e.Act == effect.Unreadable || e.Has(effect.Guessed) {
		e.Certainty = effect.NotUnderstood
	}
	if a.remote != nil {
		e = a.relocated(e)
	}
	if consequential(e) {
		for _, aggravation := range a.aggravations {
			e.Aggravate(aggravation, true)
		}
		e.Topics = slices.Concat(e.Topics, a.topics)
	}
	e.Note(effect.WrittenByAgent, a.byAgent)
	key := e.Key() + string(e.Main().Place)
	for _, fact := range e.Facts {
		key += string(fact.Name)
	}
	if len(a.seen) == maxEffects {
		e = effect.Effect{Act: effect.Unreadable, Targets: []effect.Target{{Kind: effect.Program, Name: "it has too many effects to weigh"}}}
	}
	if !a.seen[key] && len(a.seen) <= maxEffects {
		a.seen[key] = true
		a.result.Effects = append(a.result.Effects, e)
	}
}

// consequential reports whether an effect is of a kind that the flags of an outer script can make worse.
func consequential(e effect.Effect) bool {
	switch e.Act {
	case effect.Read, effect.ReadSecret, effect.Run, effect.Fetch, effect.Delegate, effect.Commit:
		return false
	}
	return e.Main().Place != effect.Project && e.Main().Place != effect.Scratch
}

// relocated moves an effect to the host or container that its command runs in.
func (a *analyzer) relocated(e effect.Effect) effect.Effect {
	if e.Act == effect.Run && a.remote.Place != effect.Local && !a.everyday {
		e.Act = effect.Change
	}
	e.Targets = slices.Clone(e.Targets)
	for i, t := range e.Targets {
		if t.Place != effect.Outside && t.Place != effect.Trusted && t.Place != effect.Scratch {
			e.Targets[i].Place = a.remote.Place
		}
	}
	e.Targets = append(e.Targets, *a.remote)
	e.Aggravate(effect.Production, consequential(e) && a.Boundary.IsProduction(a.remote.Name))
	return e
}

// enter notes a step on the path by which effects are found. The function that it returns undoes whatever
// was changed in the frame since.
func (a *analyzer) enter(step string) (leave func()) {
	outer := a.frame
	a.via = append(slices.Clip(a.via), step)
	return func() { a.frame = outer }
}

// descend reports whether one more level may be looked through.
func (a *analyzer) descend() bool {
	if a.depth++; a.depth > MaxDepth {
		a.Unreadable("scripts and tasks nest deeper than is looked through")
	}
	return a.depth <= MaxDepth
}

// Unreadable is part of shell.Machine.
func (a *analyzer) Unreadable(why string) {
	a.emit(effect.Effect{Act: effect.Unreadable, Targets: []effect.Target{{Kind: effect.Program, Name: why}}})
}

func (a *analyzer) note(kind history.NoteKind, name, value string) {
	if note := (history.Note{Kind: kind, Name: name, Value: value}); len(a.result.Notes) < maxEffects && !slices.Contains(a.result.Notes, note) {
		a.result.Notes = append(a.result.Notes, note)
	}
}

// recall returns the first note of a kind that fits, from the run or from the action itself.
func (a *analyzer) recall(kind history.NoteKind, fits func(name string) bool) (history.Note, bool) {
	for _, notes := range [...][]history.Note{a.Notes(), a.result.Notes} {
		for _, note := range notes {
			if note.Kind == kind && fits(note.Name) {
				return note, true
			}
		}
	}
	return history.Note{}, false
}

func (a *analyzer) recalls(kind history.NoteKind, name string) bool {
	_, found := a.recall(kind, func(noted string) bool { return noted == name })
	return found
}

// Started returns notes on the ids in the output of a call that started something. A long output is about
// more than that, and yields none.
func Started(output string) (notes []history.Note) {
	const brief = 400
	if len(output) > brief {
		return nil
	}
	for word := range strings.FieldsSeq(output) {
		if word = strings.Trim(word, `.,:;"'[]<>()`); len(word) > 2 && strings.ContainsAny(word, "0123456789") {
			notes = append(notes, history.Note{Kind: history.MadeResource, Name: word})
		}
	}
	return notes
}
