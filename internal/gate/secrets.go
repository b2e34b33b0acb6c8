package gate

import (
	"slices"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
)

// maxSought bounds the part of a call in which secrets are sought by their place, in bytes.
const maxSought = 16 << 10

// hide takes the call's secrets out of text that may quote them without what gave them away. They are those that the
// analysis found or read from a file, and those that the call's own text shows.
func (h *hearing) hide(text string) string {
	if !h.secrets.loaded {
		own := redact.Secrets(redact.Clip(h.action.Summary(), maxSought))
		h.secrets = lazy[string]{items: slices.Concat(h.analysis.Secrets, own), loaded: true}
	}
	return redact.Hide(text, h.secrets.items)
}

// hidden returns an effect as it may be stored or shown.
func (h *hearing) hidden(e effect.Effect) effect.Effect {
	e.Targets, e.Facts, e.Via, e.Command = slices.Clone(e.Targets), slices.Clone(e.Facts), h.hideAll(e.Via), h.hideAll(e.Command)
	for i, t := range e.Targets {
		e.Targets[i].Name, e.Targets[i].Noun, e.Targets[i].Aliases = h.hide(t.Name), h.hide(t.Noun), h.hideAll(t.Aliases)
	}
	for i, fact := range e.Facts {
		e.Facts[i].Example = h.hide(fact.Example)
	}
	e.Operation = h.hide(e.Operation)
	return e
}

func (h *hearing) hideAll(texts []string) (hidden []string) {
	for _, text := range texts {
		hidden = append(hidden, h.hide(text))
	}
	return hidden
}

// hiddenEffects returns the first effects of the action, up to a count.
func (h *hearing) hiddenEffects(count int) (effects []effect.Effect) {
	for _, e := range h.analysis.Effects[:min(len(h.analysis.Effects), count)] {
		effects = append(effects, h.hidden(e))
	}
	return effects
}

// call returns the action as the run remembers it and the model sees it.
func (h *hearing) call() history.Call {
	return history.Call{ID: h.action.ID, Agent: h.action.Agent, Tool: h.action.Tool, Input: h.hide(string(h.action.Input))}
}
