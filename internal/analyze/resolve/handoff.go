package resolve

import "github.com/gardefou/gardefou/internal/effect"

// Delegates emits a hand-off. What its prompt means is not known, but each action of the other agent is judged in turn.
func (s Site) Delegates(to string) {
	agent := effect.Target{Kind: effect.Program, Name: to, Place: effect.Project, Implied: true}
	s.emit(effect.Effect{Act: effect.Delegate, Certainty: effect.Likely, Targets: []effect.Target{agent}})
}

// HandsOver emits those effects of a prompt's commands that would lose work or reach beyond the project. A prompt is no shell
// text, so what cannot be made of it is left to be judged when the other agent acts. So is an install, which a
// prompt more often describes than orders.
func (s Site) HandsOver(effects []effect.Effect) {
	for _, e := range effects {
		plain := e.Certainty == effect.Known && !e.Has(effect.Unresolved) || e.Has(effect.Guessed) && e.Is(effect.Production)
		if plain && e.Act != effect.Install && (consequential(e) || e.Act == effect.ReadSecret || e.Is(effect.Unchecked)) {
			e.Note(effect.Delegated, true)
			s.add(e)
		}
	}
}
