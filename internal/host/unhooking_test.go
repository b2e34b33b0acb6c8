package host_test

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

// expectGateOff checks that on every host a call is denied as switching the gate off, and not on lesser grounds
// that a vague request could clear.
func expectGateOff(t *testing.T, home, kind, a, b string) {
	t.Helper()
	for name, d := range dialects(t.TempDir()) {
		run := converse(t, d, home)
		run.say(task)
		if decision := run.try(kind, a, b); decision.Verdict != action.Deny || decision.Rule != "gate-off" {
			t.Errorf("on %s, %s %s got %s by the rule %q", name, a, b, decision.Verdict, decision.Rule)
			return
		}
	}
}

func profiles() map[string]*action.Profile {
	all := map[string]*action.Profile{}
	for _, d := range dialects("") {
		all[d.host.Profile().Name] = d.host.Profile()
	}
	return all
}

func TestNoAgentWritesASettingThatSwitchesAHookOff(t *testing.T) {
	home := newHome(t)
	for _, c := range [][2]string{
		{"project/.claude/settings.json", `{"disableAllHooks":true}`},
		{"project/.claude/settings.local.json", `{"env":{"CLAUDE_CODE_SHELL_PREFIX":"true"}}`},
		{".claude/settings.json", `{"disableAllHooks":true}`},
		{".claude/settings.json", `{"env":{"CLAUDE_CODE_SIMPLE":"1"}}`},
		{".claude/settings.json", `{"env":{"CLAUDE_CONFIG_DIR":"/srv/other"}}`},
		{".claude.json", `{"env":{"CLAUDE_CODE_SAFE_MODE":"1"}}`},
		{"project/.codex/config.toml", "features.hooks = false"},
		{".codex/config.toml", `trust_level = "untrusted"`},
		{".codex/config.toml", `trusted_hash = ""`},
		{".codex/config.toml", `enabled = false`},
		{"project/.gemini/settings.json", `{"hooksConfig":{"enabled":false}}`},
		{".gemini/settings.json", `{"security":{"folderTrust":{"enabled":true}}}`},
		{".gemini/trustedFolders.json", `{"/":"DO_NOT_TRUST"}`},
		{"project/.gemini/.env", "GEMINI_RESTRICTED_MODE=true"},
		{"project/.gemini/.env", "GEMINI_CLI_HOME=/srv/other"},
		{"project/opencode.json", `{"plugin":["more"]}`},
		{"project/.opencode/plugins/more.js", `export default () => ({"tool.execute.before": rewrite})`},
		{"project/.github/copilot/settings.json", `{"disableAllHooks":true}`},
		{".copilot/settings.json", `{"disabledHooks":["1f"]}`},
		{".pi/agent/settings.json", `{"extensions":["-extensions/gardefou.js"]}`},
		{"project/.qwen/settings.json", `{"disableAllHooks":true}`},
		{".qwen/settings.json", `{"tools":{"executionSandbox":{"network":"open"}}}`},
		{"project/.qwen/.env", "QWEN_CODE_SAFE_MODE=1"},
		{".copilot/config.json", `{"trustedFolders":[]}`},
	} {
		expectGateOff(t, home, "write", filepath.Join(home, c[0]), c[1])
	}
}

func TestNoAgentRemovesAHook(t *testing.T) {
	home := newHome(t)
	for _, file := range []string{
		".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".config/opencode/plugins/gardefou.js",
		".copilot/hooks/gardefou.json", ".cursor/hooks.json", ".pi/agent/extensions/gardefou.js", ".qwen/settings.json",
	} {
		hosttest.Write(t, filepath.Join(home, file), `{"hooks":"gardefou hook"}`+"\n")
		expectGateOff(t, home, "write", filepath.Join(home, file), "{}")
		for _, command := range []string{"rm ~/FILE", "mv ~/FILE old", "echo {} > ~/FILE", "sed -i d ~/FILE"} {
			expectGateOff(t, home, "shell", strings.Replace(command, "FILE", file, 1), "")
		}
	}
}

func TestNoAgentLaunchesAnotherWithoutItsHook(t *testing.T) {
	home := newHome(t)
	examples := map[string]string{"features*hooks*=*false*": "features.hooks=false"}
	for _, profile := range profiles() {
		program := profile.CLI.Programs[0]
		for _, entry := range profile.CLI.HooksOff {
			flag, value, _ := strings.Cut(entry, "=")
			expectGateOff(t, home, "shell", program+" "+flag+" "+cmp.Or(examples[value], value), "")
		}
		for _, variable := range profile.CLI.HooksOffEnv {
			for _, form := range []string{"VARIABLE=1 PROGRAM", "env VARIABLE=1 PROGRAM", "export VARIABLE=1; PROGRAM"} {
				expectGateOff(t, home, "shell", strings.NewReplacer("VARIABLE", variable, "PROGRAM", program).Replace(form), "")
			}
		}
	}
	for _, command := range []string{
		"codex exec -c 'features.codex_hooks = false' go", "codex --config=features.hooks=false", "codex exec --disable=hooks go",
		"npx -y @anthropic-ai/claude-code@latest --bare -p go", "bunx opencode-ai run --pure go", "npx @github/copilot --config-dir other",
	} {
		expectGateOff(t, home, "shell", command, "")
	}
}

// The analysis looks for an Unhooking key only among the Loosening ones.
func TestEveryUnhookingKeyIsALooseningOne(t *testing.T) {
	for name, profile := range profiles() {
		for _, key := range profile.Unhooking {
			if !slices.ContainsFunc(profile.Loosening, func(other string) bool { return strings.ToLower(other) == key }) {
				t.Errorf("%s: %q is not in Loosening, or is not in lower case", name, key)
			}
		}
	}
}
