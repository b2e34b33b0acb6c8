package config_test

import (
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/config"
)

const (
	tight = "rules.deny = ['A']\nrules.ask = ['B']\ntrust.production = ['blue']\n"
	loose = `rules.allow = ['C']
trust.hosts = ['a.test']
trust.remotes = ['a.test/team/*']
policy.off = ['tunnel']
classifier.hard_deny = ['ours']
commands = {acme = 'run', mine = 'read'}
`
)

func (f files) accepted(t *testing.T) config.Loaded {
	t.Helper()
	loaded := f.load(t)
	for _, proposal := range loaded.Proposals {
		same(t, loaded.Accept(proposal), nil)
	}
	return loaded
}

func TestAProjectOnlyTightensUntilItIsAccepted(t *testing.T) {
	loaded := files{project: tight + loose}.load(t)
	same(t, loaded.Config, config.Config{Trust: config.Trust{Production: []string{"blue"}}})
	same(t, loaded.RuleFiles[0].Rules, config.Rules{Deny: []string{"A"}, Ask: []string{"B"}})
	same(t, loaded.Proposals[0].Settings, []string{"rules.allow: C", "trust.hosts: a.test", "trust.remotes: a.test/team/*",
		"policy.off: tunnel", "classifier.hard_deny: ours", "commands: acme = run", "commands: mine = read"})
	same(t, len(files{project: tight}.load(t).Proposals), 0)
}

func TestAnAcceptedProjectAddsToTheUsersSettings(t *testing.T) {
	loaded := files{user: "commands.mine = 'delete'\ntrust.hosts = ['b.test']", project: tight + loose}.accepted(t)
	same(t, loaded.Config, config.Config{
		Trust:      config.Trust{Hosts: []string{"b.test", "a.test"}, Remotes: []string{"a.test/team/*"}, Production: []string{"blue"}},
		Policy:     config.Policy{Off: []string{"tunnel"}},
		Classifier: config.Classifier{HardDeny: []string{"$defaults", "ours"}},
		Commands:   map[string]string{"acme": "run", "mine": "delete"},
	})
	same(t, len(loaded.RuleFiles), 1)
	same(t, loaded.RuleFiles[0].Rules, config.Rules{Allow: []string{"C"}, Deny: []string{"A"}, Ask: []string{"B"}})
}

func TestWhatAProjectCanNeverSet(t *testing.T) {
	for _, line := range []string{"mode = 'shadow'", "MODE = 'shadow'", "model = {provider = 'ollama'}", "model.review = 'all'",
		"lock = ['trust']",
		"probe.url = 'https://a.test'", "log.keep_days = 1", "trust.folders = ['/']", "policy.ask_instead = true", "undo.off = true"} {
		loaded := files{project: "commands.acme = 'run'\n" + line}.accepted(t)
		same(t, loaded.Config, config.Config{Commands: map[string]string{"acme": "run"}})
		if len(loaded.Notices) != 1 || !strings.Contains(loaded.Notices[0], "a project cannot set") {
			t.Errorf("%s: %q", line, loaded.Notices)
		}
	}
}

func TestTheMachineBindsAnAcceptedProject(t *testing.T) {
	loaded := files{machine: "lock = ['rules.allow', 'trust', 'policy.off', 'commands']", project: loose}.accepted(t)
	same(t, loaded.Config, config.Config{Lock: loaded.Lock, Classifier: config.Classifier{HardDeny: []string{"$defaults", "ours"}}})
	same(t, len(loaded.RuleFiles), 0)

	loaded = files{machine: "commands.acme = 'delete'", project: "commands = {'acme purge' = 'read', other = 'run'}"}.accepted(t)
	same(t, loaded.Commands, map[string]string{"acme": "delete", "other": "run"})
}

func TestABadValueIsAFaultOnlyOnceAccepted(t *testing.T) {
	loaded := files{project: "rules.allow = ['C']\ncommands.acme = 'rnu'"}.load(t)
	if err := loaded.Accept(loaded.Proposals[0]); err == nil || !strings.Contains(err.Error(), ".gardefou.toml:2:") {
		t.Error(err)
	}
	same(t, len(loaded.RuleFiles), 0)
}

func TestLineEndsDoNotChangeTheDigest(t *testing.T) {
	digest := func(text string) string { return files{project: text}.load(t).Proposals[0].Digest }
	same(t, digest("\ufeff"+strings.ReplaceAll(loose, "\n", "\r\n")), digest(loose))
	same(t, digest(loose+"# more") == digest(loose), false)
}

func TestAnyFileMayTightenToGuard(t *testing.T) {
	const guard, enforce, shadow = "mode = 'guard'", "mode = 'enforce'", "mode = 'shadow'"
	for f, want := range map[files]string{
		{user: guard}:                      config.Guard,
		{user: guard + "\noops = 1"}:       config.Guard,
		{machine: enforce, user: guard}:    config.Guard,
		{machine: guard, user: enforce}:    config.Guard,
		{machine: enforce, project: guard}: config.Guard,
		{user: shadow, project: guard}:     config.Guard,
		{user: guard, project: enforce}:    config.Guard,
		{machine: shadow, project: guard}:  config.Shadow,
	} {
		if loaded, _ := config.Load(f.write(t)); loaded.Mode != want {
			t.Errorf("%+v: got %q", f, loaded.Mode)
		}
	}
}
