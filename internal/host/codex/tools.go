package codex

import (
	"cmp"
	"errors"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/patch"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// describe fills in what a call of call.Tool does.
func describe(call *action.Action, args *toolcall.Args) {
	var described []string
	switch builtIn(call.Tool) {
	case "":
		args.Fail(errors.New("the event names no tool"))
	case "Bash":
		described = []string{"description"}
		command := args.Needed("command")
		if text, dir := patch.InShell(command); text != "" {
			call.Dir = toolcall.Within(call.Dir, dir)
			args.Patch(call, text)
		} else {
			call.Kind, call.Command, call.Fed = action.Shell, command, true // write_stdin fires no hook
		}
	case "apply_patch":
		described = []string{"description"}
		args.Patch(call, args.Needed("command"))
	case "view_image":
		call.Kind, call.Paths = action.Read, []string{args.Needed("path")}
	case "spawn_agent", "send_input", "send_message", "followup_task":
		call.Kind = action.Handoff
		call.Prompt = cmp.Or(args.Optional("message"), host.Text(args.Input()))
		call.Delegate = cmp.Or(args.Optional("agent_type"), args.Optional("target"))
	case "create_goal": // the agent goes on with the objective in later turns
		call.Kind, call.Prompt = action.Handoff, args.Needed("objective")
	case "read_mcp_resource":
		call.Server, call.Name = args.Needed("server"), "read_resource"
	case "update_plan", "get_goal", "update_goal", "tool_search", "curr_time", "sleep", "wait",
		"request_user_input", "request_user_input_async", "send_message_to_user_async",
		"list_mcp_resources", "list_mcp_resource_templates",
		"list_agent_models", "list_agents", "wait_agent", "interrupt_agent", "close_agent", "resume_agent":
		call.Kind = action.Inert
	default:
		if rest, ok := strings.CutPrefix(call.Tool, "mcp__"); ok {
			call.Server, call.Name, _ = strings.Cut(rest, "__")
		}
	}
	call.Input = args.Input(described...)
}

// builtIn strips the namespace that Codex runs together with the names of some of its own tools.
func builtIn(tool string) string {
	for _, namespace := range [...]string{"collaboration", "multi_agent_v1", "message_user", "clock", "goals"} {
		if rest, ok := strings.CutPrefix(tool, namespace); ok {
			return rest
		}
	}
	return tool
}
