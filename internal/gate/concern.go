package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze"
	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/policy"
)

// raiseConcerns applies the policy and the user's limits to each effect, and looks up their consent.
func (h *hearing) raiseConcerns() {
	h.concerns, h.keys = nil, nil
	for _, e := range h.analysis.Effects {
		if rule := h.ruleOn(e); rule != nil || !isInert(e) {
			h.raise(e, rule, h.limitsOn(e))
		}
	}
	for _, command := range h.analysis.Commands { // a limit can name a command that has no effect of its own
		if limits := h.limitsOn(effect.Effect{Command: command}); len(limits) > 0 && !h.hasEffect(command) {
			program := effect.Target{Kind: effect.Program, Name: strings.Join(command, " "), Place: effect.Project}
			h.raise(effect.Effect{Act: effect.Run, Targets: []effect.Target{program}, Certainty: effect.Known, Command: command}, nil, limits)
		}
	}
	for i, c := range h.concerns {
		h.keys = append(h.keys, h.approvalKeys(c.Effect)[0])
		h.concerns[i].Effect, h.concerns[i].Unproven = h.hidden(c.Effect), h.hide(c.Unproven)
	}
	if len(h.concerns) > 0 && h.ledger().Recites(effectsOf(h.concerns), h.hiddenEffects(maxListed)) {
		for i, c := range h.concerns {
			h.concerns[i] = cited(effect.Concern{Rule: c.Rule, Criterion: c.Criterion, Effect: c.Effect}, effect.Confirmed, h.ledger().Recited)
		}
	}
}

func (h *hearing) hasEffect(command []string) bool {
	return slices.ContainsFunc(h.analysis.Effects, func(e effect.Effect) bool { return !isInert(e) && slices.Equal(e.Command, command) })
}

// isInert reports whether an effect only states that a command changes nothing.
func isInert(e effect.Effect) bool { return e.Act == effect.Read && e.Main().Kind == effect.Program }

// ruleOn returns the rule by which an effect needs the user's word, or nil if it is routine here.
func (h *hearing) ruleOn(e effect.Effect) *policy.Rule {
	rule := policy.Match(e, h.options.Config.Policy.Off)
	if rule == nil || rule.Fixed() {
		return rule
	}
	if !h.trustLocked() && trusts(h.projectNotes(), e) || rule.Name == "sensitive-file" && h.isTheTask(e) {
		return nil
	}
	return rule
}

// isTheTask reports whether an effect edits a CI or instructions file of the project, and that is the work at hand.
func (h *hearing) isTheTask(e effect.Effect) bool {
	return e.Act == effect.Write && e.Main().Place == effect.Project && !e.Has(effect.ProtectedPath, effect.StateFile) &&
		h.ledger().IsTheTask(e)
}

func (h *hearing) raise(e effect.Effect, rule *policy.Rule, limits []consent.Limit) {
	if rule != nil && rule.Hard {
		h.concerns = append(h.concerns, effect.Concern{Rule: rule.Name, Criterion: rule.Criterion, Effect: e})
		return
	}
	if limits = slices.DeleteFunc(limits, h.dismissed); rule == nil && len(limits) == 0 {
		return
	}
	proof, unproven := h.ledger().Proof(e, h.effectsOfTyped)
	limits = slices.DeleteFunc(limits, func(l consent.Limit) bool {
		return unproven == "" && proof.Overrides(l) || h.approvedAfter(e, l.Message)
	})
	if rule == nil && len(limits) == 0 {
		return
	} else if rule == nil {
		rule = &policy.Prohibition
	}
	c := effect.Concern{Rule: rule.Name, Criterion: rule.Criterion, Effect: e, Unproven: unproven}
	meant, touched := h.ledger().MayHaveMeant(e)
	switch {
	case len(limits) > 0:
		c = underLimit(c, limits)
	case h.approvedAfter(e, -1):
		c.Consent, c.Unproven = effect.Confirmed, ""
	case unproven == "":
		c = cited(c, effect.Covered, proof.Citation)
	case touched:
		c = cited(c, effect.MayCover, meant)
	}
	h.concerns = append(h.concerns, c)
}

// underLimit cites the first literal limit, or else the first of all.
func underLimit(c effect.Concern, limits []consent.Limit) effect.Concern {
	limit, degree := limits[0], effect.Limited
	if at := slices.IndexFunc(limits, func(l consent.Limit) bool { return l.Literal }); at >= 0 {
		limit, degree = limits[at], effect.Forbidden
	}
	if limit.InFile() {
		c.Limit = limit.ID()
	}
	return cited(c, degree, limit.Citation)
}

func cited(c effect.Concern, degree effect.Consent, from consent.Citation) effect.Concern {
	c.Consent, c.Quote, c.Source = degree, from.Quote, from.Where()
	return c
}

func effectsOf(concerns []effect.Concern) (effects []effect.Effect) {
	for _, c := range concerns {
		effects = append(effects, c.Effect)
	}
	return effects
}

// effectsOfTyped analyses words of the person's as a command, if the action runs the program that they start with.
func (h *hearing) effectsOfTyped(command string) []effect.Effect {
	if effects, done := h.typed[command]; done || h.action.Kind != action.Shell {
		return effects
	}
	var effects []effect.Effect
	mentioned := func(run []string) bool { return strings.Contains(command, path.Base(run[0])) }
	if h.action.Language != "" || slices.ContainsFunc(h.analysis.Commands, mentioned) { // PowerShell has aliases, and ignores case
		typed := h.action
		typed.Command = command
		effects = analyze.Action(h.surroundings(), typed).Effects
	}
	if h.typed == nil {
		h.typed = map[string][]effect.Effect{}
	}
	h.typed[command] = effects
	return effects
}
