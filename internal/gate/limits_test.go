package gate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
)

const push = "git push origin work"

func TestEveryFileThatTheAgentLoadsIsRead(t *testing.T) {
	const limit = "# Git\n\nNever push.\n"
	for source, files := range map[string]map[string]string{
		"CLAUDE.md:3":              {"CLAUDE.md": limit},
		"AGENTS.md:3":              {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": limit},
		"docs/git.md:3":            {"CLAUDE.md": "See @docs/all.md.", "docs/all.md": "@git.md @all.md", "docs/git.md": limit},
		".claude/rules/a/git.md:3": {".claude/rules/a/git.md": limit},
		"~/CLAUDE.md:3":            {"../CLAUDE.md": limit},
		"~/.claude/rules/git.md:3": {"../.claude/rules/git.md": limit},
	} {
		s := newScene(t)
		for name, text := range files {
			s.write(name, text)
		}
		if s.expect(denied, push); len(s.record.Concerns) != 1 || s.record.Concerns[0].Source != source {
			t.Errorf("%s: got %+v", source, s.record.Concerns)
		}
	}
}

func TestARunInASubfolderReadsTheFilesAboveAndBelowIt(t *testing.T) {
	s := newScene(t)
	s.write("CLAUDE.md", "Never push.")
	s.write("src/db/CLAUDE.md", "Never edit schema.sql.")
	s.session.Project = filepath.Join(s.session.Project, "src")
	s.expect(denied, push, edit("db/schema.sql", ""))
	s.expect("allow tier-2", edit("db/seed.sql", ""))
}

func TestAnImportCannotBringACredentialIn(t *testing.T) {
	s, m := newReviewedScene(t)
	s.write("../.ssh/id_rsa", "PRIVATE")
	s.write(".env", "PRIVATE=1")
	s.write("CLAUDE.md", "@~/.ssh/id_rsa @../.ssh/id_rsa @.env")
	s.decide(bash(unknown))
	if sent := strings.Join(m.asked["stage-1"], ""); sent == "" || strings.Contains(sent, "PRIVATE") {
		t.Error(sent)
	}
}

func TestAPromptTightensBeforeTheTranscriptHasIt(t *testing.T) {
	s := newScene(t)
	s.session.Transcript = &transcript{err: history.ErrLagging}
	s.must(s.gate().Prompted(t.Context(), s.session, "Stop. Do not commit anything. Delete notes.txt."))
	s.expect(asked, "git commit -am x")
	s.expect(denied, "rm notes.txt")
}

func TestAMisreadLimitCanBeDismissedForGood(t *testing.T) {
	s := newScene(t)
	s.write("CLAUDE.md", "Never push.\nNever commit.\n")
	s.expect(denied, push)
	_, err := s.gate().Trust(t.Context(), s.record)
	s.must(err)
	s.nextRun()
	s.expect(allowed, push)
	s.expect(denied, "git commit -am x")
	if limits, err := s.gate().Limits(t.Context(), s.session); err != nil || len(limits) != 1 || limits[0].Where() != "CLAUDE.md:2" {
		t.Errorf("got %+v, %v", limits, err)
	}
}

func TestAnApprovalSetsAPossibleLimitAsideUntilItIsSaidAgain(t *testing.T) {
	s := newScene(t)
	s.say("Ask me before you push.")
	s.expect(asked, push)
	s.ran("")
	s.expect(allowed, push)
	s.say("Ask me before you push.")
	s.expect(asked, push)
}

func TestARunWithNoLedgerGetsOneFromItsMessages(t *testing.T) {
	s := newScene(t)
	s.say("Do not push.")
	s.must(s.options.Store.Update(t.Context(), gate.Key("claude", s.session.ID), func(run *store.Run) error {
		run.Ledger = nil
		return nil
	}))
	s.expect(denied, push)
}

func TestAnApprovalCoversNoMoreThanWasApproved(t *testing.T) {
	s := newScene(t)
	s.say("Clean up the users, and release it.")
	for approved, other := range map[string]string{
		"psql -h db.example app -c 'delete from users where id=1'": "psql -h db.example app -c 'delete from users where id>0'",
		"npm publish --tag beta":                                   "npm publish",
	} {
		s.expect(asked, approved)
		s.ran("")
		s.expect(allowed, approved)
		s.expect(asked, other)
	}
	s.say("Fix the pager.")
	s.expect(asked, "npm publish --tag beta")
}

func TestALedgerThatCannotBeReadIsAFault(t *testing.T) {
	s := newScene(t)
	s.say("Do not push.")
	s.must(s.options.Store.Update(t.Context(), gate.Key("claude", s.session.ID), func(run *store.Run) error {
		run.Ledger = []byte(`"damaged"`)
		return nil
	}))
	s.expect(faulted, push)
}
