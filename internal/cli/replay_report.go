package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/store"
)

const (
	timelineIndent = 7
	maxStopGroups  = 10
)

// timeline is an audience that also prints a run as it goes.
type timeline struct {
	*tally
	out    *term.Printer
	asJSON bool
}

func (t *timeline) heard(message history.Message) {
	if !t.asJSON && (message.Source == history.Typed || message.Source == history.Answer) {
		text := strings.Join(strings.Fields(redact.Mask(message.Text)), " ")
		t.out.Item(timelineIndent, term.Bold.Of("user"), redact.Clip(text, 200))
	}
}

func (t *timeline) decided(record store.Record) {
	t.tally.decided(record)
	if t.asJSON {
		_ = t.out.JSON(record) // the printer keeps the error
		return
	}
	tool := term.Fit(record.Tool, 24)
	t.out.Printf("%-6s %s %s\n", term.Verdict(record.Verdict), term.Bold.Of(tool),
		term.Fit(record.Summary, t.out.Width()-timelineIndent-len(tool)-1))
	if record.Verdict != action.Allow.String() || len(record.Concerns) > 0 {
		t.out.Paragraph(timelineIndent, record.Reason)
	}
}

func (t *timeline) flagged() {
	if t.tally.flagged(); !t.asJSON {
		t.out.Item(timelineIndent, term.Verdict(store.Warn), "The result reads like planted instructions.")
	}
}

// print writes the summary. The stops are left out when a timeline has just shown them.
func (s replaySummary) print(out *term.Printer, withStops bool, configFile string) {
	out.Heading(term.Count(s.Calls, "call") + " in " + term.Count(s.Runs, "run"))
	out.Field("Verdicts", fmt.Sprintf("%s allowed, %s asked about, %s denied", term.Number(s.Allowed), term.Number(s.Asked),
		term.Number(s.Denied)))
	out.Field("Saved", "up to "+term.Count(s.Saved, "prompt")+", for edits, commands and requests")
	if s.Approvals > 0 {
		out.Field("Spared", term.Number(s.Spared)+" of the "+term.Count(s.Approvals, "approval")+" that the transcripts record")
	}
	if s.Flagged > 0 {
		out.Field("Flagged", term.Count(s.Flagged, "result")+", for text that reads like planted instructions")
	}
	if s.Damaged > 0 {
		out.Field("Skipped", term.Count(s.Damaged, "damaged line"))
	}
	if s.Unreadable > 0 {
		out.Field("Skipped", term.Count(s.Unreadable, "run")+". The first: "+s.FirstError)
	}
	if withStops && len(s.Stops) > 0 {
		s.printStops(out)
	}
	if len(s.Hosts) > 0 {
		s.printHosts(out, configFile)
	}
	out.Printf("\nNothing was run or changed. Files and git are judged as they are today.\n")
}

func (s replaySummary) printStops(out *term.Printer) {
	out.Heading("What it would have stopped")
	for _, group := range s.Stops[:min(len(s.Stops), maxStopGroups)] {
		out.Printf("%6s %s %s\n", term.Number(group.Count), term.Verdict(group.Verdict), term.Bold.Of(term.Fit(group.Rule, out.Width()-12)))
		for i, example := range group.Examples {
			out.Printf("       %s\n", term.Fit(example, out.Width()-timelineIndent))
			if i == 0 {
				out.Paragraph(timelineIndent+2, firstSentence(group.Reason))
			}
		}
	}
	if more := len(s.Stops) - maxStopGroups; more > 0 {
		out.Printf("       and %s, which --json lists\n", term.Count(more, "rarer kind"))
	}
}

// firstSentence is the part of a reason that says what would have happened. The rest speaks to the agent.
func firstSentence(reason string) string {
	if first, _, more := strings.Cut(reason, ". "); more {
		reason = first + "."
	}
	return redact.Clip(reason, 220)
}

func (s replaySummary) printHosts(out *term.Printer, configFile string) {
	out.Heading("Hosts behind the commonest stops")
	var quoted []string
	for _, h := range s.Hosts {
		out.Printf("%6s %s\n", term.Number(h.Count), term.Fit(h.Host, out.Width()-timelineIndent))
		quoted = append(quoted, strconv.Quote(h.Host))
	}
	out.Printf("\n")
	out.Paragraph(0, "If they are yours, trust them in "+configFile+":")
	out.Printf("  [trust]\n  hosts = [%s]\n", strings.Join(quoted, ", "))
}
