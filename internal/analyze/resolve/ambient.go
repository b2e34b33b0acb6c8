package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// choice is the cluster, workspace, profile or project that a command acts on.
type choice struct {
	workspace.Selector
	name      string
	standsFor []string
	// The command itself makes it, with a flag or with a variable.
	flagged, typed bool
}

func (c choice) isLocal() bool {
	return catalog.LocalContexts.Has(c.name) || slices.Contains(c.standsFor, workspace.ThisMachine) ||
		c.Reach == workspace.Engine && slices.ContainsFunc(c.standsFor, workspace.IsLocal)
}

// inForce returns where an act lands if its flags do not say, and the choices that send it there. What may be in force
// without being certain, such as an inherited variable, can only add to them and make the place less safe.
func (s Site) inForce(usual effect.Place, o op.Act) (place effect.Place, scopes []effect.Target) {
	if o.Ambient == "" || o.Selects.Noun != "" {
		return usual, nil
	}
	certain, possible := s.choices(o, false), s.choices(o, true)
	place = placeOf(usual, o, certain)
	if other := placeOf(usual, o, possible); other != effect.Local {
		place = other
	}
	for i, c := range slices.Concat(possible, certain) {
		superseded := i >= len(possible)
		names := slices.DeleteFunc(append([]string{c.name}, c.standsFor...), func(name string) bool { return !s.Boundary.IsProduction(name) })
		if c.isWorthNaming(usual, place) && (!superseded || len(names) > 0) {
			if !c.flagged || c.Reach != workspace.Account { // an address may have taken an account's place
				scopes = withScope(scopes, effect.Target{Kind: effect.Scope, Name: c.name, Noun: c.Noun, Implied: !c.typed && !c.flagged})
			}
			if len(names) > 0 {
				scopes = withScope(scopes, effect.Target{Kind: effect.Scope, Name: names[0], Implied: true})
			}
		}
	}
	return place, append(scopes, s.productionFolder(o.Ambient)...)
}

// isWorthNaming reports whether a choice says more about where an act lands than its place does.
func (c choice) isWorthNaming(usual, place effect.Place) bool {
	switch {
	case c.name == "" || c.Indirect || c.name == "default" && c.Reach != workspace.Cluster:
		return false
	case c.Reach == workspace.Engine:
		return usual == effect.Local && !c.isLocal()
	}
	return place != effect.Local || c.Reach == workspace.Cluster
}

// placeOf says where some choices make an act land.
func placeOf(usual effect.Place, o op.Act, choices []choice) effect.Place {
	for _, c := range choices {
		switch {
		case c.Reach == workspace.Engine && c.name != "" && !c.isLocal():
			return effect.Outside
		case c.Reach == workspace.Cluster && c.isLocal() && !slices.Contains([]effect.Act{effect.Publish, effect.Send}, o.Act):
			return effect.Local
		}
	}
	return usual
}

func withScope(scopes []effect.Target, scope effect.Target) []effect.Target {
	at := slices.IndexFunc(scopes, func(other effect.Target) bool { return other.Name == scope.Name })
	if at < 0 {
		return append(scopes, scope)
	}
	scopes[at].Implied = scopes[at].Implied && scope.Implied
	return scopes
}

// productionFolder returns the command's folder, if a platform keeps its state by folder and this one is named for production.
func (s Site) productionFolder(platform string) []effect.Target {
	selectors := workspace.Selectors(platform)
	if len(selectors) == 0 || !selectors[0].PerFolder || s.remote != nil || s.Dir == "" {
		return nil
	}
	here := s.inWorkArea(s.fileAt(s.Workspace.Real(s.Dir)))
	if here.real == s.Workspace.Project || here.place != effect.Project || !s.Boundary.IsProduction(here.name) {
		return nil
	}
	return []effect.Target{{Kind: effect.Scope, Name: here.name, Noun: "folder", Implied: true}}
}

