package term

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/store"
)

const (
	toolColumns    = 14
	summaryColumns = 12 // the least that Line leaves for the call itself
	detailIndent   = 4
)

// Line writes a record on one line: time, id, verdict, the call, and the rule by which it was stopped or is risky.
func (p *Printer) Line(r store.Record) {
	lead := r.Time.Local().Format("Jan _2 15:04") + " " + r.ID
	tool := Fit(r.Tool, toolColumns)
	room := p.width - columns(lead) - len(" allow ") - columns(tool) - 1

	var notes []string
	if r.Stop {
		notes = append(notes, "stopped")
	}
	if r.Shadow {
		notes = append(notes, "shadow")
	}
	if r.Outcome != "" {
		notes = append(notes, string(r.Outcome))
	}
	if r.Step == string(action.StepBreaker) && r.Rule != "" && !r.Stop {
		notes = append(notes, r.Step)
	}
	switch {
	case r.Verdict != action.Allow.String():
		notes = append(notes, r.Cause())
	case r.Risky():
		notes = append(notes, "risky", r.Concerns[0].Rule)
	}
	note := ""
	if limit := max(min(room-summaryColumns, room*3/5), room-columns(Fit(r.Summary, room))) - len(" []"); len(notes) > 0 && limit > 0 {
		note = " [" + Fit(strings.Join(notes, ", "), limit) + "]"
	}
	p.Printf("%s %-5s %s %s%s\n",
		Dim.Of(lead), Verdict(r.Verdict), Bold.Of(tool), Fit(r.Summary, room-columns(note)), Dim.Of(note))
}

// Record writes all that a record holds. What is empty is left out, so it also suits a decision that was
// never logged.
func (p *Printer) Record(r store.Record) {
	p.Item(labelWidth, Verdict(r.Verdict), r.Tool+": "+cmp.Or(r.Full, r.Summary))
	p.Field("Reason", r.Reason)
	p.Field("Outcome", Outcome(r.Outcome))
	p.Field("Rule", r.Rule)
	step := Step(r.Step)
	if r.Micros > 0 {
		step += ", in " + Duration(time.Duration(r.Micros)*time.Microsecond)
	}
	p.Field("Step", step)
	if r.Shadow {
		p.Field("Shadow", "logged only: the host made the decision")
	}
	if r.Stop {
		p.Field("Stopped", "the breaker ended the run, since nobody was there to ask")
	}
	for _, passage := range r.Flagged() {
		p.Field("Passage", passage)
	}
	p.saved(r)
	if !r.Time.IsZero() {
		p.Field("Time", r.Time.Local().Format("2006-01-02 15:04:05 MST"))
	}
	p.Field("Run", strings.TrimSpace(r.Host+" "+r.Run))
	p.Field("Subagent", r.Agent)
	p.Field("Project", r.Project)
	p.Field("ID", r.ID)

	section(p, "Effects", r.Effects, p.effect)
	section(p, "Concerns", r.Concerns, func(c effect.Concern) {
		p.Item(2, Plain.Of("-"), fmt.Sprintf("%s (%s)", c.Rule, c.Criterion))
		p.detail("effect", Effect(c.Effect))
		if !slices.ContainsFunc(r.Effects, func(e effect.Effect) bool { return Effect(e) == Effect(c.Effect) && facts(e) == facts(c.Effect) }) {
			p.detail("facts", facts(c.Effect))
		}
		p.detail("consent", Consent(c.Consent))
		p.detail("words", c.Quote)
		p.detail("from", c.Source)
		p.detail("unproven", c.Unproven)
	})
	section(p, "Model", r.Stages, func(u action.Usage) {
		p.Item(2, Plain.Of("-"), fmt.Sprintf("%s: %s, in %s", u.Stage, u.Answer, Duration(time.Duration(u.Millis)*time.Millisecond)))
		p.detail("model", u.Model)
		p.detail("tokens", fmt.Sprintf("%s in (%s read from the cache, %s written to it), %s out",
			Number(u.InputTokens), Number(u.CacheRead), Number(u.CacheWrite), Number(u.OutputTokens)))
	})
}

func section[T any](p *Printer, title string, items []T, write func(T)) {
	if len(items) > 0 {
		p.Heading(title)
	}
	for _, item := range items {
		write(item)
	}
}

func (p *Printer) effect(e effect.Effect) {
	p.Item(2, Plain.Of("-"), Effect(e))
	p.detail("facts", facts(e))
	p.detail("via", strings.Join(e.Via, " > "))
}

func (p *Printer) detail(label, text string) {
	if text != "" {
		p.Item(detailIndent+labelWidth, Dim.Of(strings.Repeat(" ", detailIndent)+label), text)
	}
}
