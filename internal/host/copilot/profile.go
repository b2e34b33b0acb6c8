// Package copilot connects the gate to GitHub Copilot CLI.
package copilot

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

const name = "copilot"

// Host is Copilot CLI.
type Host struct {
	// System is the folder of the machine's own settings for Copilot. Empty means the system's.
	System string
}

var (
	_ host.Host      = Host{}
	_ host.Installer = Host{}
	_ host.Borrower  = Host{}
)

// Profile implements host.Host.
func (Host) Profile() *action.Profile { return &profile }

var profile = action.Profile{
	Name:  name,
	Title: "Copilot CLI",
	Instructions: []string{
		"~/.copilot/copilot-instructions.md", "~/.copilot/instructions/**/*.instructions.md",
		"AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md",
		".github/instructions/**/*.instructions.md",
	},
	Imports: true,
	Prompts: []string{
		".github/instructions/**", ".github/prompts/**", ".github/agents/**", ".github/skills/**", ".agents/skills/**",
		"~/.copilot/instructions/**", "~/.copilot/agents/**", "~/.copilot/skills/**",
	},
	Settings: []string{
		"~/.copilot/settings.json", "~/.copilot/config.json", "~/.copilot/permissions-config.json", "~/.copilot/hooks/**",
		".github/hooks/*.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
		".claude/settings.json", ".claude/settings.local.json", "/etc/github-copilot/**",
	},
	Loosening: []string{
		"disableAllHooks", "disabledHooks", "allowManagedHooksOnly", "hooks", "trustedFolders", "allowedUrls",
		"defaultPermissionMode", "tool_approvals",
	},
	// A project's hooks run only in a trusted folder.
	Unhooking:   []string{"trustedfolders"},
	Protected:   []string{".copilot/**", ".github/copilot/**", ".github/hooks/**", ".github/extensions/**", ".github/mcp.json", ".mcp.json"},
	Transcripts: []string{"~/.copilot/session-state/*/events.jsonl", "~/.copilot/session-store.db*"},
	Credentials: []string{"~/.copilot/config.json", "~/.copilot/mcp-oauth-config/**"},
	Notes: []string{
		"~/.copilot/session-state/*/plan.md", "~/.copilot/session-state/*/files/**", "~/.copilot/session-state/*/research/**",
	},
	Tools: tools,
	CLI: action.CLI{
		Programs: []string{"copilot", "@github/copilot"},
		Harmless: []string{
			"--version", "-v", "version", "--help", "-h", "help", "completion", "config --list", "mcp list", "mcp get",
			"plugin list", "skill list",
		},
		Configures: []string{"config", "login", "mcp", "plugin", "skill", "sandbox", "update"},
		Unguarded: []string{
			"--yolo", "--allow-all", "--allow-all-tools", "--allow-all-paths", "--allow-all-urls", "--allow-tool", "--trust-folder",
		},
		HooksOff:    []string{"--config-dir"},
		HooksOffEnv: []string{"COPILOT_HOME", "HOME"},
	},
}

// home is the folder of the user's settings and transcripts.
func home(env host.Env) string { return env.Folder("COPILOT_HOME", ".copilot") }
