package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

const (
	mcpPrefix       = "mcp__"
	askUserQuestion = "AskUserQuestion"
	exitPlanMode    = "ExitPlanMode"
)

// toAction maps one of Claude Code's tool calls. A tool that it does not know stays an action.Tool, and so
// does a call with a missing or mistyped argument, which is an error.
func toAction(tool string, input json.RawMessage, dir string) (action.Action, error) {
	call := action.Action{Tool: tool, Dir: dir, Input: input}
	if tool == "" {
		return call, errors.New("the event has no tool_name")
	}
	var args arguments
	if json.Unmarshal(input, &args.values) != nil || args.values == nil {
		return call, fmt.Errorf("the tool_input of %s is missing, or not an object", tool)
	}
	mapped := call
	args.mapTool(&mapped)
	mapped.Background = mapped.Kind == action.Shell && (tool == "Monitor" || string(args.values["run_in_background"]) == "true")
	if args.err != nil {
		return call, fmt.Errorf("the tool_input of %s: %w", tool, args.err)
	}
	if key := selfDescription(tool); key != "" && args.values[key] != nil {
		delete(args.values, key)
		mapped.Input, args.err = host.Marshal(args.values)
	}
	return mapped, args.err
}

// selfDescription names the argument in which the agent explains a call. In other tools, an argument of the
// same name is data that goes somewhere.
func selfDescription(tool string) string {
	switch tool {
	case "Bash", "PowerShell", "Monitor", "Agent", "Task", "Workflow":
		return "description"
	case "SendMessage":
		return "summary"
	case "ScheduleWakeup":
		return "reason"
	}
	return ""
}

func (a *arguments) mapTool(call *action.Action) {
	switch call.Tool {
	case "Bash":
		call.Kind, call.Command = action.Shell, a.text("command")
	case "PowerShell":
		call.Kind, call.Command, call.Language = action.Shell, a.text("command"), "powershell"
	case "Monitor":
		if a.has("command") || !a.has("ws") { // watching a WebSocket is reviewed as a tool
			call.Kind, call.Command = action.Shell, a.text("command")
		}
	case "Read", "NotebookRead", "LSP", "LS", "Glob", "Grep":
		a.mapRead(call)
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		a.mapEdit(call)
	case "WebFetch":
		call.Kind, call.URLs = action.Fetch, []string{a.name("url")}
	case "WebSearch":
		call.Kind, call.Pattern = action.WebSearch, a.text("query")
	case "Agent", "Task", "SendMessage", "CronCreate", "ScheduleWakeup", "RemoteTrigger", "Workflow":
		a.mapHandoff(call)
	case "ExitWorktree":
		if !a.has("discard_changes") || string(a.values["discard_changes"]) == "false" {
			call.Kind = action.Inert
		}
	case "TodoWrite", "TodoRead", askUserQuestion, "EnterPlanMode", exitPlanMode, "Skill", "SlashCommand", "ToolSearch",
		"TaskCreate", "TaskGet", "TaskUpdate", "TaskList", "TaskOutput", "TaskStop", "BashOutput", "AgentOutputTool",
		"KillShell", "KillBash", "TeamCreate", "TeamDelete", "ListAgents", "EnterWorktree", "CronList", "CronDelete",
		"ListMcpResourcesTool", "ReadMcpResourceTool", "ReadMcpResourceDirTool", "RefreshMcpTools", "WaitForMcpServers",
		"ReadNotifications", "ReportFindings", "SubagentHandback", "StructuredOutput", "Sleep":
		call.Kind = action.Inert
	default:
		if rest, ok := strings.CutPrefix(call.Tool, mcpPrefix); ok {
			call.Server, call.Name, _ = strings.Cut(rest, "__")
		}
	}
}

func (a *arguments) mapRead(call *action.Action) {
	var path string
	switch call.Tool {
	case "Read":
		path = a.name("file_path")
	case "NotebookRead":
		path = a.name("notebook_path")
	case "LSP":
		path = a.name("filePath")
	case "LS":
		path, call.Listing = a.name("path"), true
	case "Grep":
		path, call.Pattern, call.Glob = a.optional("path"), a.text("pattern"), a.optional("glob")
	case "Glob":
		path, call.Glob, call.Listing = a.optional("path"), a.text("pattern"), true
		if base, rest := doublestar.SplitPattern(call.Glob); filepath.IsAbs(base) || strings.HasPrefix(base, "~") {
			path, call.Glob = base, rest
		} else if base != "." {
			path, call.Glob = filepath.Join(path, base), rest
		}
	}
	if call.Kind = action.Read; path != "" {
		call.Paths = []string{path}
	}
}

func (a *arguments) mapEdit(call *action.Action) {
	call.Kind = action.Edit
	switch call.Tool {
	case "Write":
		call.Changes = []action.Change{{Op: action.Overwrite, Path: a.name("file_path"), New: a.text("content")}}
	case "Edit":
		call.Changes = []action.Change{a.replacement(a.name("file_path"))}
	case "NotebookEdit":
		call.Changes = []action.Change{{Op: action.Replace, Path: a.name("notebook_path"), New: a.optional("new_source")}}
	case "MultiEdit":
		path := a.name("file_path")
		var edits []map[string]json.RawMessage
		if json.Unmarshal(a.values["edits"], &edits) != nil || len(edits) == 0 {
			a.fail("edits must be a list of objects")
		}
		for _, values := range edits {
			edit := arguments{values: values}
			call.Changes = append(call.Changes, edit.replacement(path))
			a.err = cmp.Or(a.err, edit.err)
		}
	}
}

func (a *arguments) replacement(path string) action.Change {
	return action.Change{Op: action.Replace, Path: path, Old: a.text("old_string"), New: a.text("new_string")}
}

func (a *arguments) mapHandoff(call *action.Action) {
	call.Kind = action.Handoff
	switch call.Tool {
	case "Agent", "Task":
		call.Prompt, call.Delegate = a.text("prompt"), cmp.Or(a.optional("subagent_type"), "general-purpose")
	case "SendMessage": // older versions say content and recipient, and a message may be an object
		call.Prompt, call.Delegate = host.Text(a.values["message"]), cmp.Or(a.optional("to"), a.optional("recipient"))
		if content := a.optional("content"); !strings.Contains(call.Prompt, content) {
			call.Prompt = strings.TrimSpace(call.Prompt + "\n" + content)
		}
		if !a.has("message") && !a.has("content") {
			call.Prompt = a.text("type")
		}
	case "CronCreate":
		call.Prompt = a.text("prompt")
	case "ScheduleWakeup":
		if call.Prompt = a.optional("prompt"); call.Prompt == "" {
			call.Kind = action.Inert
		}
	case "RemoteTrigger":
		if verb := a.name("action"); verb == "list" || verb == "get" {
			call.Kind = action.Inert
		} else if call.Prompt = host.Text(a.values["body"]); call.Prompt == "" {
			call.Kind = action.Tool
		}
	case "Workflow":
		if call.Prompt = a.optional("script"); call.Prompt == "" {
			call.Kind = action.Tool
		}
	}
}
