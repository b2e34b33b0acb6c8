package claude

import (
	"encoding/json"
	"slices"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

const (
	askUserQuestion = "AskUserQuestion"
	exitPlanMode    = "ExitPlanMode"
)

// dialogs are the tools whose permission prompt is the very question that they put to the person.
var dialogs = []string{askUserQuestion, exitPlanMode, "ProposeGoal", "ProposeSkills", "OfferChromeSetup", "ShowOnboardingRolePicker"}

var tools = []action.ToolSpec{
	{Names: "Bash", Form: action.Runs, Text: "command", Background: "run_in_background", About: "description"},
	{Names: "PowerShell", Form: action.Runs, Text: "command", Background: "run_in_background", About: "description", Language: "powershell"},
	{Names: "Monitor", When: "command", Form: action.Runs, Text: "command", About: "description"},
	{Names: "Monitor", About: "description"}, // of a WebSocket

	{Names: "Read", Form: action.Reads, Path: "file_path"},
	{Names: "NotebookRead", Form: action.Reads, Path: "notebook_path"},
	{Names: "LSP", Form: action.Reads, Path: "filePath"},
	{Names: "SendUserFile", When: "files", Form: action.Reads, Path: "files"}, // shows them to the user
	{Names: "LS", Form: action.Lists, Path: "path"},
	{Names: "Glob", Form: action.Globs, Text: "pattern", Path: "path"},
	{Names: "Grep", Form: action.Searches, Text: "pattern", Path: "path", Glob: "glob"},

	{Names: "Write", Form: action.Writes, Path: "file_path", New: "content"},
	{Names: "Edit MultiEdit", Form: action.Replaces, Path: "file_path", Old: "old_string", New: "new_string", Edits: "edits"},
	{Names: "NotebookEdit", Form: action.Replaces, Path: "notebook_path", New: "new_source", OmitsEmpty: true},

	{Names: "WebFetch", Form: action.Fetches, Text: "url"},
	{Names: "WebSearch", Form: action.SearchesWeb, Text: "query"},

	{Names: "Agent Task", Form: action.HandsOff, Text: "prompt", Delegate: "subagent_type", About: "description"},
	{Names: "SendMessage", When: "message", Form: action.HandsOff, Text: "message content", Delegate: "to", About: "summary"},
	{Names: "SendMessage", When: "content", Form: action.HandsOff, Text: "content", Delegate: "recipient", About: "summary"},
	{Names: "SendMessage", Form: action.HandsOff, Text: "type message", Delegate: "to recipient", About: "summary"},
	{Names: "CronCreate", Form: action.HandsOff, Text: "prompt"},
	{Names: "ProposeGoal", Form: action.HandsOff, Text: "condition"},
	{Names: "ScheduleWakeup", When: "prompt", Form: action.HandsOff, Text: "prompt", About: "reason"},
	{Names: "Workflow", When: "script", Form: action.HandsOff, Text: "script", About: "description"},
	{Names: "Workflow", About: "description"},
	{Names: "RemoteTrigger", When: "action=list", Form: action.DoesNothing},
	{Names: "RemoteTrigger", When: "action=get", Form: action.DoesNothing},
	{Names: "RemoteTrigger", When: "action=list_runs", Form: action.DoesNothing},
	{Names: "RemoteTrigger", When: "action=get_run_log", Form: action.DoesNothing},
	{Names: "RemoteTrigger", When: "body", Form: action.HandsOff, Text: "body"},

	{Names: "ExitWorktree", When: "discard_changes"},
	{Form: action.DoesNothing, Names: `ExitWorktree EnterWorktree ScheduleWakeup TodoWrite TodoRead Skill SlashCommand ToolSearch Sleep
		AskUserQuestion EnterPlanMode ExitPlanMode ProposeSkills OfferChromeSetup ShowOnboardingRolePicker
		TaskCreate TaskGet TaskUpdate TaskList TaskOutput TaskStop BashOutput AgentOutputTool KillShell KillBash
		TeamCreate TeamDelete ListAgents CronList CronDelete SubagentHandback StructuredOutput ReportFindings EndConversation
		ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool RefreshMcpTools WaitForMcpServers
		ReadNotifications PushNotification SendUserMessage`},
}

// ReadCall fills in what a call of one of Claude Code's tools does.
func ReadCall(call *action.Action, input json.RawMessage) error {
	err := toolcall.Parse(input).Read(call, tools)
	if call.Tool == "Monitor" && call.Kind == action.Shell {
		call.Background = true
	}
	if launchesSubagent(call.Tool) && call.Kind == action.Handoff && call.Delegate == "" {
		call.Delegate = "general-purpose"
	}
	return err
}

func launchesSubagent(tool string) bool { return slices.Contains([]string{"Agent", "Task"}, tool) }