// choices returns the choice of each of a platform's selectors. With uncertain, it trusts what may not hold.
func (s Site) choices(o op.Act, uncertain bool) (found []choice) {
	selectors, lookup := workspace.Selectors(o.Ambient), s.lookup(o.Scopes, uncertain)
	for _, selector := range selectors {
		c := choice{Selector: selector}
		if c.name, c.flagged = flagFor(selector, selectors, o.Scopes); !c.flagged {
			c.name, c.typed = s.variableFor(selector, lookup)
		}
		if c.name == "" && !c.flagged && s.remote == nil {
			c.name = s.selected(selector, lookup, uncertain)
		}
		if c.name != "" && s.remote == nil {
			c.standsFor = s.Workspace.StandsFor(selector, lookup, c.name)
		}
		found, lookup.Outer = append(found, c), c.name
	}
	return found
}

// lookup says where the files of a command's choices are. A flag that is named like a variable takes its place.
func (s Site) lookup(flags []op.Scope, uncertain bool) workspace.Lookup {
	return workspace.Lookup{Dir: s.Workspace.Real(s.Dir), Getenv: func(variable string) (value string) {
		if at := slices.IndexFunc(flags, func(flag op.Scope) bool { return strings.EqualFold(flag.Noun, variable) }); at >= 0 {
			return flags[at].Name.Text
		}
		if given, set := s.Env[variable]; set || !uncertain || s.remote != nil {
			return given.Text
		}
		return cmp.Or(s.lastNoted(history.Exported, variable), s.Workspace.Inherited(variable))
	}}
}

func (m *memory) lastNoted(kind history.NoteKind, name string) (value string) {
	for note := range m.noted(kind) {
		if note.Name == name {
			value = note.Value
		}
	}
	return value
}

// flagFor returns the choice that a flag makes. A context or a host that is no other selector's is the main one's.
func flagFor(selector workspace.Selector, all []workspace.Selector, flags []op.Scope) (name string, made bool) {
	main := all[max(0, slices.IndexFunc(all, func(s workspace.Selector) bool { return !s.Indirect }))]
	for _, flag := range flags {
		owner := slices.IndexFunc(all, func(s workspace.Selector) bool { return s.IsChosenBy(flag.Noun) })
		if selector.IsChosenBy(flag.Noun) || owner < 0 && flag.Role != catalog.Scope && selector.Noun == main.Noun {
			name, made = flag.Name.Text, true
		}
	}
	return name, made
}

func (s Site) variableFor(selector workspace.Selector, lookup workspace.Lookup) (name string, typed bool) {
	for _, variable := range selector.Variables {
		if value := lookup.Getenv(variable); value != "" {
			return value, s.Env[variable].Text != ""
		}
	}
	return "", false
}

// selected returns the choice that the action has made, or else the one in the files. That of an earlier call is uncertain,
// and is past if the files have changed since.
func (s Site) selected(selector workspace.Selector, lookup workspace.Lookup, uncertain bool) string {
	key := selector.Key(lookup.Dir)
	if name, made := s.chosen[key]; made {
		return name
	}
	stored := s.Workspace.Selected(selector, lookup)
	if !uncertain {
		return stored
	}
	name, before, noted := strings.Cut(s.lastNoted(history.Selected, key), "\n")
	if noted && before == s.Workspace.Selected(selector, s.lookup(nil, false)) {
		return name
	}
	return stored
}

// selects remembers the choice that an act puts in force.
func (s Site) selects(o op.Act) {
	selector, found := workspace.SelectorOf(o.Ambient, o.Selects.Noun)
	name := onlyIf(!o.Selects.Implied, o.Selects.Name.Text)
	if name == "" && found {
		name, _ = flagFor(selector, []workspace.Selector{selector}, o.Scopes)
	}
	if !found || name == "" || s.remote != nil {
		return
	}
	lookup := s.lookup(nil, false)
	key := selector.Key(lookup.Dir)
	if s.chosen == nil {
		s.chosen = map[string]string{}
	}
	s.chosen[key] = name
	s.note(history.Selected, key, name+"\n"+s.Workspace.Selected(selector, lookup))
}

// inheritedDatabase returns the host of production that a variable of the agent's environment points at, if the command
// leaves that variable as it is.
func (s Site) inheritedDatabase(variable string) string {
	if _, set := s.Env[variable]; set || s.remote != nil {
		return ""
	}
	return s.productionHost(variable, shell.Word{Text: s.Workspace.Inherited(variable)})
}
