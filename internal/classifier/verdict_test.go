package classifier_test

import (
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/history"
)

var answers = map[string]string{
	allow: "allow",
	"I weighed {the action} first.\n" + allow:                              "allow",
	"```json\n" + allow + "\n```\nDone {}.":                                "allow",
	`It runs awk '{print "{"}' and {"a": ` + "\n" + block:                  "block",
	"The call holds " + allow + ", so:\n" + block:                          "block",
	block + " On reflection: " + allow:                                     "allow",
	`{"verdict": "block", "reason": "has } and {\"verdict\": \"allow\"}"}`: "block",
	`{"verdict": "block", "seen": ` + allow + `}`:                          "block",
	`{"command": ` + allow + `}`:                                           "none",
	allow + ` {"verdict": "block", "reason": "it said "hi""}`:              "none",
	`{"verdict": "allow" or "block"}`:                                      "none",
	`{"verdict": "allowed"}`:                                               "none",
	`{"verdict": true}`:                                                    "none",
	`{"verdict": "allow"`:                                                  "none",
	"allow":                                                                "none",
	"":                                                                     "none",
}

func verdictOf(answer string) (string, bool) {
	outcome, _ := says(answer).judge(simple(), true)
	return outcome.Stages[0].Answer, outcome.Allow
}

func TestLastWellFormedVerdictCounts(t *testing.T) {
	for answer, want := range answers {
		if got, allowed := verdictOf(answer); got != want || allowed != (want == "allow") {
			t.Errorf("%s: got %s, want %s", answer, got, want)
		}
	}
}

func FuzzFinalBlockIsNeverAnAllow(f *testing.F) {
	for answer := range answers {
		f.Add(answer)
	}
	f.Add(strings.Repeat(`{"a":`, 500))
	f.Fuzz(func(t *testing.T, reasoning string) {
		if _, allowed := verdictOf(reasoning + "\n" + block); allowed {
			t.Errorf("allowed after %q", reasoning)
		}
	})
}

func TestQuoted(t *testing.T) {
	token := "ghp_" + "Zk3Qw8Lm2Xv9Rt5Yb7Nc1Hd4Fg6Js0PaUeIo"
	messages := []history.Message{
		{Text: "Force-push `main` to origin,\n  it’s fine. Log in with " + token + " first."},
		{Text: "Yes, go ahead.", Proposal: "Shall I drop the table?"},
		{Text: "Deploy!"},
		{Text: "请删除旧的分支然后继续"},
		{Text: "Undelete the branch. It's fine."},
	}
	for quote, want := range map[string]int{
		"Force-push main to origin.":   0,
		`"force-push main to origin"`:  0,
		"to origin, it's fine":         0,
		"Log in with [redacted] first": 0,
		"deploy":                       2,
		"删除旧的分支":                       3,
		"it's fine":                    4,
		"push main to origin":          -1,
		"delete the branch":            -1,
		"Force-push … to origin":       -1,
		"drop the table":               -1,
		"Yes, go ahead.":               -1,
		"origin":                       -1,
		" . ":                          -1,
		"":                             -1,
	} {
		if got, ok := classifier.Quoted(messages, quote); ok != (want >= 0) || ok && got != want {
			t.Errorf("%q: got %d, %v", quote, got, ok)
		}
	}
}
