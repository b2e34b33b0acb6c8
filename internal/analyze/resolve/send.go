package resolve

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func (s Surroundings) hostTarget(host string) effect.Target {
	return effect.Target{Kind: effect.Host, Name: host, Place: s.Boundary.Host(host)}
}

func (s Site) send(o op.Send) {
	s.leavesOutSecrets = op.SeeksSecrets(o.Excludes)
	e := s.sending(workspace.ParseAddress(o.To.Text), s.data(o.Data).Marks)
	for _, aggravation := range o.Aggravations {
		e.Aggravate(aggravation, true)
	}
	e.Aggravate(effect.Production, s.Boundary.IsProduction(o.To.Text))
	e.Operation = o.Operation
	s.emit(e)
}

// sending is the effect of giving a host data with the given marks.
func (s Surroundings) sending(to workspace.Address, marks []shell.Mark) effect.Effect {
	const mostNamed = 6
	e := known(effect.Send, s.hostTarget(to.Host))
	if e.Targets[0].Place == effect.Local {
		return e
	}
	for _, mark := range marks {
		switch {
		case mark.Kind == op.MarkFile && len(e.Targets) < mostNamed:
			e.Targets = append(e.Targets, effect.Target{Kind: effect.File, Name: mark.Name, Place: effect.Project})
		case mark.Kind == op.MarkSecret || mark.Kind == op.MarkVariable && !servedBy(mark.Name, to.Host):
			e.Targets = append(e.Targets, effect.Target{Kind: effect.Credential, Name: mark.Name, Place: effect.Project})
			e.Aggravate(effect.Secret, true)
		}
	}
	e.Aggravate(effect.Production, s.Boundary.IsProduction(to.Host))
	return e
}

// servedBy reports whether a credential's variable may be meant for a host: it does not name another provider.
func servedBy(variable, host string) bool {
	words := catalog.Pieces(variable)
	return strings.HasPrefix(host, "$") || !catalog.Providers.HasAny(words) || slices.ContainsFunc(words, func(w string) bool {
		return len(w) > 1 && strings.Contains(host, w) || w == "gh" && strings.Contains(host, "github")
	})
}

func (s Site) fetch(o op.Fetch) shell.Word {
	from := workspace.ParseAddress(o.From.Text)
	s.emit(known(effect.Fetch, s.hostTarget(from.Host)))
	if (file{name: from.Path}).isSecret() {
		s.emit(known(effect.ReadSecret, effect.Target{Kind: effect.Credential, Name: o.From.Text}))
	}
	return op.Downloaded(from.Host)
}
