"""The gate in the Claude Agent SDK."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions, HookContext, HookInput, HookJSONOutput, HookMatcher
from claude_agent_sdk.types import HookEvent, SyncHookJSONOutput

from ._run import Call, Kind, Run
from ._watch import Ask, Watch

__all__ = ["guard"]

# The permission prompt of these tools is the very question that they put to the person, so allowing would skip it.
_DIALOGS = ("AskUserQuestion", "ExitPlanMode")
_BOOKKEEPING = """EnterPlanMode Skill ToolSearch StructuredOutput TaskCreate TaskGet TaskUpdate TaskList TaskOutput TaskStop
    ListAgents SubagentHandback EnterWorktree CronList CronDelete ListMcpResourcesTool ReadMcpResourceTool WaitForMcpServers""".split()
# Claude Code's tools that the protocol does not know by name.
_KINDS: dict[str, Kind] = {"Monitor": "shell", "CronCreate": "handoff", **{name: "inert" for name in (*_DIALOGS, *_BOOKKEEPING)}}
_EVENTS: tuple[HookEvent, ...] = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop")
_TIMEOUT = 24 * 3600  # seconds; a person may be slow to answer, and the gate has a limit of its own


def guard(options: ClaudeAgentOptions, run: Run, *, kinds: Mapping[str, Kind] | None = None, ask: Ask | None = None) -> ClaudeAgentOptions:
    """Return a copy of options in which the gate decides on every tool call, subagents' too, and scans every result.

    Pass the human's words to run.hear yourself: to a hook, a prompt that the agent scheduled looks just like theirs.
    """
    watch, all_kinds = Watch(run, ask), {**_KINDS, **(kinds or {})}

    async def hook(event: HookInput, _id: str | None, _context: HookContext) -> HookJSONOutput:
        if event["hook_event_name"] == "PreToolUse":
            return await _before(watch, _call(event, all_kinds))
        if event["hook_event_name"] == "PostToolUse":
            if warning := await _after(watch, _call(event, all_kinds), event["tool_response"]):
                return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": warning}}
        elif event["hook_event_name"] == "PostToolUseFailure":
            if warning := await watch.observe(_call(event, all_kinds), event["error"]):
                return {"hookSpecificOutput": {"hookEventName": "PostToolUseFailure", "additionalContext": warning}}
        elif event["hook_event_name"] == "Stop":
            await asyncio.to_thread(run.said, event.get("last_assistant_message", ""))
        return {}

    hooks = dict(options.hooks or {})
    for name in _EVENTS:  # by default, a call goes ahead when its hook fails
        matcher = HookMatcher(hooks=[hook], timeout=_TIMEOUT, on_failure="block" if name == "PreToolUse" else None)
        hooks[name] = [*hooks.get(name, []), matcher]
    return replace(options, hooks=hooks, cwd=options.cwd or run.project)


def _call(event: Mapping[str, Any], kinds: Mapping[str, Kind]) -> Call:
    tool = event["tool_name"]
    return Call(tool, event["tool_input"], kinds.get(tool), id=event["tool_use_id"], dir=event["cwd"], agent=event.get("agent_id"))


async def _before(watch: Watch, call: Call) -> SyncHookJSONOutput:
    decision = await watch.decide(call, heeds_shadow=True)
    if decision.shadow or (decision and call.tool in _DIALOGS):
        return {}
    output: SyncHookJSONOutput = {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": decision.verdict,
            "permissionDecisionReason": decision.reason,
        }
    }
    if decision.stop:
        output["continue_"], output["stopReason"] = False, decision.reason
    return output


async def _after(watch: Watch, call: Call, response: Any) -> str | None:
    if call.tool in ("Write", "Edit", "NotebookEdit", "TodoWrite", *_DIALOGS):
        response = ""  # it repeats the agent's or the user's own words, or holds what the model is not shown
    elif call.tool in ("Agent", "Task") and isinstance(response, dict):
        if "content" not in response:  # launched in the background
            return None
        report = "\n".join(block.get("text", "") for block in response["content"])
        return await watch.observe(call, report, subagent=response.get("agentId"))
    return await watch.observe(call, response)
