// Package gemini connects the gate to Google's Gemini CLI.
package gemini

import (
	"path/filepath"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

const name = "gemini"

// Host is Gemini CLI.
type Host struct{}

var (
	_ host.Host      = Host{}
	_ host.Installer = Host{}
)

// Profile implements host.Host.
func (Host) Profile() *action.Profile { return &profile }

var profile = action.Profile{
	Name:         name,
	Title:        "Gemini CLI",
	Instructions: []string{"~/.gemini/GEMINI.md", "GEMINI.md"},
	Imports:      true,
	Prompts:      []string{".gemini/commands/**", ".gemini/skills/**", ".gemini/agents/**", ".gemini/system.md", ".agents/skills/**"},
	Settings: []string{
		".gemini/settings.json", ".gemini/policies/**", ".gemini/.env", "~/.gemini/trustedFolders.json",
		"~/.gemini/trusted_hooks.json", "/etc/gemini-cli/**", "/Library/Application Support/GeminiCli/**",
	},
	Loosening: []string{
		"hooks", "hooksConfig", "defaultApprovalMode", "allowed", "allow", "trust", "folderTrust", "includeDirectories",
		"TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST", "GEMINI_CLI_HOME", "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
		"GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "GEMINI_CLI_TRUSTED_FOLDERS_PATH", "GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_RESTRICTED_MODE",
	},
	// No hook runs in a folder that is not trusted.
	Unhooking: []string{
		"do_not_trust", "foldertrust", "gemini_cli_home", "gemini_cli_system_settings_path", "gemini_cli_system_defaults_path",
		"gemini_cli_trusted_folders_path", "gemini_cli_trust_workspace", "gemini_restricted_mode",
	},
	Protected:   []string{".gemini/**"},
	Transcripts: []string{"~/.gemini/tmp/*/chats/**", "~/.gemini/tmp/*/logs.json"},
	Credentials: []string{"~/.gemini/oauth_creds.json", "~/.gemini/mcp-oauth-tokens*.json", "~/.gemini/gemini-credentials.json"},
	Notes:       []string{"~/.gemini/tmp/**/plans/**/*.md", "~/.gemini/tmp/*/memory/**/*.md"},
	WorkAreas:   []string{".gemini/worktrees/*"},
	Tools:       tools,
	CLI: action.CLI{
		Programs: []string{"gemini", "@google/gemini-cli"},
		Harmless: []string{
			"--version", "-v", "--help", "-h", "--list-extensions", "-l", "--list-sessions", "--list-models", "mcp list",
			"extensions list", "skills list",
		},
		Configures: []string{"mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma"},
		Unguarded:  []string{"--yolo", "-y", "--approval-mode=yolo", "--allowed-tools", "--policy", "--admin-policy", "--skip-trust"},
		HooksOff:   []string{"--acp", "--experimental-acp", "--sandbox", "-s"},
		HooksOffEnv: []string{
			"GEMINI_CLI_HOME", "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
			"GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_RESTRICTED_MODE", "GEMINI_SANDBOX", "HOME",
		},
	},
}

// home is the folder of the user's settings and transcripts.
func home(env host.Env) string { return filepath.Join(env.Folder("GEMINI_CLI_HOME"), ".gemini") }
