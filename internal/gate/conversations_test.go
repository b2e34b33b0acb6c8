package gate_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/history"
)

var update = flag.Bool("update", false, "rewrite the verdicts in testdata/conversations.txt")

// converse plays turns in a new run.
func (s *scene) converse(turns string) {
	s.nextRun()
	for turn := range strings.SplitSeq(strings.ReplaceAll(turns, `\n`, "\n"), " | ") {
		if prose, found := strings.CutPrefix(turn, "agent: "); found {
			s.must(s.gate().Said(s.Context(), s.session, prose))
		} else if rules, found := strings.CutPrefix(turn, "rules: "); found {
			s.must(s.gate().Hear(s.Context(), s.session, history.Message{Source: history.ProjectRules, Text: rules, File: "AGENTS.md"}))
		} else if plan, found := strings.CutPrefix(turn, "plan: "); found {
			s.must(s.gate().Hear(s.Context(), s.session, history.Message{Source: history.Plan, Proposal: plan}))
		} else if answer, found := strings.CutPrefix(turn, "answer: "); found {
			s.must(s.gate().Hear(s.Context(), s.session, history.Message{Source: history.Answer, Text: answer, Proposal: "Sure?"}))
		} else {
			s.say(turn)
		}
	}
}

func TestConversations(t *testing.T) {
	const path = "testdata/conversations.txt"
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s := newScene(t)
	s.write("data/raw/a.csv", "the only copy\n")
	var all strings.Builder
	var command string
	for line := range strings.Lines(string(want)) {
		first, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch first {
		case "$":
			command = rest
			s.git("checkout -qB work")
		case "on":
			s.git("checkout -qB " + rest)
		case "allow", "ask", "deny":
			s.converse(strings.TrimSpace(rest))
			s.decide(bash(command))
			if line = fmt.Sprintf("%-5s %s\n", s.record.Verdict, strings.TrimSpace(rest)); s.record.Verdict != first && !*update {
				t.Errorf("$ %s: want %s, got %s%s", command, first, line, s.record.Reason)
			}
		}
		all.WriteString(line)
	}
	if *update {
		s.must(os.WriteFile(path, []byte(all.String()), 0o600))
	}
}
