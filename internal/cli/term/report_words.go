package term

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/undo"
	"github.com/gardefou/gardefou/internal/workspace"
)

// phrase is a trusted format, and the strings of others that fill it. Each medium has its own way to keep those as text.
type phrase struct {
	format string
	others []string
}

func say(format string, others ...string) phrase { return phrase{format, others} }

func (p phrase) and(next phrase) phrase {
	return phrase{p.format + next.format, slices.Concat(p.others, next.others)}
}

func (p phrase) filled(quote func(string) string) string {
	args := make([]any, len(p.others))
	for i, other := range p.others {
		args[i] = quote(other)
	}
	return fmt.Sprintf(p.format, args...)
}

func (p phrase) String() string { return p.filled(func(text string) string { return text }) }

// finding is one item of a report.
type finding struct {
	id   string
	what string
	why  phrase
}

type chapter struct {
	title    string
	style    Style
	findings []finding
}

const dayAndTime = "Jan 2 15:04"

// scopeOf says what a report with decisions in it covers.
func scopeOf(r report.Report) phrase {
	from, to := r.From.Local().Format(dayAndTime), r.To.Local().Format(dayAndTime)
	period := say(", " + strings.Join(slices.Compact([]string{from, to}), " to "))
	if run := r.Runs[0]; len(r.Runs) == 1 {
		return say("%s in %s, run %s", run.Host, filepath.Base(run.Project), fmt.Sprintf("%.8s", run.Run)).and(period)
	}
	return say(Count(len(r.Runs), "run") + " in " + Count(len(projectsOf(r)), "project")).and(period)
}

func projectsOf(r report.Report) map[string]bool {
	projects := map[string]bool{}
	for _, run := range r.Runs {
		projects[run.Project] = true
	}
	return projects
}

func countsOf(r report.Report) string {
	c := r.Counts
	return fmt.Sprintf("%s: %s allowed, %s asked, %s denied.", Count(c.Calls(), "call"), Number(c.Allow), Number(c.Ask), Number(c.Deny))
}

// alertsOf returns sentences on what must not be missed.
func alertsOf(r report.Report) (alerts []string) {
	var stopped, waiting int
	for _, run := range r.Runs {
		if run.Stopped {
			stopped++
		} else if run.Waiting {
			waiting++
		}
	}
	note := func(format string, n int, noun string) {
		if n > 0 {
			alerts = append(alerts, fmt.Sprintf(format, Count(n, noun)))
		}
	}
	note("The breaker stopped %s.", stopped, "run")
	note("The breaker holds %s until you approve a call.", waiting, "run")
	note("Shadow mode did not enforce %s.", r.Shadow, "verdict")
	note("The log has %s.", r.Damaged, "damaged line")
	return alerts
}

func costsOf(r report.Report) (costs []phrase) {
	for _, c := range r.Cost {
		requests := Count(c.Requests, "request")
		if c.Unanswered > 0 {
			requests += " (" + Number(c.Unanswered) + " unanswered)"
		}
		tokens := fmt.Sprintf("%s tokens in (%s cached), %s out", Number(c.Input), Number(c.CacheRead), Number(c.Output))
		costs = append(costs, say("%s: "+requests+", "+tokens+".", cmp.Or(c.Model, "model")))
	}
	if len(costs) == 0 {
		return []phrase{say("No model was called.")}
	}
	return costs
}

func chaptersOf(r report.Report) []chapter {
	several := len(projectsOf(r)) > 1
	place := func(why phrase, project string) phrase {
		if several {
			return say("%s: ", filepath.Base(project)).and(why)
		}
		return why
	}
	findings := func(entries []*report.Entry, why func(*report.Entry) phrase) (found []finding) {
		for _, e := range entries {
			f := finding{e.ID, callOf(e), place(why(e), e.Project)}
			if e.Times > 1 {
				f.why = f.why.and(say(", " + Count(e.Times, "time")))
			}
			found = append(found, f)
		}
		return found
	}
	var losses []finding
	for _, loss := range r.Undo {
		losses = append(losses, finding{loss.Save.ID, lostNames(loss), place(whenSaved(loss), loss.Save.Project)})
	}
	return []chapter{
		{"Risky, and let through", Yellow, findings(r.Risky, whyLetThrough)},
		{"Blocked, and not cleared since", Red, findings(r.Blocked, whyBlocked)},
		{"Flagged", Magenta, findings(r.Flagged, whyFlagged)},
		{"Can be put back", Green, losses},
	}
}

// callOf names a path from its project, which saves room and keeps the home folder out of a pull request.
func callOf(e *report.Entry) string {
	if filepath.IsAbs(e.Summary) && workspace.Within(e.Summary, e.Project) {
		return e.Tool + " " + workspace.Relative(e.Summary, e.Project)
	}
	return cmp.Or(e.Summary, e.Tool)
}

func whyLetThrough(e *report.Entry) phrase {
	var why phrase
	switch word := e.Word; word.By {
	case report.ByShadow:
		why = say("shadow mode left it to the agent")
	case report.ByHost:
		why = say(Outcome(store.Overridden))
	case report.ByModel:
		why = say("on the model's judgement")
	case report.ByRule:
		why = say("by your rule %s", word.Quote)
	case report.ByWords:
		why = say(`on your words "%s"`, word.Quote)
	default:
		why = say(Outcome(store.Approved))
	}
	return why.and(say(" (%s)", e.Rule))
}

func whyBlocked(e *report.Entry) phrase {
	state := "denied"
	switch {
	case e.Outcome == store.Approved:
		state = "approved, but not tried again"
	case e.Outcome == store.Declined:
		state = "asked, and turned down"
	case e.Verdict == action.Ask.String():
		state = "asked, and no answer seen"
	}
	if e.Step == string(action.StepBreaker) && e.Rule != "" {
		return say(state+" (%s, %s)", e.Step, e.Rule)
	}
	return say(state+" (%s)", cmp.Or(e.Rule, e.Step))
}

// whyFlagged never quotes planted text, since agents read reports and pull requests too.
func whyFlagged(e *report.Entry) phrase {
	switch {
	case len(e.Passages) > 0:
		return say("planted text, " + Count(len(e.Passages), "passage"))
	case e.Step == store.StepUndo:
		return say("vanished, and no decision accounts for it")
	}
	return say("%s", e.Reason)
}

// lostNames lists the first of what a save can put back.
func lostNames(loss report.Loss) string {
	const most = 5
	var names []string
	for _, ref := range loss.Refs {
		names = append(names, strings.TrimSpace(ref.Remote+" "+ref.Name))
	}
	for _, item := range loss.Items {
		names = append(names, workspace.Relative(item.Path, loss.Save.Project))
	}
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + Number(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}

func whenSaved(loss report.Loss) phrase {
	var states []string
	missing, changed := loss.Count()
	if missing > 0 {
		states = append(states, Number(missing)+" missing")
	}
	if changed > 0 {
		states = append(states, Number(changed)+" changed")
	}
	if loss.Save.Reason == undo.ForTurn {
		return say(strings.Join(states, ", ") + " since a turn began")
	}
	return say(strings.Join(states, ", ")+" after %s", loss.Save.Call)
}
