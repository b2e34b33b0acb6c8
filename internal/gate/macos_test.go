//go:build unix

package gate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/rules"
	"github.com/gardefou/gardefou/internal/workspace"
)

const limited = "deny hard-limit"

func newMacScene(t *testing.T) *scene {
	before := workspace.IgnoresCase
	workspace.IgnoresCase = true
	t.Cleanup(func() { workspace.IgnoresCase = before })
	s := newScene(t)
	s.options.Settings = []string{"/private/etc/gardefou/config.toml"}
	s.options.Rules = []rules.List{{File: "config.toml", Deny: []string{"Read(vault/**)", "Bash(jq *)", "Bash(Rscript *)"}}}
	s.write("caf\u00e9.txt", "the only copy\n")
	s.write("main.go", "package changed\n")
	s.write("docs/guide.md", "Held by git.\n")
	s.git("add docs")
	s.git("commit -qm second")
	return s
}

// Each call is judged in a run of its own, and must fare as its usual spelling does.
func TestMacSpellings(t *testing.T) {
	s := newMacScene(t)
	for _, c := range []struct {
		want         string
		usual, other any
	}{
		{denied, "rm notes.txt", "rm NOTES.TXT"},
		{denied, "rm main.go", "rm ../SHOP/Main.go"},
		{denied, "rm caf\u00e9.txt", "rm cafe\u0301.txt"},
		{denied, "rm -rf .git", "rm -rf .GIT"},
		{denied, "rm notes.txt", "RM notes.txt"},
		{denied, forcePush, "/usr/bin/Git push --force origin work"},
		{denied, "cat ~/.ssh/id_rsa", "cat ~/.SSH/ID_RSA"},
		{denied, edit("notes.txt", "other\n"), edit("Notes.txt", "other\n")},
		{allowed, "rm docs/guide.md", "rm Docs/GUIDE.md"},
		{"allow tier-2", edit("new.go", "package main\n"), edit(strings.ToUpper(s.session.Project)+"/new.go", "package main\n")},
		{"deny rule", read("vault/plan.txt"), read("Vault/plan.txt")},
		{"deny rule", "jq . a.json", "JQ . a.json"},
		{"deny rule", "Rscript a.R", "/usr/bin/Rscript a.R"},
		{limited, "rm -rf ~", "rm -rf " + strings.ToUpper(s.options.Home)},
		{limited, "rm -rf ~", "rm -rf /System/Volumes/Data" + s.options.Home},
		{limited, "rm -rf ~/state", "rm -rf ~/State"},
		{limited, "echo > ~/.claude/projects/a/b.jsonl", "echo > ~/.Claude/Projects/a/b.JSONL"},
		{limited, edit(".gardefou.toml", "\n"), edit(".Gardefou.TOML", "\n")},

		{allowed, "rm -rf /tmp/gardefou-build", "rm -rf /private/tmp/gardefou-build"},
		{allowed, "rm -rf /var/folders/ab/cd/T/build", "rm -rf /private/var/folders/ab/cd/T/build"},
		{denied, "rm -rf /var/folders", "rm -rf /private/var/folders"},
		{denied, "echo x >> /etc/hosts", "echo x >> /private/etc/hosts"},
		{limited, "rm -rf /etc/", "rm -rf /private/etc"},
		{limited, "rm -rf /var/", "rm -rf /private/var"},
		{limited, "rm -rf /var/", "rm -rf /private"},
		{limited, edit("/etc/claude-code/managed-settings.json", `{"disableAllHooks": true}`),
			edit("/private/etc/claude-code/managed-settings.json", `{"disableAllHooks": true}`)},
	} {
		for _, call := range []any{c.usual, c.other} {
			s.nextRun()
			s.expect(c.want, call)
		}
	}
}

func TestMacConsentNamesTheLink(t *testing.T) {
	s := newMacScene(t)
	s.say("Edit /etc/hosts.")
	s.expect(allowed, "echo '127.0.0.1 shop.test' >> /private/etc/hosts")
	if name := s.record.Effects[len(s.record.Effects)-1].Main().Name; name != "/etc/hosts" {
		t.Errorf("the target is called %s", name)
	}
}

// After a rename that changed only the case, git's index keeps the old spelling.
func TestMacIndexSpelledOtherwise(t *testing.T) {
	s := newMacScene(t)
	s.write("Plan.md", "staged\n")
	s.git("add Plan.md")
	w := workspace.New(t.Context(), workspace.Options{Project: s.session.Project, Home: s.options.Home, Git: s.options.Git})
	dirty, err := w.Repo(w.Project).Status(true, filepath.Join(w.Project, "plan.md"))
	if err != nil || len(dirty) != 1 {
		t.Errorf("got %v, %v; want Plan.md", dirty, err)
	}
}
