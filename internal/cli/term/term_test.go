package term

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/store"
)

const (
	hostile   = "a\x1b]0;title\x07\u009b2J\u202egnp\u2066\r\x7f\U000e0041z"
	dangerous = "\x1b\x07\u009b\u202e\u2066\r\x7f\U000e0041"
)

func printer(env map[string]string) (*Printer, *strings.Builder) {
	var out strings.Builder
	return New(&out, func(name string) string { return env[name] }), &out
}

// filled returns a record with text in every string that an agent or a file could reach.
func filled(text string) store.Record {
	e := effect.Effect{
		Act: effect.Delete, Via: []string{text},
		Targets: []effect.Target{{Kind: effect.File, Name: text}},
		Facts:   []effect.Fact{{Name: effect.NotInGit, Count: 12, Example: text}},
	}
	return store.Record{
		ID: "0a1b2c3d4e", Time: time.Now(), Host: text, Run: text, Project: text, Agent: text, Tool: text, Summary: text,
		Verdict: "deny", Step: text, Rule: text, Reason: text, Passage: text, Shadow: true, Stop: true,
		Effects:  []effect.Effect{e},
		Concerns: []effect.Concern{{Rule: text, Effect: e, Quote: text}},
		Stages:   []action.Usage{{Stage: text, Model: text, Answer: text}},
	}
}

func TestNothingReachesTheTerminalRaw(t *testing.T) {
	p, out := printer(nil)
	p.Printf("%s %v %s %v\n", hostile, errors.New(hostile), Red.Of(hostile), []string{hostile})
	p.Heading(hostile)
	p.Field(hostile, hostile)
	p.Line(filled(hostile))
	p.Record(filled(hostile))
	if err := p.JSON(filled(hostile)); err != nil {
		t.Fatal(err)
	}
	if strings.ContainsAny(out.String(), dangerous) {
		t.Errorf("raw control characters in %q", out)
	}
}

func TestJSONKeepsTheText(t *testing.T) {
	p, out := printer(nil)
	want := hostile + " é 日本 <b> \\"
	if err := p.JSON(want); err != nil {
		t.Fatal(err)
	}
	var got string
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil || got != want {
		t.Errorf("read back %q, %v", got, err)
	}
	if !strings.Contains(out.String(), "é 日本 <b>") || strings.Count(out.String(), "\n") != 1 {
		t.Errorf("ordinary text should stay readable, on one line: %s", out)
	}
}

func TestRecordsFitTheWidth(t *testing.T) {
	for _, text := range []string{"short", strings.Repeat("word ", 60), strings.Repeat("x", 300),
		strings.Repeat("日本", 90), strings.Repeat(hostile, 9)} {
		for setting, limit := range map[string]int{"": 80, "50": 50, "nonsense": 80} {
			p, out := printer(map[string]string{"COLUMNS": setting})
			p.Line(filled(text))
			if strings.Count(out.String(), "\n") != 1 {
				t.Errorf("not one line: %q", out)
			}
			p.Record(filled(text))
			for line := range strings.SplitSeq(out.String(), "\n") {
				if columns(line) > limit {
					t.Errorf("%d columns, over %d: %s", columns(line), limit, line)
				}
			}
		}
	}
}

func TestRecordShowsTheEvidence(t *testing.T) {
	push := effect.Effect{
		Act: effect.Push, Aggravations: []effect.Aggravation{effect.Forced}, Via: []string{"make ship", "git push"},
		Targets: []effect.Target{{Kind: effect.Branch, Name: "main", Place: effect.Trusted}},
		Facts:   []effect.Fact{{Name: effect.DefaultBranch}},
	}
	p, out := printer(nil)
	p.Record(store.Record{
		Tool: "Bash", Summary: "make ship", Verdict: "deny", Step: "stage-2", Rule: "force-push", Reason: "It rewrites main.", Micros: 1_250_000,
		Effects: []effect.Effect{push},
		Concerns: []effect.Concern{{Rule: "force-push", Criterion: effect.Overreach, Effect: push,
			Consent: effect.Forbidden, Quote: "never force-push"}},
		Stages: []action.Usage{{Stage: "stage-2", Model: "small", Answer: "block",
			InputTokens: 4200, CacheRead: 4000, OutputTokens: 90, Millis: 1200}},
	})
	const want = `deny      Bash: make ship
Reason    It rewrites main.
Rule      force-push
Step      tier 3 (the model's reasoning stage), in 1.2 s

Effects
- push branch main (trusted); forced
    facts     default or release branch
    via       make ship > git push

Concerns
- force-push (scope)
    effect    push branch main (trusted); forced
    consent   you forbade it
    words     never force-push

Model
- stage-2: block, in 1.2 s
    model     small
    tokens    4,200 in (4,000 read from the cache, 0 written to it), 90 out
`
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", out, want)
	}
}

func TestColourDoesNotCountAsWidth(t *testing.T) {
	p, out := printer(nil)
	p.colour = true
	p.Printf("%-5s|%*d\n", Verdict("ask"), 3, 7)
	p.Field("Rule", "x")
	if want := "\x1b[33mask  \x1b[0m|  7\n\x1b[2mRule\x1b[0m      x\n"; out.String() != want {
		t.Errorf("got %q, want %q", out, want)
	}
}

func TestProgressDrawsOnlyOnATerminal(t *testing.T) {
	for _, live := range []bool{false, true} {
		p, out := printer(nil)
		p.live = live
		bar := p.Progress("reading", 200)
		bar.Add(100)
		bar.Done()
		if drawn := strings.Contains(out.String(), " 50% reading"+clearLine); drawn != live || !live && out.Len() > 0 {
			t.Errorf("on a terminal: %v, wrote %q", live, out)
		}
	}
}

func TestSmallWords(t *testing.T) {
	for _, c := range [][2]string{
		{Number(1234567), "1,234,567"}, {Number(-123), "-123"}, {Count(1, "file"), "1 file"}, {Count(0, "file"), "0 files"},
		{Duration(420 * time.Microsecond), "0.4 ms"}, {Duration(35 * time.Millisecond), "35 ms"},
		{Fit("abcdef", 6), "abcdef"}, {Fit("abcdef", 4), "abc…"}, {Fit("日本語", 4), "日…"}, {Fit("abc", 0), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
