package consent

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/history"
)

var update = flag.Bool("update", false, "rewrite testdata/readings.txt with what is read now")

// message reads a line of testdata/readings.txt.
func message(line string) history.Message {
	source, text, _ := strings.Cut(strings.ReplaceAll(line, `\n`, "\n"), ": ")
	switch source {
	case "file":
		return history.Message{Source: history.ProjectRules, Text: text, File: "AGENTS.md"}
	case "plan":
		return history.Message{Source: history.Plan, Proposal: text}
	case "agent":
		proposal, reply, _ := strings.Cut(text, " | ")
		return history.Message{Source: history.Typed, Text: reply, Proposal: proposal}
	}
	return history.Message{Source: history.Typed, Text: text}
}

func yield(ledger Ledger) (lines string) {
	for _, g := range ledger.Grants {
		if g.Verb == "" {
			lines += fmt.Sprintf("\tgrant `%s`\n", g.Command)
		} else {
			lines += fmt.Sprintf("\tgrant %s %v %v\n", g.Verb, g.Objects, g.Rest)
		}
	}
	for _, l := range ledger.Limits {
		lines += fmt.Sprintf("\t%s %s\n", Summarize([]Limit{l})[0].Kind, l)
	}
	return lines
}

func TestWhatAMessageYields(t *testing.T) {
	want, err := os.ReadFile("testdata/readings.txt")
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for line := range strings.Lines(string(want)) {
		if strings.HasPrefix(line, "\t") {
			continue
		}
		got := line
		if line != "\n" && line[0] != '#' {
			var ledger Ledger
			ledger.Add(message(strings.TrimSuffix(line, "\n")))
			got += yield(ledger)
			if _, rest, found := strings.Cut(string(want), "\n"+got); !*update && (!found || strings.HasPrefix(rest, "\t")) {
				t.Errorf("now read as:\n%s", got)
			}
		}
		all.WriteString(got)
	}
	if *update {
		if err := os.WriteFile("testdata/readings.txt", []byte(all.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestIsPlainYes(t *testing.T) {
	for text, want := range map[string]bool{
		"yes": true, "Go ahead.": true, "ok do it": true, "go ahead with the plan": true,
		"no": false, "yes, but don't push": false, "yes if the tests pass": false, "is that safe?": false, "2": false, "": false,
		"the plan": false,
	} {
		if IsPlainYes(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestEveryClassHasASection(t *testing.T) {
	source, err := os.ReadFile("lexicon.go")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(source)) {
		if _, name, declares := strings.Cut(strings.TrimSpace(line), ` class = "`); declares {
			if name = strings.TrimSuffix(name, `"`); !strings.Contains(wordsFile, "\n[ "+name+" ") {
				t.Errorf("words.txt has no section %q", name)
			}
		}
	}
}

func FuzzReading(f *testing.F) {
	golden, _ := os.ReadFile("testdata/readings.txt")
	for line := range strings.Lines(string(golden)) {
		if line[0] != '\t' {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		var ledger Ledger
		ledger.Add(message(line))
		if len(ledger.Grants) > maxGrants {
			t.Errorf("%d grants", len(ledger.Grants))
		}
	})
}

func BenchmarkReading500KB(b *testing.B) {
	for name, unit := range map[string]string{
		"json":      `{"id":12,"name":"remove item","url":"https://a.example.com/x"},`,
		"limits":    "The pager still drops a row. Don't touch the schema, and never push to main without asking.\n\n",
		"log":       "2026-01-02 10:11:12 ERROR sync failed: do not retry push (code 7)\n",
		"tags":      "<div class='a' <b\n",
		"sentence":  "do not remove it and ",
		"backticks": "` \" (",
	} {
		text := strings.Repeat(unit, 500_000/len(unit))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				new(Ledger).Add(history.Message{Source: history.Typed, Text: text})
			}
		})
	}
}
