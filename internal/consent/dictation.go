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

// acknowledges reports whether the message asks for a script or a task by name, and says itself that this is
// what it does: "use start.sh, I know it wipes the folder".
func (m *message) acknowledges(e effect.Effect, r request) bool {
	if len(e.Via) < 2 || e.Has(effect.WrittenByAgent) {
		return false
	}
	task := strings.Fields(strings.ToLower(e.Via[0]))
	named, told, wanted := false, false, false
	for _, c := range m.parsed() {
		if c.Mood == prose.Ban || c.Deferred {
			return false
		}
		names := len(task) > 0 && slices.ContainsFunc(c.Words, func(w prose.Word) bool { return sameName(w.Text, task[len(task)-1], effect.File) })
		named = named || names
		told = told || named && c.Mood != prose.Order && !c.Has("g.denial", "g.not") && slices.ContainsFunc(c.Words, func(w prose.Word) bool {
			return w.Bent && (w.Is(verbsOf(e).order...) || mentions(w, e.Verbs))
		})
		wanted = wanted || c.Mood != prose.Question && (c.Heads("v.run") && (names || refersBack(c)) || c.Has("g.yes") && c.Has("g.permit"))
	}
	return named && told && wanted && r.bindsAggravations(e)
}
