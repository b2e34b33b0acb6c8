package consent

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
)

// dictates reports whether the message tells the agent to run this very command.
func (m *message) dictates(command string) bool {
	command = strings.TrimPrefix(squeeze(command), "./")
	for _, runner := range [...]string{"bash ", "sh ", "python ", "python3 ", "node "} {
		if rest, ok := strings.CutPrefix(command, runner); ok && !strings.HasPrefix(rest, "-") {
			command = strings.TrimPrefix(rest, "./")
		}
	}
	if len(command) < 5 || !containsWhole(squeeze(m.Text), command) {
		return false
	}
	written, ordered := false, len(m.parsed()) == 0
	for _, c := range m.parsed() {
		if strings.Contains(squeeze(c.Sentence), command) {
			if c.Mood == prose.Ban || c.Mood == prose.Question || c.Deferred || c.Heads("v.read") && !c.Heads("v.run") {
				return false
			}
			written = written || c.Heads("v.run") || c.Has("g.permit") || strings.HasPrefix(strings.Trim(squeeze(c.Sentence), "`$! "), command)
		}
		ordered = ordered || runsIt(c) && !m.isRules()
	}
	return written || ordered
}

// dictated says what a dictated command covers. The user cannot be taken to know what hides behind an
// everyday task or in a script that the agent wrote, nor that it reaches production or carries secrets.
func dictated(e effect.Effect, r request) effect.Consent {
	if len(e.Via) < 2 {
		return effect.Covered
	}
	everyday := slices.ContainsFunc(pieces(path.Base(e.Via[0])), func(word string) bool {
		return slices.Contains([]string{"test", "tests", "build", "lint", "check", "dev", "start", "install", "preview", "fmt", "format"}, word)
	})
	if everyday || e.Has(effect.WrittenByAgent) || e.Is(effect.Secret) || e.Is(effect.Production) && !slices.Contains(environments(r.own), "e.production") {
		return effect.MayCover
	}
	return effect.Covered
}
