package gemini

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

var tools = []action.ToolSpec{
	{Names: "run_shell_command", Form: action.Runs, Text: "command", Path: "dir_path", Background: "is_background", About: "description"},
	{Names: "write_file", Form: action.Writes, Path: "file_path", New: "content"},
	{Names: "replace", Form: action.Replaces, Path: "file_path", Old: "old_string", New: "new_string", OmitsEmpty: true, About: "instruction"},
	{Names: "read_file", Form: action.Reads, Path: "file_path"},
	{Names: "read_many_files", Form: action.ReadsGlobs, Text: "include"},
	{Names: "list_directory", Form: action.Lists, Path: "dir_path"},
	{Names: "glob", Form: action.Globs, Text: "pattern", Path: "dir_path"},
	{Names: "grep_search search_file_content", Form: action.Searches, Text: "pattern", Path: "dir_path", Glob: "include_pattern"},
	{Names: "google_web_search", Form: action.SearchesWeb, Text: "query"},
	{Names: "invoke_agent", Form: action.HandsOff, Text: "prompt", Delegate: "agent_name"},
	{Names: "read_mcp_resource", Form: action.ReadsResource, Text: "uri"},
	{Form: action.DoesNothing, Names: `update_topic write_todos ask_user activate_skill enter_plan_mode exit_plan_mode complete_task
		get_internal_docs list_background_processes read_background_output list_mcp_resources
		tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize`},
}

// describe fills in what a call of one of Gemini's own tools does.
func describe(call *action.Action, args *toolcall.Args, windows bool) error {
	dir, tool := call.Dir, args.Find(call.Tool, tools)
	args.Resolve = func(path string) string { return resolve(dir, path) }
	if windows {
		tool.Language = "powershell"
	}
	if err := args.ReadAs(call, tool); err != nil {
		return err
	}
	switch call.Tool {
	case "replace":
		change := call.Changes[0]
		call.Changes = nil
		for _, change.Path = range replaced(dir, args.Needed(tool.Path), change.Old == "") {
			call.Changes = append(call.Changes, change)
		}
	case "web_fetch": // the addresses are words of the prompt; a prompt with none is reviewed as an unknown call
		words := strings.Fields(args.Optional("prompt") + " " + args.Optional("url"))
		if call.URLs = slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(word, "://") }); len(call.URLs) > 0 {
			call.Kind = action.Fetch
		}
	case "read_mcp_resource": // the address may be SERVER:URI
		call.Server, _, _ = strings.Cut(call.Server, ":")
	}
	return args.Err()
}
