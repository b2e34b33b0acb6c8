package opencode

import "github.com/gardefou/gardefou/internal/action"

var tools = []action.ToolSpec{
	{Names: "bash", Form: action.Runs, Text: "command", Path: "workdir", About: "description"},
	{Names: "write", Form: action.Writes, Path: "filePath", New: "content"},
	{Names: "edit", When: "oldString", Form: action.Replaces, Path: "filePath", Old: "oldString", New: "newString"},
	{Names: "edit", Form: action.Writes, Path: "filePath", New: "newString"}, // with nothing to find, it becomes the whole file
	{Names: "apply_patch", Form: action.Patches, Text: "patchText"},
	{Names: "read lsp", Form: action.Reads, Path: "filePath"},
	{Names: "list", Form: action.Lists, Path: "path"},
	{Names: "glob", Form: action.Globs, Text: "pattern", Path: "path"},
	{Names: "grep", Form: action.Searches, Text: "pattern", Path: "path", Glob: "include"},
	{Names: "webfetch", Form: action.Fetches, Text: "url"},
	{Names: "websearch codesearch", Form: action.SearchesWeb, Text: "query"},
	{Names: "task", Form: action.HandsOff, Text: "prompt", Delegate: "subagent_type", About: "description"},
	{Names: "read_mcp_resource", Form: action.ReadsResource, Text: "server"},
	{Form: action.DoesNothing, Names: "todowrite todoread skill question plan_enter plan_exit invalid"},
	{Form: action.DoesNothing, Names: "list_mcp_resources list_mcp_resource_templates"},
}
