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
# In any other mode the client refuses or reviews calls by itself, and a hook's allow would skip that.
_PROMPTING_MODES = ("default", "acceptEdits", "plan", "bypassPermissions")
_EVENTS: tuple[HookEvent, ...] = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop")
_TIMEOUT = 24 * 3600  # seconds; a person may be slow to answer, and the gate has a limit of its own


def guard(
    options: ClaudeAgentOptions, run: Run, *, kinds: Mapping[str, Kind] | None = None, ask: Ask | None = None, loosen: bool = False
) -> ClaudeAgentOptions:
    """Return a copy of options in which the gate decides on every tool call, subagents' too, and scans every result.

    If options list the allowed tools or name a reviewer, the gate only denies. With loosen, its allows go past those too.
    Pass the human's words to run.hear yourself: to a hook, a prompt that the agent scheduled looks just like theirs.
    """
    watch, restricted = Watch(run, ask), _restricts(options) and not loosen

    async def hook(event: HookInput, _id: str | None, _context: HookContext) -> HookJSONOutput:
        if event["hook_event_name"] == "PreToolUse":
            return await _before(watch, _call(event, kinds), may_allow=not restricted and _only_prompts(event))
        if event["hook_event_name"] == "PostToolUse":
            if warning := await _after(watch, _call(event, kinds), event["tool_response"]):
                return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": warning}}
        elif event["hook_event_name"] == "PostToolUseFailure":
            if warning := await watch.observe(_call(event, kinds), event["error"], failed=True):
                return {"hookSpecificOutput": {"hookEventName": "PostToolUseFailure", "additionalContext": warning}}
        elif event["hook_event_name"] == "Stop":
            return await _end(run, event)
        return {}

    hooks = dict(options.hooks or {})
    for name in _EVENTS:  # by default, a call goes ahead when its hook fails
        matcher = HookMatcher(hooks=[hook], timeout=_TIMEOUT, on_failure="block" if name == "PreToolUse" else None)
        hooks[name] = [*hooks.get(name, []), matcher]
    return replace(options, hooks=hooks, cwd=options.cwd or run.project)


def _restricts(options: ClaudeAgentOptions) -> bool:
    """Say whether the options hold an allowlist, or someone else who answers the client's prompts."""
    flags = {flag.lower().replace("-", "") for flag in options.extra_args}
    reviewer = options.can_use_tool or options.permission_prompt_tool_name or (options.hooks or {}).get("PermissionRequest")
    return bool(options.allowed_tools or reviewer or flags & {"allowedtools", "permissionprompttool"})


def _only_prompts(event: Mapping[str, Any]) -> bool:
    """Say whether an allow would remove no more than the prompt that the client shows by default."""
    leaves_sandbox = event["tool_input"].get("dangerouslyDisableSandbox")
    return event.get("permission_mode") in _PROMPTING_MODES and event["tool_name"] not in _DIALOGS and not leaves_sandbox


def _call(event: Mapping[str, Any], kinds: Mapping[str, Kind] | None) -> Call:
    tool = event["tool_name"]
    kind = (kinds or {}).get(tool, "claude")  # the gate knows Claude Code's tools
    return Call(tool, event["tool_input"], kind, id=event["tool_use_id"], dir=event["cwd"], agent=event.get("agent_id"))


async def _end(run: Run, event: Mapping[str, Any]) -> SyncHookJSONOutput:
    flag = await asyncio.to_thread(run.end, event.get("last_assistant_message", ""), again=event["stop_hook_active"])
    if flag is None:
        return {}
    return {"systemMessage": flag.person, "decision": "block", "reason": flag.agent} if flag.agent else {"systemMessage": flag.person}


async def _before(watch: Watch, call: Call, *, may_allow: bool) -> SyncHookJSONOutput:
    decision = await watch.decide(call, heeds_shadow=True)
    if decision.shadow or (decision and (decision.silent or not may_allow)):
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
