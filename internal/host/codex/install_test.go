package codex

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

func TestRoundTrip(t *testing.T) {
	h := Host{t.TempDir()}
	env := hosttest.Env(t)
	hosttest.RoundTrip(t, h, hosttest.Setup(h, env))

	hosttest.Write(t, filepath.Join(env.Home, ".codex/hooks.json"),
		`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}`)
	hosttest.RoundTrip(t, h, hosttest.Setup(h, env))

	setup := hosttest.Setup(h, env)
	setup.Project = filepath.Join(env.Home, "project")
	hosttest.RoundTrip(t, h, setup)
}

func TestTheHashIsTheOneThatCodexRecords(t *testing.T) {
	r := hooks.Registration{Event: hooks.PreToolUse}
	r.Handler = hooks.Handler{Type: "command", Command: "gate hook codex || exit 1", Timeout: 60, OnFailure: "block"}
	if got, want := hash(r), "sha256:cde395be28757db46e135a2f1e07f674a0de71cc2a76400aa7c60292d7d9e646"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// approvals is what approving the hooks in a file adds to config.toml.
func approvals(t *testing.T, file string) (config string) {
	registered, err := registry.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range registered {
		config += fmt.Sprintf("[hooks.state.'%s:%s:0:0']\ntrusted_hash = %q\n", file, snakeCase(r.Event), hash(r))
	}
	return config
}

func TestHealth(t *testing.T) {
	const off = "[features]\nhooks = false\n"
	for _, c := range []struct {
		name, file string
		// old becomes text in the file, or with no old, text is the file. The hooks are approved before that
		// if stale is set, and otherwise after.
		old, text, want string
		stale           bool
	}{
		{name: "sound", file: "project/.codex/config.toml", text: "\ufeff[features]\r\nhooks = true\r\n"},
		{name: "never approved", file: ".codex/config.toml", stale: true, want: "not approved"},
		{name: "changed since approval", file: ".codex/hooks.json", old: "60", text: "90", stale: true, want: "not approved"},
		{name: "disabled in /hooks", file: ".codex/config.toml", old: "trusted_hash", text: "enabled = false\ntrusted_hash", stale: true,
			want: "disabled for SessionStart"},
		{name: "off for the user", file: ".codex/config.toml", old: "[hooks.state", text: off + "[hooks.state", stale: true,
			want: "switches all hooks off"},
		{name: "off in the project", file: "project/.codex/config.toml", text: off, want: "project/.codex/config.toml switches all hooks off"},
		{name: "off by its old name", file: "project/.codex/config.toml", text: "features.codex_hooks = false", want: "switches all hooks off"},
		{name: "off for the machine", file: "etc/requirements.toml", text: off, want: "switches all hooks off"},
		{name: "managed only", file: "etc/requirements.toml", text: "allow_managed_hooks_only = true", want: "only managed hooks"},
		{name: "broken settings", file: "project/.codex/config.toml", text: "\n[features", want: "config.toml: line 2"},
		{name: "fails open", file: ".codex/hooks.json", old: `"block"`, text: `"continue"`, want: "would run if the hook"},
		{name: "narrowed", file: ".codex/hooks.json", old: "\"PreToolUse\": [\n      {", text: `"PreToolUse": [{"matcher": "Read",`,
			want: "only for"},
		{name: "event missing", file: ".codex/hooks.json", old: "UserPromptSubmit", text: "PreCompact",
			want: "not registered for UserPromptSubmit"},
	} {
		t.Run(c.name, func(t *testing.T) {
			env := hosttest.Env(t)
			h := Host{filepath.Join(env.Home, "etc")}
			hosttest.Apply(t, h.Install, hosttest.Setup(h, env))
			approve := func() {
				hosttest.Write(t, filepath.Join(env.Home, ".codex/config.toml"), approvals(t, h.hooksFile(host.Setup{Env: env})))
			}
			approve()
			path, text := filepath.Join(env.Home, c.file), c.text
			if c.old != "" {
				text = strings.Replace(hosttest.Read(t, path), c.old, c.text, 1)
			}
			if hosttest.Write(t, path, text); !c.stale {
				approve()
			}
			hosttest.Diagnoses(t, h, env, c.want)
		})
	}
}

func TestAProjectsHookNeedsTrustAndMustBeTheOnlyOne(t *testing.T) {
	h, env := Host{t.TempDir()}, hosttest.Env(t)
	user, project := hosttest.Setup(h, env), hosttest.Setup(h, env)
	project.Project = filepath.Join(env.Home, "project")
	config := filepath.Join(env.Home, ".codex/config.toml")

	hosttest.Apply(t, h.Install, project)
	hosttest.Write(t, config, approvals(t, h.hooksFile(project)))
	hosttest.Diagnoses(t, h, env, "does not trust")
	hosttest.Write(t, config, hosttest.Read(t, config)+fmt.Sprintf("[projects.'%s']\ntrust_level = 'trusted'\n", project.Project))
	hosttest.Diagnoses(t, h, env, "")
	hosttest.Apply(t, h.Install, user)
	hosttest.Write(t, config, hosttest.Read(t, config)+approvals(t, h.hooksFile(user)))
	hosttest.Diagnoses(t, h, env, "counted twice")
}
