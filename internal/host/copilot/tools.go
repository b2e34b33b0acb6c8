package copilot

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

var tools = []action.ToolSpec{
	{Names: "bash", Form: action.Runs, Text: "command", Background: "detach", About: "description"},
	{Names: "powershell", Form: action.Runs, Text: "command", Background: "detach", About: "description", Language: "powershell"},

	{Names: "create", Form: action.Writes, Path: "path", New: "file_text", OmitsEmpty: true},
	{Names: "edit", Form: action.Replaces, Path: "path", Old: "old_str", New: "new_str", OmitsEmpty: true},
	{Names: "apply_patch", Form: action.Patches, Text: "input patch"},
	{Names: "view", Form: action.Reads, Path: "path"},
	{Names: editor, When: "command=create", Form: action.Writes, Path: "path", New: "file_text", OmitsEmpty: true},
	{Names: editor, When: "command=str_replace", Form: action.Replaces, Path: "path", Old: "old_str", New: "new_str", OmitsEmpty: true},
	{Names: editor, When: "command=edit", Form: action.Replaces, Path: "path", Old: "old_str", New: "new_str", OmitsEmpty: true},
	{Names: editor, When: "command=insert", Form: action.Replaces, Path: "path", New: "new_str insert_text"},
	{Names: editor, When: "command=view", Form: action.Reads, Path: "path"},
	{Names: "grep rg", Form: action.Searches, Text: "pattern", Path: "paths path", Glob: "glob"},
	{Names: "glob", Form: action.Globs, Text: "pattern", Path: "paths path"},

	{Names: "web_fetch", Form: action.Fetches, Text: "url"},
	{Names: "web_search", Form: action.SearchesWeb, Text: "query"},
	{Names: "task", Form: action.HandsOff, Text: "prompt", Delegate: "agent_type", About: "description"},
	{Names: "write_agent", Form: action.HandsOff, Text: "message"},
	{Names: "manage_schedule", When: "prompt", Form: action.HandsOff, Text: "prompt"},

	// sql has the session's own to-do tables, and session_store_sql a read-only history.
	{Form: action.DoesNothing, About: "description", Names: `sql session_store_sql manage_schedule
		read_bash list_bash stop_bash read_powershell list_powershell stop_powershell read_agent list_agents skill ask_user
		task_complete report_intent update_todo exit_plan_mode think fetch_copilot_cli_documentation tool_search_tool`},
}

const editor = "str_replace_editor"

// call reads the tool call of a preToolUse or postToolUse event.
func (p payload) call(env host.Env) (action.Action, error) {
	call := action.Action{Agent: p.Agent, Tool: p.Tool, Dir: p.Dir}
	args := arguments(p.Args)
	err := args.Read(&call, tools)
	call.Background = call.Background || call.Kind == action.Shell && args.Optional("mode") == "async"
	if call.Kind == action.Tool && strings.Contains(call.Tool, "-") {
		if call.Server, call.Name = toolcall.SplitServer(call.Tool, "-", servers(env, p.Dir)); call.Server == "" {
			call.Server, call.Name, _ = strings.Cut(call.Tool, "-")
		}
	}
	call.Aliases = aliases(call)
	return call, err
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
