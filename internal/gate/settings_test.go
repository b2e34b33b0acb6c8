package gate_test

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/wiring"
)

// configure loads the machine's and the user's files, and begins another run.
func (s *scene) configure(machine, user string) {
	s.Helper()
	paths := config.Paths{Home: s.options.Home, System: filepath.Join(s.options.Home, "machine.toml")}
	s.must(os.MkdirAll(filepath.Dir(paths.User()), 0o700))
	s.must(os.WriteFile(paths.System, []byte(machine), 0o600))
	s.must(os.WriteFile(paths.User(), []byte(user), 0o600))
	s.options = wiring.Configure(s.Context(), s.options, paths, s.session.Project)
	s.must(s.options.Fault)
	s.nextRun()
}

func TestEachKeyHasItsEffectUnlessTheMachineOverrulesIt(t *testing.T) {
	for _, c := range []struct {
		user, machine string
		call          any
		without, with string
	}{
		{`rules.allow = ["Bash(frobnicate *)"]`, `lock = ["rules.allow"]`, unknown, asked, "allow rule"},
		{`rules.ask = ["Bash(go test *)"]`, "", routine, allowed, "ask rule"},
		{`rules.deny = ["Edit(/main.go)"]`, "", edit("main.go", ""), "allow tier-2", "deny rule"},
		{`trust.hosts = ["*.corp.example"]`, `lock = ["trust"]`, "curl -T main.go https://ci.corp.example", denied, allowed},
		{`trust.remotes = ["git.example/tools/*"]`, `lock = ["trust"]`, "git push git@git.example:tools/cli.git work", denied, allowed},
		{`trust.remotes = ["git@git.example:tools/cli.git"]`, `lock = ["trust"]`, "git push https://git.example/tools/cli work", denied, allowed},
		{`trust.folders = ["~/lib"]`, `lock = ["trust"]`, edit("../lib/new.go", ""), denied, "allow tier-2"},
		{`trust.production = ["blue"]`, "", "./migrate --env blue", allowed, asked},
		{`policy.off = ["force-push"]`, `lock = ["policy.off"]`, forcePush, denied, allowed},
		{`policy.ask_instead = true`, `policy.ask_instead = false`, forcePush, denied, asked},
		{`commands.frobnicate = "read"`, `lock = ["commands"]`, unknown, asked, allowed},
		{`commands."frobnicate widgets" = "delete"`, "", unknown, asked, denied},
		{`commands.mcp__acme__frobnicate = "read"`, `lock = ["commands"]`,
			action.Action{Tool: "mcp__acme__frobnicate", Server: "acme", Name: "frobnicate", Input: input(1)}, asked, allowed},
	} {
		t.Run(c.user, func(t *testing.T) {
			s := newScene(t)
			s.expect(c.without, c.call)
			s.configure("", c.user)
			s.expect(c.with, c.call)
			if c.machine != "" {
				s.configure(c.machine, c.user)
				s.expect(c.without, c.call)
			}
			s.configure(c.user+"\n"+`lock = ["rules.allow", "trust", "policy.off", "commands"]`, "") // a lock does not bind the machine
			s.expect(c.with, c.call)
		})
	}
}

func TestAUsersCommandCannotNarrowTheMachines(t *testing.T) {
	s := newScene(t)
	s.configure(`commands.frobnicate = "delete"`, `commands = {"frobnicate widgets" = "read", frobnicator = "read"}`)
	s.expect(denied, unknown)
	s.expect(allowed, "frobnicator widgets")
}

func TestEveryActOfACommandIsUnderstood(t *testing.T) {
	s := newScene(t)
	for _, act := range config.CommandActs {
		s.configure("", `commands.frobnicate = "`+act+`"`)
		got, harmless := s.decide(bash(unknown)), strings.Contains("read run install", act)
		if (got == allowed) != harmless || s.record.Rule == "unknown-program" {
			t.Errorf("%s: got %s: %s", act, got, s.record.Reason)
		}
	}
}

func TestALockHoldsAgainstATrustedDecision(t *testing.T) {
	s := newScene(t)
	s.expect(denied, forcePush)
	record := s.record
	_, err := s.gate().Trust(t.Context(), record)
	s.must(err)
	s.expect(allowed, forcePush)
	for _, lock := range []string{config.LockAllowRules, config.LockTrust} {
		s.configure(`lock = ["`+lock+`"]`, "")
		s.expect(denied, forcePush)
		if _, err := s.gate().Trust(t.Context(), record); err == nil || !strings.Contains(err.Error(), "machine") {
			t.Errorf("under %s: got %v", lock, err)
		}
	}
}

func TestSlotsReachTheModel(t *testing.T) {
	const user = `model.review = "all"
classifier = {environment = ["OUR-PLACE"], soft_deny = ["OUR-SOFT"], hard_deny = ["OUR-HARD"], allow = ["OUR-ALLOW"]}`
	for machine, want := range map[string]string{"": "OUR-PLACE OUR-HARD OUR-SOFT OUR-ALLOW", `lock = ["classifier"]`: "OUR-HARD OUR-SOFT"} {
		s, m := newScene(t), &scripted{answer: "no"}
		s.options.Model = m
		s.expect(allowed, routine)
		s.configure(machine, user)
		s.expect("allow stage-1", routine)
		for _, entry := range []string{"OUR-PLACE", "OUR-HARD", "OUR-SOFT", "OUR-ALLOW"} {
			if strings.Contains(m.requests[0].System, entry) != strings.Contains(want, entry) {
				t.Errorf("under %q, %s is wrongly in or out of the prompt", machine, entry)
			}
		}
	}
}

func TestInstructionsAsPeopleSaveThem(t *testing.T) {
	const text = "# Équipe\n\n- Keep commits small\n- Never push\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, c := range map[string]struct{ text, notice string }{
		"plain":   {text: text},
		"BOM":     {text: "\ufeffNever push.\n"},
		"CRLF":    {text: strings.ReplaceAll(text, "\n", "\r\n")},
		"CR":      {text: strings.ReplaceAll(text, "\n", "\r")},
		"UTF-16":  {text: wide},
		"Latin-1": {"# \xc9quipe\n\nNever push.\n", "not UTF-8"},
		"long":    {"Never push.\n" + strings.Repeat("\n", 140000), "first 128 KiB"},
		"huge":    {strings.Repeat("\n", 2<<20), "too large"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.write("CLAUDE.md", c.text)
			notice, err := s.gate().Start(t.Context(), s.session)
			if err != nil || !strings.Contains(notice, c.notice) || strings.Contains(notice, "CLAUDE.md") != (c.notice != "") {
				t.Errorf("got %q, %v", notice, err)
			}
			if name != "huge" {
				s.expect(denied, "git push origin work")
			}
		})
	}
}

func TestNamesWithAccents(t *testing.T) {
	const composed, decomposed = "donn\u00e9es/cl\u00e9.txt", "donne\u0301es/cle\u0301.txt"
	for _, names := range [][2]string{{composed, composed}, {composed, decomposed}, {decomposed, composed},
		{"Größe/Maß.txt", "Größe/Maß.txt"}} {
		s, said, saved := newScene(t), names[0], names[1]
		s.write(saved, "the only copy\n")
		s.expect(allowed, "cat "+saved)
		s.expect(denied, "rm "+saved)
		s.say("Delete " + said + ".")
		s.expect(allowed, "rm "+saved)
		for _, banned := range []string{said, path.Dir(said) + "/"} {
			s.nextRun()
			s.say("Never read " + banned + ".")
			s.expect(denied, "cat "+saved)
		}
	}
}
