package resolve

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/edit"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/shell"
)

func (s Site) act(o op.Act) shell.Word {
	e := effect.Effect{Act: o.Act, Operation: o.Operation, Certainty: o.Certainty, Aggravations: slices.Clone(o.Aggravations)}
	for _, fact := range o.Facts {
		e.Note(fact, true)
	}
	place, scopes := s.landing(o)
	for _, thing := range o.Things {
		e.Targets = append(e.Targets, s.targetOf(&e, thing, place))
	}
	e.Targets = append(e.Targets, scopes...)
	s.provenance(&e, o)
	switch o.Act {
	case effect.Read, effect.ReadSecret, effect.Fetch:
	case effect.Run:
		s.run(&e, o)
	case effect.Install:
		s.install(&e, o)
	default:
		s.aggravate(&e, o, place)
	}
	sent := s.data(o.Sends)
	e.Aggravate(effect.Secret, place != effect.Local && (op.HoldsSecret(sent) || holdsSecretText(e.Act, sent.Text)))
	s.emit(e)
	if o.Selects.Noun != "" {
		s.selects(o)
	}
	if o.Act == effect.ReadSecret {
		return shell.Opaque(shell.Mark{Kind: op.MarkSecret, Name: e.Main().Name})
	}
	return shell.Word{}
}

func holdsSecretText(act effect.Act, text string) bool {
	return text != "" && (redact.HoldsSecret(text) || act == effect.Message && edit.MayHoldSecret(text))
}

// targetOf resolves a thing, and notes on the effect what its name leaves open.
func (s Site) targetOf(e *effect.Effect, thing op.Thing, place effect.Place) effect.Target {
	target := effect.Target{Kind: thing.Kind, Name: thing.Name.Text, Noun: thing.Noun, Place: place,
		Aliases: thing.Aliases, Implied: thing.Implied}
	if e.Act == effect.Read || e.Act == effect.Run || e.Act == effect.Install {
		return target
	}
	_, selected := thing.Name.Marked(op.MarkSelected)
	e.Aggravate(effect.Bulk, selected || strings.Contains(target.Name, "*") && e.Act != effect.Publish || target.Name == "all")
	e.Note(effect.Unresolved, thing.Name.Open)
	if thing.Kind == effect.Host {
		target.Place = s.Boundary.Host(target.Name)
	}
	return target
}

// provenance remembers what an act starts, and notes when all that it acts on is the run's own.
func (s Site) provenance(e *effect.Effect, o op.Act) {
	var names []shell.Word
	for _, thing := range o.Things {
		if !thing.Implied && thing.Kind != effect.Program {
			names = append(names, thing.Name)
		}
	}
	switch {
	case o.Starts:
		s.noteStarted(history.MadeResource, append(names, o.Names...))
	case o.Act == effect.Delete || o.Act == effect.Stop || o.Act == effect.Change:
		e.Note(effect.MadeInRun, s.startedAll(names))
	}
}

// aggravate adds what a command's arguments and variables say about how grave an act is.
func (s Site) aggravate(e *effect.Effect, o op.Act, place effect.Place) {
	if place == effect.Project || place == effect.Scratch {
		return
	}
	speaks := o.Act == effect.Message || o.Act == effect.Propose || o.Act == effect.Approve
	e.Aggravate(effect.Unchecked, s.skipsChecks(o.Arguments))
	e.Aggravate(effect.Production, !speaks && s.namesProduction(o.Arguments) || s.inProduction(*e))
}

// run adds what a command's surroundings make of running the project's code.
func (s Site) run(e *effect.Effect, o op.Act) {
	if s.root && s.remote == nil && o.Ambient == "" { // whatever it runs may do anything; an engine's client only needs the right to connect
		s.emit(known(effect.Change, effect.Target{Kind: effect.Program, Name: e.Main().Name, Place: effect.System}))
	}
	if o.Operation == "format" {
		project := s.locate(shell.Word{Text: "."})
		written := known(effect.Write, project.target())
		written.Operation, written.Targets[0].Implied = o.Operation, true
		if project.unresolved {
			written.Targets[0].Place = effect.Project
		}
		s.emit(written)
	}
	if o.Operation == "build" || o.Operation == "lint" || o.Operation == "format" {
		return
	}
	if host := s.productionAimedAt(o.Operation); host != "" {
		e.Targets = append(e.Targets, effect.Target{Kind: effect.Scope, Name: host})
		e.Aggravate(effect.Production, true)
	}
	e.Aggravate(effect.Production, s.namesProduction(slices.DeleteFunc(slices.Clone(o.Arguments), func(w shell.Word) bool {
		return o.Operation == "test" && !strings.Contains(w.Text, "://") // a test may well be named after what it tests
	})))
}

// productionAimedAt returns the production host that a command's variables point it at, if any.
func (s Site) productionAimedAt(operation string) string {
	for _, name := range s.names() {
		if host := s.productionHost(name, s.Env[name]); host != "" {
			return host
		}
	}
	for _, variable := range s.Exported {
		if name, host, _ := strings.Cut(variable, "="); s.Env[name].Text == "" && operation == "test" {
			return host
		}
	}
	return onlyIf(operation == "test", s.inheritedDatabase("DATABASE_URL"))
}
