package codex

import (
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/patch"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

var tools = []action.ToolSpec{
	{Names: "Bash", Form: action.Runs, Text: "command", About: "description", Fed: true}, // write_stdin fires no hook
	{Names: "apply_patch", Form: action.Patches, Text: "command", About: "description"},
	{Names: "view_image", Form: action.Reads, Path: "path"},
	{Names: "spawn_agent", Form: action.HandsOff, Text: "message items", Delegate: "agent_type"},
	{Names: "send_input send_message followup_task", Form: action.HandsOff, Text: "message items", Delegate: "target"},
	{Names: "create_goal", Form: action.HandsOff, Text: "objective"}, // the agent goes on with it in later turns
	{Names: "read_mcp_resource", Form: action.ReadsResource, Text: "server"},
	{Form: action.DoesNothing, Names: `update_plan get_goal update_goal tool_search curr_time sleep wait
		request_user_input request_user_input_async send_message_to_user_async list_mcp_resources list_mcp_resource_templates
		list_agent_models list_agents wait_agent interrupt_agent close_agent resume_agent`},
}

// describe fills in what a call of call.Tool does.
func describe(call *action.Action, args *toolcall.Args, windows bool) error {
	tool := args.Find(builtIn(call.Tool), tools)
	if windows {
		tool.Language = "powershell" // the tool is called Bash there too
	}
	if err := args.ReadAs(call, tool); err != nil {
		return err
	}
	text, dir := patch.InShell(call.Command)
	if text == "" {
		return nil
	}
	changes, err := patch.Parse(text)
	call.Kind, call.Changes, call.Dir = action.Edit, changes, toolcall.Within(call.Dir, dir)
	call.Command, call.Language, call.Fed = "", "", false
	return err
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
