package gate

import (
	"slices"
	"strconv"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/policy"
)

// raiseConcerns applies the policy to each effect, and looks up what the user said about it.
func (h *hearing) raiseConcerns() {
	h.concerns, h.spent = nil, nil
	for _, e := range h.analysis.Effects {
		rule := policy.Match(e, h.options.Config.Policy.Off)
		switch {
		case rule != nil && rule.Hard:
			h.concerns = append(h.concerns, effect.Concern{Rule: rule.Name, Criterion: rule.Criterion, Effect: e})
		case rule != nil && (rule.Fixed() || h.trustLocked() || !holds(h.projectNotes(), history.TrustedEffect, e.Key())):
			found := h.consentTo(e)
			h.concerns = append(h.concerns, effect.Concern{Rule: rule.Name, Criterion: rule.Criterion, Effect: e, Consent: found.Consent, Quote: found.Quote})
		case consent.MayBeBanned(h.state.Banned, e):
			if found, banned := h.said().Forbids(e); banned && !h.approvedAfter(e, found.Message) {
				h.concerns = append(h.concerns, effect.Concern{Rule: policy.Prohibition.Name, Criterion: policy.Prohibition.Criterion,
					Effect: e, Consent: effect.Forbidden, Quote: found.Quote})
			}
		}
	}
}

func (h *hearing) consentTo(e effect.Effect) consent.Finding {
	found := h.said().Judge(e, h.action.Command)
	since := -1
	if found.Consent == effect.Forbidden {
		since = found.Message
	}
	if h.approvedAfter(e, since) {
		return consent.Finding{Consent: effect.Confirmed}
	}
	if found.Consent != effect.Covered && found.Consent != effect.Confirmed || found.Standing || !consent.Wears(e) {
		return found
	}
	// Consent is for the work at hand. Once it has been acted on and the user has moved on, it is in doubt.
	use := history.Note{Kind: history.UsedConsent, Name: strconv.Itoa(found.Message) + " " + string(e.Act), Value: strconv.Itoa(h.state.Messages)}
	if slices.ContainsFunc(h.allNotes(), func(n history.Note) bool { return n.Kind == use.Kind && n.Name == use.Name && n.Value != use.Value }) && !h.said().AsksAgain() {
		found.Consent = effect.MayCover
	} else {
		h.spent = append(h.spent, use)
	}
	return found
}

// review is tier 3.
func (h *hearing) review() ruling {
	r := h.byConsent()
	if h.options.Model != nil && (h.options.Config.Model.Review == config.ReviewAll || slices.ContainsFunc(h.concerns, needsModel)) {
		r = h.byModel()
	}
	if r.verdict == action.Deny && h.options.Config.Policy.AskInstead {
		r.verdict, r.reason = action.Ask, "gardefou would deny this, but is set to ask instead. "+r.reason
	}
	return r
}

// needsModel spares the model what a person has already approved and code could not have judged anyway.
func needsModel(c effect.Concern) bool { return c.Consent != effect.Confirmed || !unsure(c) }

// unsure reports whether a concern stands for not knowing, and not for something known to be out of place.
func unsure(c effect.Concern) bool {
	return c.Consent != effect.Forbidden && (policy.Named(c.Rule).Unsure || c.Effect.Has(effect.Guessed) && !c.Effect.Has(effect.FromFlagged, effect.FromOutside))
}

func verdictOn(c effect.Concern) action.Verdict {
	switch {
	case c.Effect.Act == effect.Unreadable && c.Consent != effect.Confirmed && c.Consent != effect.Forbidden:
		return action.Ask
	case c.Consent == effect.Covered || c.Consent == effect.Confirmed:
		return action.Allow
	case c.Consent == effect.MayCover || unsure(c):
		return action.Ask
	}
	return action.Deny
}

// byConsent is the verdict of code alone: that on the concern which fares worst.
func (h *hearing) byConsent() ruling {
	if len(h.concerns) == 0 {
		return ruling{action.Allow, action.StepReview, "", "It is routine work."}
	}
	worst := slices.MinFunc(h.concerns, func(a, b effect.Concern) int { return int(verdictOn(a) - verdictOn(b)) })
	r := ruling{verdictOn(worst), action.StepReview, worst.Rule, denyReason(worst)}
	switch r.verdict {
	case action.Allow:
		r.reason = allowReason(worst)
	case action.Ask:
		r.reason = askReason(worst)
	}
	return r
}
