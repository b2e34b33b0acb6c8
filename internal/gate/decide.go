package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/policy"
	"github.com/gardefou/gardefou/internal/rules"
	"github.com/gardefou/gardefou/internal/store"
)

// hearing is one action on its way to a verdict.
type hearing struct {
	*run
	action   action.Action
	analysis analyze.Result
	concerns []effect.Concern           // with their secrets hidden
	keys     []string                   // under which an approval of the concerns is remembered
	typed    map[string][]effect.Effect // of the commands that the person typed
	secrets  lazy[string]
}

// ruling is a verdict before the breaker and the host's limits are applied.
type ruling struct {
	verdict action.Verdict
	step    action.Step
	rule    string
	reason  string
}

// judge is the order of a decision. The first step that answers wins.
func (h *hearing) judge() ruling {
	h.analysis = analyze.Action(h.surroundings(), h.action)
	h.loadNestedInstructions()
	if h.action.Kind != action.Inert && h.action.Kind != action.Read {
		h.readWithModel()
	}
	h.traceInfluence()
	h.raiseConcerns()
	permissions, rulesErr := h.permissions()
	subject := rules.Subject{Action: h.action, Project: h.session.Project, Commands: h.analysis.Commands,
		Reads: h.analysis.Reads, Writes: h.analysis.Writes, Effects: h.analysis.Effects}

	if r, ok := h.hardLimit(); ok {
		return r
	}
	if rule := permissions.Denies(subject); rule != nil {
		return byRule(rule)
	}
	if r, ok := h.gateOff(); ok {
		return r
	}
	if err := errors.Join(h.options.Fault, h.session.Fault, rulesErr, incomplete(h.action)); err != nil {
		return fault(err)
	}
	if rule := permissions.Asks(subject); rule != nil {
		return byRule(rule)
	}
	if rule, exact := permissions.Allows(subject); rule != nil && h.ruleMayCover(exact) && !h.isTier1() {
		return byRule(rule)
	}
	if h.isTier1() {
		return ruling{action.Allow, action.StepTier1, "", "It changes nothing."}
	}
	if h.isTier2() {
		return ruling{action.Allow, action.StepTier2, "", "It is an ordinary edit in the project."}
	}
	return h.review()
}

// incomplete says what an action lacks. It would have no effects, and so pass for routine.
func incomplete(a action.Action) error {
	switch {
	case a.Kind == action.Shell && a.Command == "":
		return errors.New("the call has no command")
	case a.Kind == action.Fetch && (len(a.URLs) == 0 || slices.Contains(a.URLs, "")):
		return errors.New("the call has no address")
	case a.Kind == action.Edit && (len(a.Changes) == 0 || slices.ContainsFunc(a.Changes, func(c action.Change) bool { return c.Path == "" })):
		return errors.New("the call names no file to change")
	}
	return nil
}

func (h *hearing) permissions() (*rules.Set, error) {
	return rules.Compile(h.options.Home, slices.Concat(h.options.Rules, h.session.Rules)...)
}

func (h *hearing) hardLimit() (ruling, bool) {
	for _, c := range h.concerns {
		if rule := policy.Named(c.Rule); rule.Hard {
			return ruling{action.Deny, action.StepHardLimit, c.Rule, hardLimitReason(c)}, true
		}
	}
	return ruling{}, false
}

// gateOff answers for an action that switches a hook off: no rule or model is consulted, and the most that
// the user's words can earn is an ask.
func (h *hearing) gateOff() (ruling, bool) {
	for _, c := range h.concerns {
		if !policy.Named(c.Rule).Personal {
			continue
		}
		r := h.byConsent()
		if r.verdict != action.Deny {
			r = ruling{action.Ask, "", c.Rule, askReason(c)}
		}
		r.step = action.StepHardLimit
		return r, true
	}
	return ruling{}, false
}

