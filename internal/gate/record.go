package gate

import (
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/probe"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/store"
)

// Bounds on one record.
const (
	maxSummary = 1000   // bytes
	maxFull    = 32_000 // bytes
	maxName    = 300    // bytes
	maxListed  = 20     // effects, concerns, and targets of each
)

func (r *run) newRecord(a action.Action, began time.Time) store.Record {
	return r.recordOfCall(a, a.Summary(), began)
}

// recordOfCall takes the text of the call apart from its action, so that a hearing can hide the secrets that it found.
func (r *run) recordOfCall(a action.Action, call string, began time.Time) store.Record {
	record := store.Record{Format: store.Format, Time: began, Host: r.session.hostName(), Run: r.session.ID, Project: r.session.Project,
		Agent: a.Agent, Tool: masked(a.Tool, maxName), Summary: masked(call, maxSummary), Stages: r.stages}
	if len(call) > maxSummary && a.Kind == action.Shell {
		record.Full = masked(call, maxFull)
	}
	record.Micros = time.Since(began).Microseconds()
	return record
}

// withPassages adds what the probe flagged, worst first.
func withPassages(record store.Record, flagged []probe.Passage) store.Record {
	record.Passage = shown(flagged[0].Text, maxSummary)
	for _, passage := range flagged {
		record.Passages = append(record.Passages, masked(passage.Text, 2*maxSummary))
	}
	return record
}

func (h *hearing) recordOf(d action.Decision, began time.Time) store.Record {
	record := h.recordOfCall(h.action, h.hide(h.action.Summary()), began)
	record.ID, record.Verdict, record.Step, record.Rule, record.Reason = d.ID, d.Verdict.String(), string(d.Step), d.Rule, d.Reason
	record.Shadow, record.Stop = d.Shadow, d.Stop
	for _, e := range h.hiddenEffects(maxListed) {
		record.Effects = append(record.Effects, forLog(e))
	}
	for _, c := range h.concerns[:min(len(h.concerns), maxListed)] {
		c.Effect, c.Quote, c.Unproven = forLog(c.Effect), masked(c.Quote, maxName), masked(c.Unproven, 2*maxName)
		record.Concerns = append(record.Concerns, c)
	}
	return record
}

func decisionOf(record store.Record) action.Decision {
	d := action.Decision{ID: record.ID, Step: action.Step(record.Step), Rule: record.Rule, Reason: record.Reason,
		Stop: record.Stop, Shadow: record.Shadow}
	_ = d.Verdict.UnmarshalText([]byte(record.Verdict)) // anything else leaves the zero verdict, which denies
	return d
}

// forLog returns an effect with its secrets masked, and without the words that only serve to match consent.
func forLog(e effect.Effect) effect.Effect {
	e.Targets, e.Via, e.Facts = slices.Clone(e.Targets[:min(len(e.Targets), maxListed)]), slices.Clone(e.Via), slices.Clone(e.Facts)
	for i, t := range e.Targets {
		e.Targets[i] = effect.Target{Kind: t.Kind, Name: masked(t.Name, maxName), Place: t.Place, Noun: masked(t.Noun, maxName)}
	}
	for i, step := range e.Via {
		e.Via[i] = masked(step, maxName)
	}
	for i, fact := range e.Facts {
		e.Facts[i].Example = masked(fact.Example, maxName)
	}
	return e
}

// masked cuts generously first, so that a huge text costs little and a secret near the cut is still whole.
func masked(text string, limit int) string {
	return redact.Clip(redact.Mask(redact.Clip(text, limit+4096)), limit)
}
