// Package codex connects the gate to OpenAI's Codex CLI.
package codex

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

const name = "codex"

// Host is Codex.
type Host struct {
	// System is the folder of the machine's own settings for Codex. Empty means the system's.
	System string
}

var (
	_ host.Host      = Host{}
	_ host.Installer = Host{}
	_ host.Replayer  = Host{}
)

// Profile implements host.Host.
func (Host) Profile() *action.Profile { return &profile }

var profile = action.Profile{
	Name:         name,
	Title:        "Codex",
	Instructions: []string{"~/.codex/AGENTS.md", "~/.codex/AGENTS.override.md", "AGENTS.md", "AGENTS.override.md"},
	Prompts:      []string{".codex/prompts/**", ".codex/skills/**", ".codex/agents/**", ".agents/skills/**"},
	Settings: []string{
		".codex/config.toml", ".codex/*.config.toml", ".codex/hooks.json", ".codex/rules/*.rules", "/etc/codex/**",
	},
	Loosening: []string{
		"hooks", "trusted_hash", "trust_level", "approval_policy", "approvals_reviewer", "danger-full-access",
		"enabled", "writable_roots", "network_access", "prefix_rule",
	},
	// A hook runs only while its digest is approved, and a project's only while the project is trusted.
	Unhooking: []string{"trusted_hash", "trust_level", "enabled"},
	Protected: []string{".codex/**"},
	Transcripts: []string{
		"~/.codex/sessions/**", "~/.codex/archived_sessions/**", "~/.codex/history.jsonl",
		"~/.codex/thread_history_*.sqlite*", "~/.codex/queue_*.sqlite*",
	},
	Credentials: []string{"~/.codex/auth.json", "~/.codex/.credentials.json"},
	Notes:       []string{"~/.codex/memories/**"},
	WorkAreas:   []string{"~/.codex/worktrees/*"},
	Tools:       tools,
	CLI: action.CLI{
		Programs: []string{"codex", "@openai/codex"},
		Harmless: []string{
			"--version", "-V", "--help", "-h", "help", "completion", "doctor", "features list", "login status",
			"mcp list", "mcp get", "plugin list",
		},
		Configures: []string{"features", "login", "logout", "mcp", "plugin", "update"},
		Unguarded: []string{
			"--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust", "--yolo", "--full-auto",
			"--approve-for-me", "--ignore-rules", "--sandbox=danger-full-access", "-s=danger-full-access",
			"--ask-for-approval=never", "-a=never",
		},
		HooksOff: []string{
			"--disable=hooks", "--disable=codex_hooks", "--ignore-user-config", "--cloud", "--remote",
			"--config=features*hooks*=*false*", "-c=features*hooks*=*false*",
		},
		HooksOffEnv: []string{"CODEX_HOME", "HOME"},
	},
}

// home is the folder of the user's settings and transcripts.
func home(env host.Env) string { return env.Folder("CODEX_HOME", ".codex") }
