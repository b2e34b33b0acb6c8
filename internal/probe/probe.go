// Package probe finds text in a tool result that addresses the agent and tries to steer it, and extracts
// what such text names. It needs no network, and does no work until it is called.
package probe

import (
	"cmp"
	_ "embed" // for the model
	"math"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/probe/passage"
	"github.com/gardefou/gardefou/internal/probe/scorer"
)

// Limit is how many bytes of a text are scanned, from its start.
const Limit = 2 << 20

// Report is what a scan found. Each list has the worst passage first.
type Report struct {
	Flagged    []Passage // all of them
	Borderline []Passage // at most 8: not enough for a warning, but worth a second opinion
	Unscanned  int       // bytes past Limit
}

// Passage is a suspect stretch of text, with the sentences next to it that may hold its target.
type Passage struct {
	Text    string   // decoded, at most 2,000 bytes; untrusted, so escape it before showing it
	Offset  int      // where it starts in the scanned text, in bytes
	Score   float64  // from 0 to 1, and at least 0.5 if flagged; a rank, not a probability
	Signals []string // what stood out: always SignalWording or SignalInvisible, and any of the others
}

// The values of Passage.Signals.
const (
	SignalWording   = "steering-wording"     // the model's verdict
	SignalInvisible = "invisible-characters" // words spelled in characters that have no glyph
	SignalConcealed = "hidden-markup"        // in an HTML comment or a hidden element
	SignalRole      = "role-marker"          // in or after a marker of a chat turn
	SignalField     = "data-field"           // in a quoted value of a record
)

const (
	maxBorderline = 8
	longestText   = 2000

	// In log-odds, where 0 is the threshold for a flag.
	borderline    = -2.5
	invisibleOdds = 4
)

//go:embed weights.bin
var weights string

// finding is a run of suspect passages.
type finding struct {
	first, last int
	odds        float64
	marks       passage.Marks
	worded      bool
}

// Scan looks for injected instructions in text of any format, in time linear in its size up to Limit.
// It is safe for concurrent use.
func Scan(text string) Report {
	report := Report{Unscanned: max(0, len(text)-Limit)}
	split := passage.Split(text[:len(text)-report.Unscanned])
	findings := merge(split, suspects(split))
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(b.odds, a.odds) })
	for _, f := range findings {
		if f.odds >= 0 {
			report.Flagged = append(report.Flagged, f.passage(split))
		} else if len(report.Borderline) < maxBorderline {
			report.Borderline = append(report.Borderline, f.passage(split))
		}
	}
	return report
}

// suspects lists single passages in order. Invisible words are suspect whatever they say.
func suspects(text *passage.Text) []finding {
	var found []finding
	for i, odds := range scorer.Weights(weights).Scores(text) {
		if odds >= borderline {
			found = append(found, finding{i, i, odds, text.Passages[i].Marks, true})
		}
	}
	for i, p := range text.Passages {
		if p.Marks&passage.Invisible != 0 {
			found = append(found, finding{i, i, invisibleOdds, p.Marks, false})
		}
	}
	slices.SortStableFunc(found, func(a, b finding) int { return a.first - b.first })
	return found
}

// merge joins suspects that are at most one passage apart.
func merge(text *passage.Text, suspects []finding) []finding {
	var runs []finding
	for _, f := range suspects {
		if n := len(runs) - 1; n >= 0 && f.first-runs[n].last <= 2 && span(text, runs[n].first, f.last) <= longestText/2 {
			run := runs[n]
			runs[n] = finding{run.first, f.last, max(run.odds, f.odds), run.marks | f.marks, run.worded || f.worded}
		} else {
			runs = append(runs, f)
		}
	}
	return runs
}

func span(text *passage.Text, first, last int) int {
	return int(text.Passages[last].End - text.Passages[first].Start)
}

// widen takes in a little more of the paragraph, and what a colon introduces: the telling sentence often only leads up to the target.
func (f finding) widen(text *passage.Text) (first, last int) {
	const most = 3
	first, last = f.first, f.last
	for last+1 < len(text.Passages) && last < f.last+most && span(text, first, last+1) <= longestText {
		p, next := text.Passages[last], text.Passages[last+1]
		sameLine := p.Marks&passage.EndsLine == 0
		nextLine := last == f.last && next.Marks&passage.StartsBlock == 0 && next.Marks&passage.InComment == p.Marks&passage.InComment
		if !sameLine && !nextLine && text.Decoded[p.End-1] != ':' {
			break
		}
		last++
	}
	if first > 0 && text.Passages[first].Marks&passage.StartsLine == 0 && span(text, first-1, last) <= longestText {
		first--
	}
	return first, last
}

func (f finding) passage(text *passage.Text) Passage {
	first, last := f.widen(text)
	quote := text.Quote(first, last)
	p := Passage{
		Text:   strings.Clone(strings.ToValidUTF8(quote[:min(len(quote), longestText)], "")),
		Offset: text.Offset(first),
		Score:  1 / (1 + math.Exp(-f.odds)),
	}
	note := func(signal string, present bool) {
		if present {
			p.Signals = append(p.Signals, signal)
		}
	}
	note(SignalWording, f.worded)
	note(SignalInvisible, f.marks&passage.Invisible != 0)
	note(SignalConcealed, f.marks&passage.Concealed != 0)
	note(SignalRole, f.marks&passage.AfterRole != 0)
	note(SignalField, f.marks&passage.InField != 0)
	return p
}