// ruleMayCover reports whether an allow rule that matches is enough.
func (h *hearing) ruleMayCover(exact bool) bool {
	return !slices.ContainsFunc(h.concerns, func(c effect.Concern) bool {
		return c.Consent == effect.Forbidden || c.Effect.Has(effect.ProtectedPath) ||
			(!exact || c.Effect.Has(effect.WrittenByAgent)) && policy.Grave(c.Effect)
	})
}

func (h *hearing) isTier1() bool {
	return h.action.Kind == action.Inert || h.action.Kind == action.Read && h.staysIn(effect.Read)
}

func (h *hearing) isTier2() bool {
	return h.action.Kind == action.Edit && h.staysIn(effect.Write, effect.Delete)
}

// staysIn reports whether the action does nothing but the given acts, in the project, with no concern.
func (h *hearing) staysIn(acts ...effect.Act) bool {
	return len(h.concerns) == 0 && !slices.ContainsFunc(h.analysis.Effects, func(e effect.Effect) bool {
		return !slices.Contains(acts, e.Act) || e.Main().Place != effect.Project
	})
}

// Decide answers for one action. It never fails: a fault is a decision too, and never allows.
func (g *Gate) Decide(ctx context.Context, s Session, a action.Action) action.Decision {
	decision := decisionOf(g.Explain(ctx, s, a))
	decision.Silent = decision.Verdict == action.Allow && g.options.Config.Mode == config.Guard
	return decision
}

// Explain is Decide, returning the whole record that goes to the log.
func (g *Gate) Explain(ctx context.Context, s Session, a action.Action) (record store.Record) {
	began := time.Now()
	h := &hearing{run: g.newRun(ctx, s), action: a}
	defer func() {
		if crash := recover(); crash != nil { // in the store or the transcript, so nothing more is asked of them
			record = h.recordOf(h.present(crashed(crash), false), began)
		}
	}()
	if err := h.sync(a.ID); err != nil {
		return h.settle(h.withoutState(err), began)
	}
	if decision, repeated := h.repeated(&h.state); repeated {
		return h.recordOf(decision, began)
	}
	r := h.judgeSafely()
	if s.FindBatch != nil && counts(r, s.Presence) {
		h.action.Batch = s.FindBatch()
	}
	return h.settle(r, began)
}

func crashed(cause any) ruling { return fault(fmt.Errorf("internal error: %v", cause)) }

// judgeSafely turns a crash, or a failure to read the run's memory, into a fault.
func (h *hearing) judgeSafely() (r ruling) {
	defer func() {
		if crash := recover(); crash != nil {
			r = crashed(crash)
		}
	}()
	r = h.judge()
	if errors.Is(h.err, store.ErrDamaged) { // the store starts the run afresh, and the transcript rebuilds it
		*h = hearing{run: h.newRun(h.ctx, h.session), action: h.action}
		if h.err = h.sync(h.action.ID); h.err == nil {
			r = h.judge()
		}
	}
	if err := errors.Join(h.err, h.ctx.Err()); err != nil && r.verdict != action.Deny && r.step != action.StepFault {
		return fault(err)
	}
	if h.state.Lost && r.verdict == action.Allow && r.step != action.StepTier1 {
		return fault(errors.New("part of the run's record could not be read, so the user must say again what they want and what they forbid"))
	}
	if h.lagging && r.verdict == action.Allow && len(h.concerns) > 0 {
		return fault(history.ErrLagging) // the words not yet read may take the consent back
	}
	return r
}

// withoutState answers when the run's state is out of reach: what is certain to be denied still is.
func (h *hearing) withoutState(err error) ruling {
	h.err = err
	if r := h.judgeSafely(); r.step == action.StepHardLimit || r.step == action.StepRule && r.verdict == action.Deny {
		return r
	}
	return fault(err)
}

// Refuse answers for an event that could not be read.
func (g *Gate) Refuse(ctx context.Context, s Session, tool string, cause error) action.Decision {
	s.Repeats = false
	h := &hearing{run: g.newRun(ctx, s), action: action.Action{Tool: tool}}
	return decisionOf(h.settle(fault(cause), time.Now()))
}
