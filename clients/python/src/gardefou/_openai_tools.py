"""Guarded copies of the OpenAI Agents SDK's tools."""

import copy
import dataclasses
import inspect
import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import agents
from agents import ToolGuardrailFunctionOutput as Guardrail
from agents.editor import ApplyPatchEditor, ApplyPatchOperation, ApplyPatchResult
from agents.tool import get_function_tool_origin
from agents.tool_context import ToolContext

from ._run import Call, Kind, fault
from ._watch import Watch

# These run at the provider and touch nothing of the user's. The gate sees neither their calls nor their results.
_HOSTED = (
    agents.WebSearchTool,
    agents.FileSearchTool,
    agents.CodeInterpreterTool,
    agents.ImageGenerationTool,
    agents.ToolSearchTool,
    agents.ProgrammaticToolCallingTool,
)
_RICH = (agents.ToolOutputText, agents.ToolOutputImage, agents.ToolOutputFileContent)
_RICH_KEYS = {key for shape in _RICH for key in shape.model_fields}


class GuardedAgent:
    """Marks the agents that guard returns."""

    gate_tools: ClassVar["Tools"]


@dataclass(frozen=True)
class Tools:
    watch: Watch
    kinds: Mapping[str, Kind]
    subagent: str | None
    batch: str | None = None  # names one turn of the model

    def call(self, tool: str, arguments: Mapping[str, Any], kind: Kind | None, call_id: str | None = None) -> Call:
        return Call(tool, arguments, kind, call_id or uuid.uuid4().hex, agent=self.subagent, batch=self.batch)

    def guard(self, tool: agents.Tool) -> agents.Tool:
        if isinstance(tool, agents.FunctionTool):
            return self._function(tool)
        if isinstance(tool, agents.ShellTool) and tool.executor:
            return self._shell(tool, tool.executor)
        if isinstance(tool, agents.ApplyPatchTool):
            return dataclasses.replace(tool, editor=_Editor(self, tool.name, tool.editor))
        if isinstance(tool, _HOSTED):
            return tool
        raise TypeError(f"gardefou cannot guard the {type(tool).__name__} {tool.name!r}: use a function tool or a local MCP server")

    def _function(self, tool: agents.FunctionTool) -> agents.FunctionTool:
        origin, delegate = get_function_tool_origin(tool), _delegate(tool)
        name = f"mcp__{origin.mcp_server_name}__{tool.name}" if origin and origin.mcp_server_name else tool.name

        def call(context: ToolContext[Any]) -> Call:
            text = context.tool_arguments or "{}"
            arguments = json.loads(text)
            if delegate:
                prompt = arguments["input"] if isinstance(arguments, dict) and list(arguments) == ["input"] else text
                return self.call(name, {"prompt": prompt, "subagent_type": delegate}, "handoff", context.tool_call_id)
            return self.call(name, arguments, self.kinds.get(tool.name), context.tool_call_id)

        async def before(data: agents.ToolInputGuardrailData) -> Guardrail:
            try:
                decision = await self.watch.decide(call(data.context))
            except ValueError as error:
                decision = fault(f"the arguments are not JSON: {error}")
            return Guardrail.allow(decision) if decision else Guardrail.reject_content(decision.reason, decision)

        # An output guardrail could only replace the result with a string, and would lose its images and files.
        async def invoke(context: ToolContext[Any], arguments: str) -> Any:
            result = await tool.on_invoke_tool(context, arguments)
            parts = list(result) if isinstance(result, list | tuple) else [result]
            rich = bool(parts) and all(_is_rich(part) for part in parts)
            warning = await self.watch.observe(call(context), "\n".join(map(_text, parts)) if rich else result, delegate)
            if not warning:
                return result
            return [*parts, agents.ToolOutputText(text=warning)] if rich else f"{result}\n\n{warning}"

        guarded = copy.copy(tool)
        guarded.tool_input_guardrails = [*(tool.tool_input_guardrails or []), agents.ToolInputGuardrail(before, "gardefou")]
        guarded.on_invoke_tool = invoke
        return guarded

    def _shell(self, tool: agents.ShellTool, executor: agents.ShellExecutor) -> agents.ShellTool:
        async def execute(request: agents.ShellCommandRequest) -> str | agents.ShellResult:
            call = self.call(tool.name, {"commands": request.data.action.commands}, "shell", request.data.call_id)
            if not (decision := await self.watch.decide(call)):
                raise PermissionError(decision.reason)  # the runner gives it to the model as a failed call
            try:
                result: str | agents.ShellResult = await _awaited(executor(request))
            except Exception as error:
                if warning := await self.watch.observe(call, str(error), failed=True):
                    raise RuntimeError(f"{warning}\n\n{error}") from error
                raise
            # The warning goes first, since the runner cuts long output.
            if not isinstance(result, agents.ShellResult):
                warning = await self.watch.observe(call, result)
                return f"{warning}\n\n{result}" if warning else result
            failed = any(output.outcome.type == "timeout" or output.outcome.exit_code for output in result.output)
            if warning := await self.watch.observe(call, [[output.stdout, output.stderr] for output in result.output], failed=failed):
                first, *rest = result.output or [agents.ShellCommandOutput()]
                return dataclasses.replace(result, output=[dataclasses.replace(first, stdout=f"{warning}\n\n{first.stdout}"), *rest])
            return result

        return dataclasses.replace(tool, executor=execute)


