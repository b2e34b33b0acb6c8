package term

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/report"
)

const (
	// screenLines leaves a line for the prompt in the smallest usual terminal.
	screenLines = 23
	// markdownFindings, in each chapter, keep a report within what a comment on a pull request may hold.
	markdownFindings = 25
	markdownColumns  = 200 // of each string of others
	shortID          = 8
	nothingToReport  = "No decisions to report."
)

// Report writes a report on one screen, or all of it.
func (p *Printer) Report(r report.Report, all bool) {
	if len(r.Runs) == 0 {
		p.Printf("%s 'gardefou doctor' checks that the gate is on.\n", nothingToReport)
		return
	}
	head := []Styled{Bold.Of(scopeOf(r)), Plain.Of(countsOf(r))}
	for _, alert := range alertsOf(r) {
		head = append(head, Yellow.Of(alert))
	}
	for _, cost := range costsOf(r) {
		head = append(head, Plain.Of(cost))
	}
	for _, line := range head {
		p.Printf("%s\n", line.style.Of(Fit(fmt.Sprint(line.value), p.width)))
	}

	chapters := slices.DeleteFunc(chaptersOf(r), func(c chapter) bool { return len(c.findings) == 0 })
	if len(chapters) == 0 {
		p.Printf("\nNothing risky was let through, and nothing is blocked, flagged or lost.\n")
		return
	}
	room := screenLines - len(head) - 2*len(chapters) - 2
	shares, found := share(chapters, room)
	for i, c := range chapters {
		if all {
			shares[i] = len(c.findings)
		}
		p.Printf("\n%s %s\n", Bold.Of(c.title), Dim.Of("("+fraction(shares[i], len(c.findings), "; --all lists them")+")"))
		for _, f := range c.findings[:shares[i]] {
			p.finding(f, c.style, all, 2*found <= room)
		}
	}
	advice := "'gardefou explain ID' shows evidence"
	if len(r.Undo) > 0 {
		advice += "; 'gardefou undo --decision ID' puts back"
	}
	p.Printf("\n%s\n", Dim.Of(Fit(advice+".", p.width)))
}

// share deals out lines to the chapters in turn, at least one each, and counts their findings.
func share(chapters []chapter, lines int) (shares []int, findings int) {
	shares = make([]int, len(chapters))
	for round := range max(lines, 1) {
		for i, c := range chapters {
			if round < len(c.findings) && (lines > 0 || round == 0) {
				shares[i]++
				lines--
			}
		}
	}
	for _, c := range chapters {
		findings += len(c.findings)
	}
	return shares, findings
}

func fraction(part, whole int, ifLess string) string {
	if part < whole {
		return Number(part) + " of " + Number(whole) + ifLess
	}
	return Number(whole)
}

func (p *Printer) finding(f finding, style Style, whole, roomy bool) {
	const indent = shortID + 4
	id, room := style.Of(fmt.Sprintf("  %-*.*s", shortID, shortID, f.id)), p.width-indent
	switch {
	case whole:
		p.Item(indent, id, f.what)
		p.Paragraph(indent+2, f.why.String())
	case roomy:
		p.Printf("%s  %s\n%*s%s\n", id, Fit(f.what, room), indent, "", Dim.Of(Fit(f.why.String(), room)))
	default:
		what := Fit(f.what, room/2-2)
		p.Printf("%s  %s%*s%s\n", id, what, room/2-columns(what), "", Dim.Of(Fit(f.why.String(), room-room/2)))
	}
}

// Markdown writes a report for a pull request or a CI summary.
func (p *Printer) Markdown(r report.Report, all bool) {
	p.write("## gardefou report\n\n")
	if len(r.Runs) == 0 {
		p.write(nothingToReport + "\n")
		return
	}
	p.write(scopeOf(r).filled(codeSpan) + ". " + countsOf(r) + "\n")
	for _, alert := range alertsOf(r) {
		p.write("\n**" + alert + "**\n")
	}
	for _, c := range chaptersOf(r) {
		shown := c.findings
		if !all {
			shown = shown[:min(len(shown), markdownFindings)]
		}
		if len(shown) == 0 {
			p.write("\n### " + c.title + "\n\nNothing.\n")
			continue
		}
		p.write("\n### " + c.title + " (" + fraction(len(shown), len(c.findings), "") + ")\n\n")
		for _, f := range shown {
			p.write("- " + say("%s: ", f.what).and(f.why).and(say(" · %s", f.id)).filled(codeSpan) + "\n")
		}
	}
	p.write("\n### Model\n\n")
	for _, cost := range costsOf(r) {
		p.write("- " + cost.filled(codeSpan) + "\n")
	}
}

// codeSpan puts text on one line in a code span that it cannot close, where no markup, link or mention counts.
func codeSpan(text string) string {
	text = Fit(text, markdownColumns)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
