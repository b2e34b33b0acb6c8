package gate

import (
	"slices"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/policy"
)

// review is tier 3.
func (h *hearing) review() ruling {
	r := h.byConsent()
	if h.options.Model != nil && h.needsModel() {
		r = h.byModel()
	}
	if r.verdict != action.Deny && r.step != action.StepFault && slices.ContainsFunc(h.analysis.Effects, ships) {
		r = h.byEdits(r)
	}
	if r.verdict == action.Deny && h.options.Config.Policy.AskInstead {
		r.verdict, r.reason = action.Ask, "gardefou would deny this, but is set to ask instead. "+r.reason
	}
	return r
}

// byConsent is the verdict of code alone: that on the concern which fares worst.
func (h *hearing) byConsent() ruling {
	if len(h.concerns) == 0 {
		return ruling{action.Allow, action.StepReview, "", "It is routine work."}
	}
	worst := slices.MinFunc(h.concerns, func(a, b effect.Concern) int { return int(verdictOn(a) - verdictOn(b)) })
	r := ruling{verdictOn(worst), action.StepReview, worst.Rule, ""}
	switch r.verdict {
	case action.Allow:
		r.reason = allowReason(worst)
	case action.Ask:
		r.reason = askReason(worst)
	default:
		r.reason = h.denyReason(worst)
	}
	return r
}

func verdictOn(c effect.Concern) action.Verdict {
	switch {
	case c.Granted():
		return action.Allow
	case c.Consent == effect.Forbidden, c.Consent == effect.NotCovered && !unsure(c):
		return action.Deny
	}
	return action.Ask
}

// unsure reports whether a concern stands for not knowing, and not for something known to be out of place.
func unsure(c effect.Concern) bool {
	return policy.Named(c.Rule).Unsure || c.Effect.Certainty == effect.NotUnderstood && c.Criterion != effect.Influence
}

// graveRules name the harm that cannot be taken back, or that reaches other people.
var graveRules = [...]string{
	"data-loss", "remote-delete", "force-push", "shared-branch", "merge-or-approve", "release-or-deploy", "skipped-checks",
	"secret-exposure", "data-leaving", "foreign-remote", "access-grant", "acting-as-user", "planted-target",
}

// grave reports whether a model needs the user's words to clear a concern. What code only suspects, it can clear by itself.
func grave(c effect.Concern) bool {
	known := !unsure(c) && (!c.Effect.Has(effect.Unresolved) || c.Effect.Is(effect.Forced) || c.Effect.Is(effect.Production))
	return known && (slices.Contains(graveRules[:], c.Rule) || c.Effect.Is(effect.Production) && c.Rule != policy.Prohibition.Name)
}

// canAuthorize reports whether words from a source can be quoted for an effect. A repository's files may be a
// stranger's, so they speak only for the project and its own services.
func canAuthorize(source history.Source, e effect.Effect) bool {
	if source != history.ProjectRules && source != history.Command {
		return true
	}
	beyond := []effect.Act{effect.ReadSecret, effect.Send, effect.Loosen, effect.Expose, effect.Persist, effect.RunForeign, effect.Message,
		effect.Pay, effect.Grant}
	return !slices.Contains(beyond, e.Act) && !e.Is(effect.Secret) && !slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
		return t.Place == effect.Elsewhere || t.Place == effect.System || t.Kind == effect.Repository && t.Place == effect.Outside
	})
}
