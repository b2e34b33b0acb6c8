// Package claude connects the gate to Claude Code.
package claude

import (
	"path/filepath"
	"runtime"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

const name = "claude"

// Host is Claude Code. The zero value is ready for use.
type Host struct {
	// Managed is the folder of the settings that an administrator sets; empty means the system's.
	Managed string
}

var (
	_ host.Host       = Host{}
	_ host.Installer  = Host{}
	_ host.Replayer   = Host{}
	_ host.Configured = Host{}
	_ host.FlagReader = Host{}
)

// Profile describes Claude Code's files and command line.
func (Host) Profile() *action.Profile { return &profile }

var profile = action.Profile{
	Name:  name,
	Title: "Claude Code",
	Instructions: []string{
		"/etc/claude-code/CLAUDE.md", "/etc/claude-code/.claude/rules/**/*.md", "/Library/Application Support/ClaudeCode/CLAUDE.md",
		"~/.claude/CLAUDE.md", "~/.claude/rules/**/*.md",
		"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/AGENTS.md", ".claude/rules/**/*.md",
	},
	Imports: true,
	Prompts: []string{".claude/commands/**", ".claude/skills/**", ".claude/agents/**", ".claude/rules/**", ".claude/output-styles/**"},
	Settings: []string{
		".claude/settings.json", ".claude/settings.local.json", ".claude.json",
		"/etc/claude-code/**", "/Library/Application Support/ClaudeCode/**",
	},
	Loosening: []string{
		"disableAllHooks", "allowManagedHooksOnly", "hooks", "allow", "additionalDirectories", "bypassPermissions",
		"skipDangerousModePermissionPrompt", "autoMode", "enableAllProjectMcpServers", "hasTrustDialogAccepted",
		shellPrefix, simpleMode, safeMode, configFolder, "enabledPlugins",
	},
	Unhooking:   []string{"claude_code_shell_prefix", "claude_code_simple", "claude_code_safe_mode", "claude_config_dir"},
	Protected:   []string{".claude/**", ".mcp.json"},
	Transcripts: []string{"~/.claude/projects/**/*.jsonl", "~/.claude/projects/**/*.meta.json", "~/.claude/history.jsonl"},
	Credentials: []string{"~/.claude/.credentials.json"},
	Notes: []string{
		".claude/plans/**", "~/.claude/projects/*/memory/**/*.md", ".claude/agent-memory/**/*.md",
		".claude/agent-memory-local/**/*.md", "~/.claude/todos/**",
	},
	WorkAreas: []string{".claude/worktrees/*"},
	Tools:     tools,
	CLI: action.CLI{
		Programs: []string{"claude", "@anthropic-ai/claude-code"},
		Harmless: []string{
			"--version", "-v", "--help", "-h", "doctor", "auth status", "mcp list", "mcp get", "plugin list", "plugin validate",
			"plugin marketplace list", "config get", "config list", "auto-mode defaults", "auto-mode config",
		},
		Configures: []string{"config", "mcp", "plugin", "auth", "auto-mode", "setup-token", "install", "update"},
		Unguarded: []string{
			"--dangerously-skip-permissions", "--allow-dangerously-skip-permissions", "--permission-mode=bypassPermissions",
		},
		HooksOff:    []string{"--bare", "--safe-mode", "--settings", "--setting-sources"},
		HooksOffEnv: []string{configFolder, simpleMode, safeMode, shellPrefix, "HOME"},
	},
}

func (h Host) managedFolder() string {
	switch {
	case h.Managed != "":
		return h.Managed
	case runtime.GOOS == "darwin":
		return "/Library/Application Support/ClaudeCode"
	case runtime.GOOS == "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}

func defaultFolder(home string) string { return filepath.Join(home, ".claude") }

// maxState bounds the state file, which grows with every project.
const maxState = 256 << 20

// stateFile is where the client keeps what it remembers, such as the folders that the user has trusted.
func stateFile(home, userFolder string) string {
	if userFolder != defaultFolder(home) {
		home = userFolder
	}
	return filepath.Join(home, ".claude.json")
}

// userFolder finds the user's settings for a command that the user runs. A hook must not use it, since a
// repository can set the variable.
func userFolder(env host.Env) string {
	if folder := env.Getenv(configFolder); filepath.IsAbs(folder) {
		return filepath.Clean(folder)
	}
	return defaultFolder(env.Home)
}
