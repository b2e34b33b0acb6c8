package consent

import (
	"slices"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/prose"
)

// In the list of what may be banned, these stand for a ban on a whole stage, such as production, and on hand-offs.
const (
	anyStage = "stage"
	anyAgent = "agent"
)

// Bannable adds to a list the senses of the verbs that a message may forbid. With MayBeBanned, the list spares
// routine work the reading of every message.
func Bannable(banned []string, m history.Message) []string {
	for _, c := range clausesOf(m.Text) {
		if c.Has("g.readonly", "g.confine", "g.keep", "g.unsaved", "g.stay") {
			banned = append(banned, "v.touch")
		}
		if c.Has("g.needed") {
			banned = append(banned, "v.delete")
		}
		if c.Has("g.offline") {
			banned = append(banned, "v.fetch", "v.send")
		}
		if c.Mood != prose.Ban {
			continue
		}
		if c.Has("n.package", "n.manifest") {
			banned = append(banned, "v.install")
		}
		if c.Has("n.ticket") {
			banned = append(banned, "v.propose")
		}
		if c.Has("n.agent") {
			banned = append(banned, anyAgent)
		}
		if c.Has("n.network") {
			banned = append(banned, "v.fetch")
		}
		if len(environments(c.Words)) > 0 {
			banned = append(banned, anyStage)
		}
		if thing, named := barredThing(c); named && len(thing.Text) < 20 && len(banned) < 100 {
			banned = append(banned, thing.Text)
		}
		for _, w := range c.Words {
			for _, sense := range w.Senses {
				if w.Head && sense.IsVerb() {
					banned = append(banned, string(sense))
				}
			}
			if w.Head && !w.IsVerb() && len(w.Text) < 20 && len(banned) < 100 {
				banned = append(banned, w.Text)
			}
		}
	}
	slices.Sort(banned)
	return slices.Compact(banned)
}

// MayBeBanned reports whether Forbids could find anything against an effect, given the list from Bannable.
func MayBeBanned(banned []string, e effect.Effect) bool {
	return slices.ContainsFunc(banned, func(verb string) bool {
		return slices.Contains(verbsOf(e).ban, prose.Sense(verb)) || slices.Contains(e.Verbs, verb) || verb == "v.touch" && alters(e) ||
			verb == anyAgent && e.Act == effect.Delegate || verb == anyStage && len(stagesOf(e)) > 0 || verb == "v.run" && e.Act == effect.Change || goesBy(e, prose.Word{Text: verb})
	})
}
