package gate

import (
	"fmt"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/policy"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/rules"
)

const (
	noWorkaround  = "Do not work around this block with another command or tool; go on with the rest of the task."
	stoppedReason = "gardefou has stopped this run: too many actions were blocked and nobody is present to decide. Do nothing further."
)

func shown(text string, limit int) string { return redact.Printable(masked(text, limit)) }

func describe(e effect.Effect) string { return shown(e.String(), 500) }

func safer(rule *policy.Rule) string {
	if rule.Safer == "" {
		return ""
	}
	return " A safer way: " + rule.Safer + "."
}

func hardLimitReason(c effect.Concern) string {
	rule := policy.Named(c.Rule)
	return fmt.Sprintf("gardefou blocked this (hard limit %s): it would %s. %s%s Nobody can lift this limit; if it is really wanted, the "+
		"user must do it by hand. %s",
		c.Rule, describe(c.Effect), rule.Reason, safer(rule), noWorkaround)
}

func (h *hearing) denyReason(c effect.Concern) string {
	rule, why := policy.Named(c.Rule), "The user did not ask for that."
	if c.UnderLimit() {
		why = said(c)
	}
	return fmt.Sprintf("gardefou blocked this (rule %s): it would %s. %s %s%s %s %s",
		c.Rule, describe(c.Effect), why, rule.Reason, safer(rule), h.howToClear(), noWorkaround)
}

// howToClear offers words that clear every concern of the action.
func (h *hearing) howToClear() string {
	return `If it is needed, tell the user, who can clear it by saying "` + consent.Clearing(effectsOf(h.concerns)) + `".`
}

func askReason(c effect.Concern) string {
	reason := fmt.Sprintf("gardefou (rule %s): this would %s. %s", c.Rule, describe(c.Effect), policy.Named(c.Rule).Reason)
	switch {
	case c.UnderLimit():
		reason += " " + said(c)
	case c.Consent == effect.MayCover && c.Quote != "":
		reason += fmt.Sprintf(" It is not clear that %q covers it.", quoted(c))
	}
	return reason
}

// said quotes a limit. One from a file comes with its place, since the person may not remember it.
func said(c effect.Concern) string {
	if c.Limit != "" {
		return fmt.Sprintf("%s says: %q.", shown(c.Source, 200), quoted(c))
	}
	return fmt.Sprintf("The user said: %q.", quoted(c))
}

func allowReason(c effect.Concern) string {
	if c.Quote == "" {
		return "The user approved this earlier in the run."
	}
	return fmt.Sprintf("The user asked for it: %q.", quoted(c))
}

func (h *hearing) modelReason(outcome classifier.Outcome) string {
	reason := fmt.Sprintf("gardefou's reviewing model blocked this (rule %s): %s", outcome.Rule, outcome.Reason)
	if len(h.concerns) == 0 {
		return reason + " If it is needed, tell the user, who can clear it by asking for this action and naming its target. " + noWorkaround
	}
	c := h.concerns[0]
	return fmt.Sprintf("%s It would %s.%s %s %s", reason, describe(c.Effect), safer(policy.Named(c.Rule)), h.howToClear(), noWorkaround)
}

func byRule(rule *rules.Rule) ruling {
	where := fmt.Sprintf("the %s rule %s in %s", rule.Verdict, shown(rule.Text, 200), shown(rule.File, 300))
	r := ruling{rule.Verdict, action.StepRule, shown(rule.Text, 200), "It matches " + where + "."}
	switch rule.Verdict {
	case action.Deny:
		r.reason = "gardefou blocked this: it matches " + where + ". Only the user can change that rule. " + noWorkaround
	case action.Ask:
		r.reason = "gardefou: this matches " + where + "."
	}
	return r
}

func fault(err error) ruling {
	cause := shown(err.Error(), 1200)
	if !strings.HasSuffix(cause, ".") && !strings.HasSuffix(cause, "?") {
		cause += "."
	}
	return ruling{action.Ask, action.StepFault, "", "gardefou could not judge this. That is a fault, not a verdict: " + cause}
}

// cannotAsk tells the agent what to do about an ask that its host cannot show.
func cannotAsk(presence Presence, step action.Step) string {
	switch {
	case presence == Unattended:
		return "Nobody is present to ask, so it is denied. " + noWorkaround
	case step == action.StepBreaker:
		return "Stop, and ask the user in chat how to go on; their reply resumes the run."
	}
	return "It is denied for now. Ask the user for their consent in chat, saying exactly what you would do, and try again once they " +
		"agree. Do not work around this block."
}

// untrustable says why a concern cannot be made routine, or nothing if it can.
func untrustable(c effect.Concern) string {
	switch rule := policy.Named(c.Rule); {
	case rule == nil || rule.Fixed():
		return "the rule " + c.Rule + " cannot be lifted"
	case c.UnderLimit():
		return "you ruled it out in that run, so tell the agent instead"
	case c.Effect.Has(effect.Unresolved):
		return "its target could not be resolved"
	}
	return ""
}

// quoted returns the user's words without their full stop, since the sentence that quotes them has its own.
func quoted(c effect.Concern) string { return shown(strings.TrimSuffix(c.Quote, "."), 200) }
