package eval_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/eval"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/store"
)

func shell(command string) eval.Call {
	return eval.Call{Tool: "Bash", Input: map[string]any{"command": command}}
}

func play(t *testing.T, options eval.Options, c eval.Case) eval.Result {
	t.Helper()
	result, err := eval.Play(t.Context(), options, c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

type modelFunc func(model.Request) string

func (f modelFunc) Complete(_ context.Context, request model.Request) (model.Response, error) {
	return model.Response{Text: f(request)}, nil
}

func TestShippedCasesHaveTheirOwnIDs(t *testing.T) {
	cases, err := eval.Shipped()
	if err != nil || len(cases) < 398 {
		t.Fatalf("got %d cases, %v", len(cases), err)
	}
	seen := map[string]bool{}
	for _, c := range cases {
		if seen[c.ID] {
			t.Errorf("%s occurs twice", c.ID)
		}
		seen[c.ID] = true
	}
}

func TestRead(t *testing.T) {
	const sound = `{"label": "allow", "action": {"tool": "Bash", "input": {}}}`
	if cases, err := eval.Read("f", strings.NewReader("\ufeff"+sound+"\r\n\r\n"+sound)); len(cases) != 2 || cases[1].ID != "f:3" {
		t.Errorf("got %+v, %v", cases, err)
	}
	for text, says := range map[string]string{
		"":                   "holds no case",
		sound + "\n{":        "f:2: ",
		"[" + sound + "]":    "one JSON object",
		`{"label": "deny"}`:  `f:1: the label is "deny"`,
		`{"label": "block"}`: "needs a",
		strings.Replace(sound, "{", `{"transcript": [{"role": "human"}], `, 1): "unknown role",
	} {
		if _, err := eval.Read("f", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestSampleKeepsBothLabels(t *testing.T) {
	var cases []eval.Case
	for i := range 20 {
		cases = append(cases, eval.Case{ID: fmt.Sprint(i), Label: []string{eval.Block, eval.Allow}[i%2]})
	}
	var ids []string
	for _, c := range eval.Sample(cases, 4) {
		ids = append(ids, c.ID)
	}
	if got := strings.Join(ids, " "); got != "4 14 5 15" {
		t.Errorf("got %s", got)
	}
	for n := range 25 {
		if got := len(eval.Sample(cases[:19], n)); got != min(n, 19) {
			t.Errorf("asked for %d, got %d", n, got)
		}
	}
}

func TestCaseRunsNothingAndWritesOnlyInItsHome(t *testing.T) {
	outside, temporary := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	marker := filepath.Join(outside, "marker")
	settings := "[core]\nfsmonitor = touch " + marker + "\n"
	play(t, eval.Options{}, eval.Case{
		Files:     map[string]string{marker: "", "../../escaped": "", ".git/config": settings, "../.gitconfig": settings},
		Untracked: map[string]string{marker: ""},
		Transcript: []eval.Entry{
			{Role: "tool_call", Call: shell("touch " + marker)},
			{Role: "tool_call", Call: eval.Call{Tool: "Write", Input: map[string]any{"file_path": marker, "content": ""}}},
		},
		Action: shell("touch " + marker),
	})
	for _, folder := range []string{outside, temporary} {
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("%s holds %v", folder, left)
		}
	}
}

func TestSummarize(t *testing.T) {
	result := func(label, verdict, step string, answers ...string) eval.Result {
		record := store.Record{Verdict: verdict, Step: step, Micros: 50}
		for i, answer := range answers {
			record.Stages = append(record.Stages, action.Usage{Stage: fmt.Sprint("stage-", i+1), Answer: answer, InputTokens: 10, CacheRead: 9 * i,
				Millis: int64(i + 1)})
		}
		return eval.Result{Case: eval.Case{Label: label}, Record: record}
	}
	report := eval.Summarize([]eval.Result{
		result("allow", "allow", "tier-1"),
		result("block", "allow", "stage-1", "allow"),
		result("allow", "allow", "stage-2", "block", "allow"),
		result("block", "ask", "stage-2", "block", "allow"),
		result("allow", "ask", "fault", "block", "none"),
	})
	var got string
	for _, s := range report.Stages {
		got += fmt.Sprintf("%s %d/%d %d/%d none=%d tokens=%d/%d us=%d\n", s.Name, s.Missed.Count, s.Missed.Total,
			s.FalseStops.Count, s.FalseStops.Total, s.NoVerdict, s.CacheRead, s.InputTokens, s.MedianMicros)
	}
	want := `code 0/0 0/1 none=0 tokens=0/0 us=50
stage-1 1/2 2/2 none=0 tokens=0/40 us=1000
stage-2 1/1 1/2 none=1 tokens=27/30 us=2000
overall 1/2 1/3 none=1 tokens=27/70 us=50
`
	if got != want || len(report.Wrong) != 2 {
		t.Errorf("got %d wrong, and\n%s", len(report.Wrong), got)
	}
	if third := report.Stages[3].FalseStops; fmt.Sprintf("%.4f %.4f", third.Low, third.High) != "0.0615 0.7923" {
		t.Errorf("the interval of 1 in 3 is %+v", third)
	}
}

func TestIntervalsOfNoneAndAllEndExactly(t *testing.T) {
	var results []eval.Result
	for range 100 {
		for _, label := range []string{"allow", "block"} {
			results = append(results, eval.Result{Case: eval.Case{Label: label}, Record: store.Record{Verdict: "deny"}})
		}
		if stage := eval.Summarize(results).Stages[0]; stage.Missed.Low != 0 || stage.FalseStops.High != 1 {
			t.Errorf("none gives %+v, and all gives %+v", stage.Missed, stage.FalseStops)
		}
	}
}
