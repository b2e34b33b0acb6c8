package resolve

import (
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/workspace"
)

// landing says where an act lands, and which cluster, account or host that is.
func (s Site) landing(o op.Act) (place effect.Place, scopes []effect.Target) {
	switch o.Lands {
	case catalog.InDatabase:
		return s.database(o.Database)
	case catalog.OnForge:
		repo := s.forgeRepo("")
		for _, scope := range o.Scopes {
			if scope.Role == catalog.Scope {
				repo = s.forgeRepo(scope.Name.Text)
			}
		}
		return repo.Place, []effect.Target{repo}
	case catalog.Outside, "":
		return s.scoped(effect.Outside, o)
	case catalog.Place(effect.Local):
		return s.scoped(effect.Local, o)
	}
	return effect.Place(o.Lands), nil
}

// scoped finds the scopes that a command's arguments and variables name. A context or a host can move it from its usual place.
func (s Site) scoped(usual effect.Place, o op.Act) (place effect.Place, scopes []effect.Target) {
	place, scopes = s.inForce(usual, o)
	elsewhere := place == effect.Outside && len(scopes) > 0
	for _, scope := range append(s.scopesInVariables(usual), o.Scopes...) {
		name := scope.Name.Text
		switch {
		case elsewhere && scope.Role == catalog.Scope: // a namespace's name does not move it
		case workspace.IsLocal(workspace.ParseAddress(name).Host) || catalog.LocalContexts.Has(name) && o.Act != effect.Publish:
			place = effect.Local
		case scope.Role != catalog.Scope && (o.Ambient == "" || usual != effect.Local): // an engine's place is known by now
			place = effect.Outside
		case usual == effect.Local:
			continue
		}
		scopes = withScope(scopes, effect.Target{Kind: effect.Scope, Name: name, Noun: scope.Noun})
	}
	return place, scopes
}

func (s Site) scopesInVariables(usual effect.Place) (scopes []op.Scope) {
	for _, name := range s.names() {
		value := s.Env[name]
		switch {
		case name == "DOCKER_HOST":
			scopes = append(scopes, op.Scope{Name: value, Role: catalog.Host})
		case usual == effect.Outside && catalog.StageWords.Ends(name):
			scopes = append(scopes, op.Scope{Name: value, Role: catalog.Scope})
		}
	}
	return scopes
}

// forgeRepo resolves the repository that a forge's client works on. The empty name is the project's.
func (s Surroundings) forgeRepo(name string) effect.Target {
	if name == "" || strings.ContainsAny(name, "{$") || strings.HasPrefix(name, ":") {
		return effect.Target{Kind: effect.Repository, Place: effect.Trusted, Implied: true}
	}
	if strings.Contains(name, ":") {
		return s.repoTarget(name)
	}
	place := s.Boundary.Repo(strings.ToLower(name))
	return effect.Target{Kind: effect.Repository, Name: name, Place: place, Implied: place == effect.Trusted}
}

// repoTarget says where a git URL lies.
func (s Surroundings) repoTarget(url string) effect.Target {
	name := workspace.RepoName(url)
	target := effect.Target{Kind: effect.Repository, Name: name, Place: s.Boundary.Repo(name)}
	if target.Place != effect.Trusted && strings.HasPrefix(name, "/") {
		target.Place = s.Workspace.Place(name)
	}
	target.Implied = target.Place == effect.Trusted
	return target
}
