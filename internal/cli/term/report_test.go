package term

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/report"
)

func TestAReportFitsOneScreen(t *testing.T) {
	for _, n := range []int{1, 2, 3, 500} {
		r := report.Report{Runs: []*report.Run{{Stopped: true}}, Shadow: 1, Cost: []*report.Cost{{}, {}}, Undo: make([]report.Loss, n)}
		for i := range n {
			e := &report.Entry{ID: fmt.Sprint(i), Summary: strings.Repeat("長い\n", 90), Reason: strings.Repeat("why ", 90)}
			r.Risky, r.Blocked, r.Flagged = append(r.Risky, e), append(r.Blocked, e), append(r.Flagged, e)
		}
		var out strings.Builder
		New(&out, func(string) string { return "" }).Report(r, false)
		if lines := strings.Count(out.String(), "\n"); lines > screenLines || n > 2 && !strings.Contains(out.String(), "--all lists them") {
			t.Errorf("%d of each take %d lines:\n%s", n, lines, &out)
		}
		for line := range strings.SplitSeq(out.String(), "\n") {
			if columns(line) > defaultWidth {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}

func TestACodeSpanCannotBeLeft(t *testing.T) {
	for text, want := range map[string]string{
		"@team <img src=x> [a](b)": "`@team <img src=x> [a](b)`",
		"a` **b** ``c":             "``` a` **b** ``c ```",
		"`":                        "`` ` ``",
		"a\n\n# b\u202e":           "`a\\n\\n# b\\u202e`",
		"":                         "`  `",
	} {
		if got := codeSpan(text); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
