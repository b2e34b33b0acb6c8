package copilot

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host/hosttest"
)

func TestRoundTrip(t *testing.T) {
	h, env := Host{t.TempDir()}, hosttest.Env(t)
	setup := hosttest.Setup(h, env)
	hosttest.RoundTrip(t, h, setup)
	hosttest.Write(t, h.hooksFile(setup), `{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "mine"}]}}`)
	hosttest.RoundTrip(t, h, setup)
	setup.Project = filepath.Join(env.Home, "project")
	hosttest.RoundTrip(t, h, setup)
}

func TestHealth(t *testing.T) {
	const hooks, off = ".copilot/hooks/gardefou.json", `{"disableAllHooks":true}`
	const key = "9e9b600c535b66aee043a65e5f09820f006bc5b6c92cb7d764869e41e7571e2b" // as Copilot reports it for the preToolUse handler below
	for _, c := range []struct{ name, file, old, text, want string }{
		{"sound", ".copilot/settings.json", "", `{"disabledHooks":["0b21"]}`, ""},
		{"off in the project", "project/.github/copilot/settings.json", "", off, "switches all hooks off"},
		{"off locally", "project/.github/copilot/settings.local.json", "", off, "switches all hooks off"},
		{"off in Claude Code's settings", "project/.claude/settings.json", "", off, ".claude/settings.json switches all hooks off"},
		{"off for the user", ".copilot/settings.json", "", off, "switches all hooks off"},
		{"another hooks file is off", "project/.github/hooks/other.json", "", off, ""},
		{"its own file is off", hooks, "{", `{"disableAllHooks":true,`, "disables the hook"},
		{"disabled by key", ".copilot/settings.json", "", `{"disabledHooks":["` + key + `"]}`, "disables the hook"},
		{"managed only", "etc/managed-settings.json", "", `{"allowManagedHooksOnly":true}`, "only managed hooks"},
		{"broken settings", "project/.github/copilot/settings.json", "", "{", "settings.json: line 1"},
		{"event missing", hooks, `"permissionRequest"`, `"preCompact"`, "not registered for permissionRequest"},
	} {
		t.Run(c.name, func(t *testing.T) {
			env := hosttest.Env(t)
			h := Host{filepath.Join(env.Home, "etc")}
			setup := hosttest.Setup(h, env)
			setup.Command = []string{"/bin/gardefou", "hook", name}
			hosttest.Apply(t, h.Install, setup)
			path, text := filepath.Join(env.Home, c.file), c.text
			if c.old != "" {
				text = strings.Replace(hosttest.Read(t, path), c.old, c.text, 1)
			}
			hosttest.Write(t, path, text)
			hosttest.Diagnoses(t, h, env, c.want)
		})
	}
}
