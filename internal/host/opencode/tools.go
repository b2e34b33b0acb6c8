package opencode

import (
	"errors"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// describe fills in what a call of call.Tool does.
func describe(call *action.Action, args *toolcall.Args) {
	var described []string
	switch call.Tool {
	case "":
		args.Fail(errors.New("the event names no tool"))
	case "bash":
		described = []string{"description"}
		call.Kind, call.Command = action.Shell, args.Needed("command")
		call.Dir = toolcall.Within(call.Dir, args.Optional("workdir"))
	case "write":
		call.Kind = action.Edit
		call.Changes = []action.Change{{Op: action.Overwrite, Path: args.Needed("filePath"), New: args.Optional("content")}}
	case "edit":
		change := action.Change{Op: action.Replace, Path: args.Needed("filePath"), Old: args.Optional("oldString"), New: args.Optional("newString")}
		if change.Old == "" { // there is nothing to find, so the text becomes the whole file
			change.Op = action.Overwrite
		}
		call.Kind, call.Changes = action.Edit, []action.Change{change}
	case "apply_patch":
		args.Patch(call, args.Needed("patchText"))
	case "read", "lsp":
		call.Kind, call.Paths = action.Read, []string{args.Needed("filePath")}
	case "list":
		call.Kind, call.Listing, call.Paths = action.Read, true, args.List("path")
	case "glob":
		call.Listing = true
		toolcall.Globs(call, args.List("path"), args.Needed("pattern"))
	case "grep":
		call.Kind, call.Paths = action.Read, args.List("path")
		call.Pattern, call.Glob = args.Optional("pattern"), args.Optional("include")
	case "webfetch":
		call.Kind, call.URLs = action.Fetch, []string{args.Needed("url")}
	case "websearch", "codesearch":
		call.Kind, call.Pattern = action.WebSearch, args.Needed("query")
	case "task":
		described = []string{"description"}
		call.Kind, call.Prompt, call.Delegate = action.Handoff, args.Needed("prompt"), args.Optional("subagent_type")
	case "read_mcp_resource":
		call.Server, call.Name = args.Needed("server"), "read_resource"
	case "todowrite", "todoread", "skill", "question", "plan_enter", "plan_exit", "invalid", "list_mcp_resources",
		"list_mcp_resource_templates":
		call.Kind = action.Inert
	}
	call.Input = args.Input(described...)
}
