package gemini

import (
	"errors"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// describe fills in what a call of one of Gemini's own tools does.
func describe(call *action.Action, args *toolcall.Args) {
	var described []string
	switch call.Tool {
	case "":
		args.Fail(errors.New("the event names no tool"))
	case "run_shell_command":
		described = []string{"description"}
		call.Kind, call.Command, call.Background = action.Shell, args.Needed("command"), args.Is("is_background")
		call.Dir = resolve(call.Dir, args.Optional("dir_path"))
	case "write_file":
		call.Kind = action.Edit
		call.Changes = []action.Change{{Op: action.Overwrite, Path: resolve(call.Dir, args.Needed("file_path")), New: args.Optional("content")}}
	case "replace":
		described = []string{"instruction"}
		call.Kind = action.Edit
		before, after := args.Optional("old_string"), args.Optional("new_string")
		for _, path := range replaced(call.Dir, args.Needed("file_path"), before == "") {
			call.Changes = append(call.Changes, action.Change{Op: action.Replace, Path: path, Old: before, New: after})
		}
	case "read_file":
		call.Kind, call.Paths = action.Read, []string{resolve(call.Dir, args.Needed("file_path"))}
	case "read_many_files":
		toolcall.Globs(call, nil, args.List("include")...)
	case "list_directory":
		call.Kind, call.Listing, call.Paths = action.Read, true, []string{resolve(call.Dir, args.Optional("dir_path"))}
	case "glob":
		call.Listing = true
		toolcall.Globs(call, []string{resolve(call.Dir, args.Optional("dir_path"))}, args.Needed("pattern"))
	case "grep_search", "search_file_content":
		call.Kind, call.Paths = action.Read, []string{resolve(call.Dir, args.Optional("dir_path"))}
		call.Pattern, call.Glob = args.Optional("pattern"), args.Optional("include_pattern")
	case "web_fetch": // the addresses are words of the prompt; a prompt with none is reviewed as an unknown call
		words := strings.Fields(args.Optional("prompt") + " " + args.Optional("url"))
		if call.URLs = slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(word, "://") }); len(call.URLs) > 0 {
			call.Kind = action.Fetch
		}
	case "google_web_search":
		call.Kind, call.Pattern = action.WebSearch, args.Needed("query")
	case "invoke_agent":
		call.Kind, call.Prompt, call.Delegate = action.Handoff, args.Needed("prompt"), args.Optional("agent_name")
	case "update_topic", "write_todos", "ask_user", "activate_skill", "enter_plan_mode", "exit_plan_mode", "complete_task",
		"get_internal_docs", "list_background_processes", "read_background_output", "list_mcp_resources",
		"tracker_create_task", "tracker_update_task", "tracker_get_task", "tracker_list_tasks", "tracker_add_dependency",
		"tracker_visualize":
		call.Kind = action.Inert
	}
	call.Input = args.Input(described...)
}
