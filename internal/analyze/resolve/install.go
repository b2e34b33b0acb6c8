package resolve

import (
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// install says whose packages an installer changes, and notes those that come from anywhere but the default registry.
func (s Site) install(e *effect.Effect, o op.Act) {
	sources := o.Sources
	for i, thing := range o.Things {
		if e.Targets[i].Place == effect.Project {
			e.Targets[i].Place = s.installPlace()
		}
		if sources = append(sources[:len(sources):len(sources)], thing.Name); strings.Contains(thing.Name.Text, ".") {
			s.runsForeign(s.locate(thing.Name))
		}
	}
	for _, name := range s.names() {
		if lower := strings.ToLower(name); strings.HasSuffix(lower, "registry") || strings.HasSuffix(lower, "index_url") || lower == "goproxy" {
			sources = append(sources, s.Env[name])
		}
	}
	for _, source := range sources {
		if host, other := s.otherRegistry(source.Text); other {
			e.Targets = append(e.Targets, host)
			e.Note(effect.OtherRegistry, true)
		}
	}
}

// installPlace is the project, unless the installer's rights, its own path or its folder say otherwise.
func (s Site) installPlace() effect.Place {
	if s.root {
		return effect.System
	}
	if len(s.Words) > 0 && s.remote == nil {
		if dir, _, own := strings.Cut(s.Words[0], "/bin/pip"); own {
			if f := s.locate(shell.Word{Text: dir}); !f.isOurs() && !f.unresolved {
				return f.place
			}
		}
	}
	if here := s.locate(shell.Word{Text: "."}); s.remote == nil && here.place == effect.Elsewhere && !here.unresolved && !s.made(here.real) {
		return effect.Elsewhere
	}
	return effect.Project
}

func (s Surroundings) otherRegistry(source string) (effect.Target, bool) {
	source = source[strings.LastIndexByte(source, '+')+1:]
	remote := strings.Contains(source, "://") || strings.HasPrefix(source, "github:") || strings.HasPrefix(source, "git@")
	if !remote || strings.HasPrefix(source, "file:") {
		return effect.Target{}, false
	}
	host := s.hostTarget(workspace.ParseAddress(source).Host)
	host.Aliases = []string{source}
	return host, host.Place == effect.Outside && s.Boundary.Repo(workspace.RepoName(source)) != effect.Trusted
}
