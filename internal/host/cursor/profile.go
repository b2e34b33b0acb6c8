// Package cursor connects the gate to Cursor, in its editor and on its command line. It follows Cursor's
// documentation: no test runs the client.
package cursor

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

const name = "cursor"

// Host is Cursor.
type Host struct {
	// System is the folder of the machine's own hooks for Cursor. Empty means the system's.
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
	Name:         name,
	Title:        "Cursor",
	Instructions: []string{"AGENTS.md", "CLAUDE.md", ".cursorrules", ".cursor/rules/**/*.{mdc,md}"},
	Prompts:      []string{".cursor/{commands,skills,agents,rules}/**", ".agents/skills/**"},
	Settings: []string{
		".cursor/{hooks,cli,cli-config,permissions,sandbox}.json", "/etc/cursor/**", "/Library/Application Support/Cursor/**",
	},
	Loosening:   []string{"hooks", "gardefou", "failClosed", "matcher", "timeout", "allow", "approvalMode", "insecure_none"},
	Unhooking:   []string{"gardefou", "failclosed", "matcher", "timeout"},
	Protected:   []string{".cursor/**", ".cursorignore"},
	Transcripts: []string{"~/.cursor/projects/*/agent-transcripts/**", "~/.cursor/chats/**"},
	Credentials: []string{"~/.config/cursor/auth.json", "~/.cursor/auth.json"},
	Notes:       []string{".cursor/plans/**/*.md", "~/.cursor/projects/*/{agent-tools,agent-notes,terminals}/**"},
	WorkAreas:   []string{"~/.cursor/worktrees/*/*"},
	Tools:       tools,
	CLI: action.CLI{
		Programs:    []string{"cursor-agent"},
		Harmless:    []string{"--version", "-v", "--help", "-h", "status", "whoami", "about", "models", "mcp list", "mcp list-tools"},
		Configures:  []string{"login", "logout", "mcp", "update"},
		Unguarded:   []string{"--force", "-f", "--yolo", "--approve-mcps", "--trust", "--sandbox=disabled"},
		HooksOffEnv: []string{"HOME"},
	},
}

const (
	shellTool = "Shell"
	readTool  = "Read"
	mcpPrefix = "MCP:"
	file      = "file_path path"
)

// Cursor documents the arguments of Shell alone, so the others have each spelling that its users report.
var tools = []action.ToolSpec{
	{Names: shellTool, When: "working_directory", Form: action.Runs, Text: "command", Path: "working_directory", About: "description"},
	{Names: shellTool, Form: action.Runs, Text: "command", Path: "cwd", About: "description"},
	{Names: "Write", When: "old_string", Form: action.Replaces, Path: file, Old: "old_string", New: "new_string"},
	{Names: "Write", Form: action.Writes, Path: file, New: "content contents new_string"},
	{Names: "Edit StrReplace", Form: action.Replaces, Path: file, Edits: "edits", Old: "old_string", New: "new_string"},
	{Names: "ApplyPatch", Form: action.Patches, Text: "patch input"},
	{Names: "Delete", Form: action.Removes, Path: file},
	{Names: readTool, Form: action.Reads, Path: file},
	{Names: "Grep", Form: action.Searches, Text: "pattern", Path: file, Glob: "glob"},
	{Names: "Glob", Form: action.Globs, Text: "glob_pattern pattern", Path: "target_directory path"},
	{Names: "List LS", Form: action.Lists, Path: file + " target_directory"},
	{Names: "WebFetch Fetch", Form: action.Fetches, Text: "url"},
	{Names: "WebSearch", Form: action.SearchesWeb, Text: "search_term query"},
	{Names: "Task", Form: action.HandsOff, Text: "prompt task", Delegate: "subagent_type", About: "description"},
	{Form: action.DoesNothing, Names: "TodoWrite AskQuestion CreatePlan SwitchMode ReadLints SemanticSearch Await ListMcpResources"},
}
