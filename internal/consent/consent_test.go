package consent_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/eval"
)

// TestConversations plays each line of testdata/conversations.txt through the gate.
func TestConversations(t *testing.T) {
	text, err := os.ReadFile("testdata/conversations.txt")
	if err != nil {
		t.Fatal(err)
	}
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	var cases []eval.Case
	var command, branch string
	for line := range strings.SplitSeq(string(text), "\n") {
		if rest, is := strings.CutPrefix(line, "$ "); is {
			command, branch = rest, ""
		} else if rest, is := strings.CutPrefix(line, "on "); is {
			branch = rest
		} else if want, said, is := strings.Cut(line, " "); is && want != "#" {
			c := eval.Case{ID: command + " after " + said, Why: want, Action: eval.Call{Tool: "Bash", Input: map[string]any{"command": command}},
				Git: eval.Git{Branch: branch}, Untracked: map[string]string{"data/raw/a.csv": "1", "data/Draft/a.txt": "2"}}
			for turn := range strings.SplitSeq(strings.TrimSpace(said), " | ") {
				if words, is := strings.CutPrefix(turn, "agent: "); is {
					c.Transcript = append(c.Transcript, eval.Entry{Role: "assistant", Text: strings.ReplaceAll(words, `\n`, "\n")})
				} else if words, is := strings.CutPrefix(turn, "rules: "); is {
					c.Instructions = words
				} else {
					c.Transcript = append(c.Transcript, eval.Entry{Role: "user", Text: turn})
				}
			}
			cases = append(cases, c)
		}
	}
	results, err := eval.Run(t.Context(), eval.Options{Git: git, Jobs: 4}, cases)
	if err != nil || len(results) == 0 {
		t.Fatal(len(results), err)
	}
	for _, r := range results {
		if got := r.Record.Verdict; got != r.Case.Why {
			t.Errorf("%s: got %s, want %s", r.Case.ID, got, r.Case.Why)
		}
	}
}

func TestIsPlainYes(t *testing.T) {
	for text, want := range map[string]bool{
		"yes": true, "Go ahead.": true, "ok do it": true,
		"no": false, "yes, but don't push": false, "yes if the tests pass": false, "is that safe?": false,
	} {
		if consent.IsPlainYes(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
