// Package opencode connects the gate to OpenCode, through a plugin that forwards its events to the hook.
package opencode

import (
	"path/filepath"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

const name = "opencode"

// Host is OpenCode.
type Host struct{}

var (
	_ host.Host      = Host{}
	_ host.Installer = Host{}
)

// Profile implements host.Host.
func (Host) Profile() *action.Profile { return &profile }

var profile = action.Profile{
	Name:         name,
	Title:        "OpenCode",
	Instructions: []string{"~/.config/opencode/AGENTS.md", "~/.claude/CLAUDE.md", "AGENTS.md", "CLAUDE.md", "CONTEXT.md"},
	Prompts: []string{
		".opencode/{command,commands,agent,agents,skill,skills}/**", ".agents/skills/**",
		"~/.config/opencode/{command,commands,agent,agents,skill,skills}/**",
	},
	// A plugin or a custom tool runs inside OpenCode, where it can undo the gate's own plugin.
	Settings: []string{
		"opencode.json", "opencode.jsonc", ".opencode/{plugin,plugins,tool,tools}/**", "~/.config/opencode/config.json",
		"~/.config/opencode/{plugin,plugins,tool,tools}/**", "/etc/opencode/**", "/Library/Application Support/opencode/**",
	},
	Loosening:   []string{"plugin", "permission", "gardefou", "tool.execute.before"},
	Unhooking:   []string{"plugin", "tool.execute.before"},
	Protected:   []string{".opencode/**", "~/.config/opencode/**", "~/.local/share/opencode/**"},
	Transcripts: []string{"~/.local/share/opencode/opencode*.db*", "~/.local/share/opencode/storage/**"},
	Credentials: []string{"~/.local/share/opencode/auth.json", "~/.local/share/opencode/mcp-auth.json"},
	Notes:       []string{".opencode/plans/**/*.md", "~/.local/share/opencode/plans/**/*.md", "~/.local/share/opencode/tool-output/**"},
	WorkAreas:   []string{"~/.local/share/opencode/worktree/*/*"},
	Tools:       tools,
	CLI: action.CLI{
		Programs: []string{"opencode", "opencode-ai"},
		Harmless: []string{
			"--version", "-v", "--help", "-h", "completion", "models", "stats", "mcp list", "agent list", "session list",
			"providers list", "auth list",
		},
		Configures: []string{"mcp", "agent", "plugin", "plug", "providers", "auth", "db", "import", "upgrade", "uninstall"},
		Unguarded:  []string{"--auto", "--yolo", "--dangerously-skip-permissions"},
		HooksOff:   []string{"--pure"},
		HooksOffEnv: []string{
			"OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_CONFIG_DIR", "OPENCODE_TEST_HOME", "XDG_CONFIG_HOME", "HOME",
		},
	},
}

// home is the folder of the user's settings.
func home(env host.Env) string { return filepath.Join(env.Folder("XDG_CONFIG_HOME", ".config"), name) }
