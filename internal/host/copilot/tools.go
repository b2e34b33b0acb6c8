package copilot

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// call reads the tool call of a preToolUse or postToolUse event.
func (p payload) call(env host.Env) (action.Action, error) {
	call := action.Action{Agent: p.Agent, Tool: p.Tool, Dir: p.Dir}
	args := arguments(p.Args)
	describe(&call, args)
	if call.Kind == action.Tool && strings.Contains(call.Tool, "-") {
		if call.Server, call.Name = toolcall.SplitServer(call.Tool, "-", servers(env, p.Dir)); call.Server == "" {
			call.Server, call.Name, _ = strings.Cut(call.Tool, "-")
		}
	}
	call.Aliases = aliases(call)
	return call, args.Err()
}

// arguments also reads the two forms in which Copilot sends a string: a patch, and arguments still encoded.
func arguments(raw json.RawMessage) *toolcall.Args {
	var text string
	if len(raw) == 0 || raw[0] != '"' || json.Unmarshal(raw, &text) != nil {
		return toolcall.Parse(raw)
	}
	if strings.HasPrefix(text, "{") {
		return toolcall.Parse(json.RawMessage(text))
	}
	return toolcall.Of("input", text)
}

// describe fills in what a call of call.Tool does.
func describe(call *action.Action, args *toolcall.Args) {
	var described []string
	switch call.Tool {
	case "":
		args.Fail(errors.New("the event names no tool"))
	case "bash", "powershell":
		described = []string{"description"}
		call.Kind, call.Command = action.Shell, args.Needed("command")
		call.Background = args.Is("detach") || args.Optional("mode") == "async"
		if call.Tool == "powershell" {
			call.Language = call.Tool
		}
	case "create":
		call.Kind = action.Edit
		call.Changes = []action.Change{{Op: action.Overwrite, Path: args.Needed("path"), New: args.Optional("file_text")}}
	case "edit":
		call.Kind = action.Edit
		call.Changes = []action.Change{{Op: action.Replace, Path: args.Needed("path"), Old: args.Optional("old_str"), New: args.Optional("new_str")}}
	case "apply_patch":
		args.Patch(call, cmp.Or(args.Optional("input"), args.Optional("patch")))
	case "view":
		call.Kind, call.Paths = action.Read, []string{args.Needed("path")}
	case "grep", "rg":
		call.Kind, call.Paths = action.Read, append(args.List("paths"), args.List("path")...)
		call.Pattern, call.Glob = args.Optional("pattern"), args.Optional("glob")
	case "glob":
		call.Listing = true
		toolcall.Globs(call, append(args.List("paths"), args.List("path")...), args.Needed("pattern"))
	case "web_fetch":
		call.Kind, call.URLs = action.Fetch, []string{args.Needed("url")}
	case "web_search":
		call.Kind, call.Pattern = action.WebSearch, args.Needed("query")
	case "task":
		described = []string{"description"}
		call.Kind, call.Prompt, call.Delegate = action.Handoff, args.Needed("prompt"), args.Optional("agent_type")
	case "write_agent":
		call.Kind, call.Prompt = action.Handoff, args.Needed("message")
	case "manage_schedule":
		if call.Kind, call.Prompt = action.Inert, args.Optional("prompt"); call.Prompt != "" {
			call.Kind = action.Handoff
		}
	case "sql", "session_store_sql": // the session's own to-do tables, and a read-only history
		described = []string{"description"}
		call.Kind = action.Inert
	case "read_bash", "list_bash", "stop_bash", "read_powershell", "list_powershell", "stop_powershell", "read_agent",
		"list_agents", "skill", "ask_user", "task_complete", "report_intent", "update_todo", "exit_plan_mode", "think",
		"fetch_copilot_cli_documentation", "tool_search_tool":
		call.Kind = action.Inert
	}
	call.Input = args.Input(described...)
}

// servers lists the MCP servers that are configured, since a hyphen may be part of a server's name.
func servers(env host.Env, project string) []string {
	names := []string{"github-mcp-server"}
	for _, file := range []string{
		filepath.Join(home(env), "mcp-config.json"), filepath.Join(project, ".mcp.json"), filepath.Join(project, ".github", "mcp.json"),
	} {
		var configured struct{ MCPServers map[string]json.RawMessage }
		_ = host.ReadJSON(file, &configured) // Copilot starts no server from a file that it cannot read
		names = slices.AppendSeq(names, maps.Keys(configured.MCPServers))
	}
	return names
}