@dataclass(frozen=True)
class _Editor:
    """Puts each operation of a patch to the gate as the write, edit or removal that it is."""

    tools: Tools
    name: str
    editor: ApplyPatchEditor

    async def create_file(self, operation: ApplyPatchOperation) -> ApplyPatchResult | str | None:
        calls = [self._call("write", path=operation.path, content=_side(operation.diff, "+"))]
        return await self._apply(calls, self.editor.create_file, operation)

    async def update_file(self, operation: ApplyPatchOperation) -> ApplyPatchResult | str | None:
        hunks = [hunk for hunk in f"\n{operation.diff or ''}".split("\n@@") if hunk] or [""]
        edits = [{"old_string": _side(lines, "- "), "new_string": _side(lines, "+ ")} for lines in (h.partition("\n")[2] for h in hunks)]
        calls = [self._call("edit", path=operation.path, edits=edits)]
        if operation.move_to:
            calls.append(self._call("shell", command=["mv", "--", operation.path, operation.move_to]))
        return await self._apply(calls, self.editor.update_file, operation)

    async def delete_file(self, operation: ApplyPatchOperation) -> ApplyPatchResult | str | None:
        return await self._apply([self._call("shell", command=["rm", "--", operation.path])], self.editor.delete_file, operation)

    def _call(self, kind: Kind, **arguments: object) -> Call:
        return self.tools.call(self.name, arguments, kind)

    async def _apply(self, calls: list[Call], apply: Any, operation: ApplyPatchOperation) -> ApplyPatchResult | str | None:
        for call in calls:
            if not (decision := await self.tools.watch.decide(call)):
                return ApplyPatchResult("failed", decision.reason)
        result: ApplyPatchResult | str | None = await _awaited(apply(operation))
        for call in calls:
            await self.tools.watch.observe(call, "")  # tells the gate that it ran; the result holds no outside text
        return result


def _side(diff: str | None, marks: str) -> str:
    """Return the lines of a diff that start with one of the marks."""
    return "".join(line[1:] + "\n" for line in (diff or "").removesuffix("\n").split("\n") if (line or " ")[0] in marks)


def _delegate(tool: agents.FunctionTool) -> str | None:
    """Return the name of the subagent behind a tool that Agent.as_tool made."""
    inner = tool._agent_instance  # the SDK has no public way to it
    if inner is None:
        return None
    if not isinstance(inner, GuardedAgent) or not inner.gate_tools.subagent:
        raise TypeError(f"the agent behind {tool.name!r} would run unguarded: use guard(agent, run, subagent=True).as_tool(...)")
    return inner.gate_tools.subagent


def _is_rich(part: object) -> bool:
    return isinstance(part, _RICH) or (isinstance(part, dict) and part.get("type") in ("text", "image", "file") and set(part) <= _RICH_KEYS)


def _text(part: Any) -> str:
    return str(part.get("text", "") if isinstance(part, dict) else getattr(part, "text", ""))


async def _awaited(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value
