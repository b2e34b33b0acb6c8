"""The gate in the OpenAI Agents SDK."""

import copy
import uuid
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from agents import Agent, Handoff, RunContextWrapper, Tool

from ._openai_tools import GuardedAgent, Tools
from ._run import Kind, Run
from ._watch import Ask, Stopped, Watch

__all__ = ["guard"]

Context = TypeVar("Context")


def guard(
    agent: Agent[Context], run: Run, *, kinds: Mapping[str, Kind] | None = None, ask: Ask | None = None, subagent: bool = False
) -> Agent[Context]:
    """Return a copy of agent whose tools, MCP servers and handoffs go through the gate. Running it may raise Stopped.

    An agent that serves as a tool must be guarded first, with subagent=True. A tool that acts and cannot be guarded raises TypeError.
    """
    return _guard(agent, Tools(Watch(run, ask), kinds or {}, agent.name if subagent else None), {})


def _guard(agent: Agent[Any], tools: Tools, copies: dict[int, tuple[Agent[Any], Agent[Any]]]) -> Agent[Any]:
    """copies holds each agent met so far with its copy, since handoffs may form a cycle."""
    if isinstance(agent, GuardedAgent):
        if agent.gate_tools.watch.run is not tools.watch.run:
            raise ValueError(f"the agent {agent.name!r} is guarded for another run: pass the original")
        return agent
    if id(agent) in copies:
        return copies[id(agent)][1]
    for tool in agent.tools:
        tools.guard(tool)  # refuses now what the first turn would

    # The runner calls get_all_tools on each turn, and only then are the tools of MCP servers known. A subclass outlasts clone().
    async def get_all_tools(self: Agent[Any], run_context: RunContextWrapper[Any]) -> list[Tool]:
        if (reason := tools.watch.run.stopped) is not None:
            raise Stopped(reason)
        turn = replace(tools, batch=uuid.uuid4().hex)
        return [turn.guard(tool) for tool in await type(agent).get_all_tools(self, run_context)]

    def follow(handoff: Agent[Any] | Handoff[Any, Any]) -> Agent[Any] | Handoff[Any, Any]:
        if isinstance(handoff, Agent):
            return _guard(handoff, tools, copies)

        async def invoke(context: RunContextWrapper[Any], arguments: str) -> Agent[Any]:
            return _guard(await handoff.on_invoke_handoff(context, arguments), tools, copies)

        followed = copy.copy(handoff)
        followed.on_invoke_handoff = invoke
        return followed

    guarded = agent.clone()
    guarded.__class__ = type(type(agent).__name__, (type(agent), GuardedAgent), {"get_all_tools": get_all_tools, "gate_tools": tools})
    copies[id(agent)] = agent, guarded
    guarded.handoffs = [follow(handoff) for handoff in agent.handoffs]
    return guarded
