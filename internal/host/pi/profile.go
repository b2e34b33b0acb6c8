// Package pi connects the gate to the Pi coding agent, through an extension that forwards its events to the hook.
package pi

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

const name = "pi"

// Host is Pi.
type Host struct{}

var (
	_ host.Host      = Host{}
	_ host.Installer = Host{}
)

// Profile implements host.Host.
func (Host) Profile() *action.Profile { return &profile }

const contextFiles = "{AGENTS.override.md,AGENTS.md,AGENTS.MD,CLAUDE.md,CLAUDE.MD,SYSTEM.md,APPEND_SYSTEM.md}"

var profile = action.Profile{
	Name:  name,
	Title: "Pi",
	Instructions: []string{
		"~/.pi/agent/" + contextFiles, "AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".pi/SYSTEM.md", ".pi/APPEND_SYSTEM.md",
	},
	Prompts: []string{".pi/{prompts,skills,agents}/**", "~/.pi/agent/{prompts,skills,agents}/**", ".agents/skills/**"},
	// An extension runs inside Pi, where it can change a call that the gate has judged.
	Settings: []string{
		".pi/settings.json", ".pi/extensions/**", "~/.pi/agent/settings.json", "~/.pi/agent/trust.json", "~/.pi/agent/extensions/**",
	},
	Loosening:   []string{"extensions", "packages", "gardefou", "tool_call", "shellCommandPrefix", "shellPath", "defaultProjectTrust"},
	Unhooking:   []string{"extensions", "packages", "gardefou", "tool_call"},
	Protected:   []string{".pi/**"},
	Transcripts: []string{"~/.pi/agent/sessions/**"},
	Credentials: []string{"~/.pi/agent/auth.json", "~/.pi/agent/mcp-auth.json"},
	Tools: []action.ToolSpec{
		{Names: "bash", Form: action.Runs, Text: "command"},
		{Names: "powershell", Form: action.Runs, Text: "command", Language: "powershell"},
		{Names: "write", Form: action.Writes, Path: "path", New: "content"},
		{Names: "edit", Form: action.Replaces, Path: "path", Edits: "edits", Old: "oldText", New: "newText"},
		{Names: "read", Form: action.Reads, Path: "path"},
		{Names: "ls", Form: action.Lists, Path: "path"},
		{Names: "find", Form: action.Globs, Text: "pattern", Path: "path"},
		{Names: "grep", Form: action.Searches, Text: "pattern", Path: "path", Glob: "glob"},
		{Names: "subagent", Form: action.HandsOff, Text: "task tasks chain", Delegate: "agent"}, // an extension's, by custom
		{Names: "read_mcp_resource", Form: action.ReadsResource, Text: "server"},
		// A codemode script reaches nothing but other tools, and each such call is an event.
		{Form: action.DoesNothing, Names: "codemode tool_search list_mcp_resources list_mcp_resource_templates"},
	},
	CLI: action.CLI{
		Programs:    []string{"pi", "@earendil-works/pi-coding-agent", "@mariozechner/pi-coding-agent"},
		Harmless:    []string{"--version", "-v", "--help", "-h", "--list-models", "list", "mcp list"},
		Configures:  []string{"install", "remove", "uninstall", "update", "config", "auth", "mcp"},
		Unguarded:   []string{"--approve", "-a", "--extension", "-e"},
		HooksOff:    []string{"--no-extensions", "-ne", "--agent-dir"},
		HooksOffEnv: []string{homeVariable, "GARDEFOU_PI_PARENT", "HOME"},
	},
}

const homeVariable = "PI_CODING_AGENT_DIR"

// home is the folder of the user's settings.
func home(env host.Env) string { return env.Folder(homeVariable, ".pi", "agent") }
