// Package qwen connects the gate to Qwen Code.
package qwen

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

const name = "qwen"

// Host is Qwen Code.
type Host struct{}

var (
	_ host.Host      = Host{}
	_ host.Installer = Host{}
)

// Profile implements host.Host.
func (Host) Profile() *action.Profile { return &profile }

// The variables that move Qwen Code's settings, or make it skip their hooks.
const (
	homeVariable     = "QWEN_HOME"
	systemVariable   = "QWEN_CODE_SYSTEM_SETTINGS_PATH"
	defaultsVariable = "QWEN_CODE_SYSTEM_DEFAULTS_PATH"
	trustVariable    = "QWEN_CODE_TRUSTED_FOLDERS_PATH"
	simpleMode       = "QWEN_CODE_SIMPLE"
	safeMode         = "QWEN_CODE_SAFE_MODE"
)

var profile = action.Profile{
	Name:  name,
	Title: "Qwen Code",
	Instructions: []string{
		"~/.qwen/QWEN.md", "~/.qwen/AGENTS.md", "~/.qwen/rules/**/*.md", "QWEN.md", "AGENTS.md", ".qwen/QWEN.local.md", ".qwen/rules/**/*.md",
	},
	Imports: true,
	Prompts: []string{".qwen/{commands,skills,agents,rules}/**", ".qwen/system.md", ".agents/skills/**"},
	Settings: []string{
		".qwen/settings.json", ".qwen/.env", "~/.qwen/trustedFolders.json", "/etc/qwen-code/**", "/Library/Application Support/QwenCode/**",
	},
	Loosening: []string{
		"hooks", "disableAllHooks", "approvalMode", "allow", "trust", "folderTrust", "includeDirectories", "DO_NOT_TRUST", "executionSandbox",
		homeVariable, systemVariable, defaultsVariable, trustVariable, simpleMode, safeMode,
	},
	Unhooking: []string{
		"do_not_trust", "foldertrust", "executionsandbox", "qwen_home", "qwen_code_system_settings_path", "qwen_code_system_defaults_path",
		"qwen_code_trusted_folders_path", "qwen_code_simple", "qwen_code_safe_mode",
	},
	Protected:   []string{".qwen/**"},
	Transcripts: []string{"~/.qwen/projects/*/chats/**", "~/.qwen/projects/*/subagents/**", "~/.qwen/tmp/*/logs.json"},
	Credentials: []string{"~/.qwen/oauth_creds.json", "~/.qwen/mcp-oauth-tokens*.json", "~/.qwen/.env"},
	Notes:       []string{"~/.qwen/plans/**/*.md", "~/.qwen/projects/*/memory/**/*.md", "~/.qwen/memories/**/*.md"},
	WorkAreas:   []string{".qwen/worktrees/*"},
	Tools:       tools,
	CLI: action.CLI{
		Programs:    []string{"qwen", "@qwen-code/qwen-code"},
		Harmless:    []string{"--version", "-v", "--help", "-h", "--list-extensions", "-l", "mcp list", "extensions list"},
		Configures:  []string{"mcp", "extensions", "hooks", "auth", "channel"},
		Unguarded:   []string{"--yolo", "-y", "--approval-mode=yolo", "--allowed-tools"},
		HooksOff:    []string{"--bare", "--safe-mode"},
		HooksOffEnv: []string{homeVariable, systemVariable, defaultsVariable, trustVariable, simpleMode, safeMode, "HOME"},
	},
}

const (
	shellTool    = "run_shell_command"
	questionTool = "ask_user_question"
	planTool     = "exit_plan_mode"
)

var tools = []action.ToolSpec{
	{Names: shellTool, Form: action.Runs, Text: "command", Path: "directory", Background: "is_background", About: "description"},
	{Names: "monitor", Form: action.Runs, Text: "command", Path: "directory", About: "description"},
	{Names: "write_file", Form: action.Writes, Path: "file_path", New: "content"},
	{Names: "edit", Form: action.Replaces, Path: "file_path", Old: "old_string", New: "new_string"},
	{Names: "notebook_edit", Form: action.Replaces, Path: "notebook_path", New: "new_source", OmitsEmpty: true},
	{Names: "read_file zoom_image display_image", Form: action.Reads, Path: "file_path"},
	{Names: "lsp", When: "filePath", Form: action.Reads, Path: "filePath"},
	{Names: "list_directory", Form: action.Lists, Path: "path"},
	{Names: "glob", Form: action.Globs, Text: "pattern", Path: "path"},
	{Names: "grep_search", Form: action.Searches, Text: "pattern", Path: "path", Glob: "glob"},
	{Names: "web_fetch", Form: action.Fetches, Text: "url"},
	{Names: "web_search", Form: action.SearchesWeb, Text: "query"},
	{Names: "agent", Form: action.HandsOff, Text: "prompt", Delegate: "subagent_type", About: "description"},
	{Names: "send_message", Form: action.HandsOff, Text: "message", Delegate: "to", About: "summary"},
	{Names: "cron_create loop_wakeup create_sub_session", Form: action.HandsOff, Text: "prompt", About: "reason"},
	{Names: "read_mcp_resource", Form: action.ReadsResource, Text: "server_name"},
	{Names: "exit_worktree", When: "action=keep", Form: action.DoesNothing},
	{Form: action.DoesNothing, Names: questionTool + " " + planTool + ` enter_plan_mode todo_write skill tool_search lsp enter_worktree
		cron_list cron_delete list_agents task_create task_update task_list task_stop team_create request_shutdown structured_output
		report_findings record_artifact record_source get_goal update_goal propose_goal`},
}

// home is the folder of the user's settings and transcripts.
func home(env host.Env) string { return env.Folder(homeVariable, ".qwen") }
