"""The events of api/openapi.yaml, as the methods of a run."""

import json
import os
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ._transport import Binary, GateError, Server

VERSION = 1

Kind = Literal["shell", "read", "write", "edit", "fetch", "handoff", "inert", "custom", "claude"]
Presence = Literal["unattended", "chat", "dialog"]


@dataclass(frozen=True)
class Call:
    """A tool call that the agent wants to make."""

    tool: str
    input: Mapping[str, Any]
    kind: Kind | None = None  # how to read the input; not needed for common names such as Bash, nor for custom tools
    id: str = field(default_factory=lambda: uuid.uuid4().hex)  # a recent call that is decided again counts once
    dir: str | None = None  # where relative paths start, if not in the project
    agent: str | None = None  # the subagent that makes the call
    batch: str | None = None  # shared by calls that were proposed together, whose denials then count once


@dataclass(frozen=True)
class Decision:
    """A verdict with its grounds. It is true only if the call may run."""

    verdict: Literal["allow", "ask", "deny"]
    reason: str  # on deny, the tool's result for the agent; on ask, the question for the person
    step: str = "fault"  # the part of the gate that answered; "fault" means that none could
    rule: str = ""
    id: str = ""  # of its record in the log
    stop: bool = False  # end the run: it was denied too often and nobody is present
    shadow: bool = False  # the gate is in shadow mode
    silent: bool = False  # the gate has no objection, but your own permission check, if you have one, is still to decide

    def __bool__(self) -> bool:
        return self.verdict == "allow"


@dataclass(frozen=True)
class Flag:
    """What the gate found wrong with a turn's edits."""

    person: str  # show it to the person
    agent: str  # if it is not empty, send the agent back to work with it, and not through hear


def fault(cause: object) -> Decision:
    return Decision("deny", f"gardefou could not judge this, which is a fault and not a verdict: {cause}")


class Run:
    """One conversation, subagents included. Give the id of an earlier one to resume it.

    Methods block, and may be called from several threads. All but decide raise GateError if they fail.
    """

    def __init__(
        self,
        project: str | os.PathLike[str],
        *,
        id: str | None = None,
        presence: Presence = "unattended",
        gate: Binary | Server | None = None,
    ) -> None:
        self.project = os.path.abspath(project)
        self.id = uuid.uuid4().hex if id is None else id
        self.presence = presence
        self.gate = gate or Binary()
        self.stopped: str | None = None  # why the gate ended the run, until a human speaks again

    def hear(self, text: str) -> None:
        """Tell the gate what a human said, and pass nobody else's words. Do not go on after an error: they may hold a prohibition."""
        self._send("message", text=text)
        self.stopped = None

    def said(self, text: str) -> None:
        """Tell the gate the agent's last words, so that a plain "yes" after them has a meaning."""
        self._send("said", text=text)

    def plan(self, text: str) -> None:
        """Tell the gate of a plan that a person read and approved."""
        self._send("plan", text=text)

    def end(self, text: str = "", *, again: bool = False) -> Flag | None:
        """End the agent's turn, in place of said, and have its edits reviewed. again says that it was sent back already."""
        warning = self._send("end", text=text, again=again).get("warning")
        return Flag(warning.get("person", ""), warning.get("agent", "")) if isinstance(warning, dict) else None

    def decide(self, call: Call) -> Decision:
        """Say whether a call may run. A failure is a denial, not an exception."""
        try:
            wire = self._send("decide", call=_wire(call), agent=call.agent).get("decision")
        except GateError as error:
            return fault(error)
        if not isinstance(wire, dict) or wire.get("verdict") not in ("allow", "ask", "deny") or not isinstance(wire.get("reason"), str):
            return fault("the answer holds no decision")
        decision = Decision(**{name: value for name, value in wire.items() if name in Decision.__annotations__})
        if decision.stop:
            self.stopped = decision.reason
        return decision

    def approve(self, call: Call) -> None:
        """Report that a person approved a call that got ask. Then run it without asking again."""
        self._send("approve", call={"id": call.id})

    def observe(self, call: Call, output: object, *, failed: bool = False) -> str | None:
        """Scan the result or the error of a call that ran. Add the warning, if there is one, to what the agent sees."""
        return _warning(self._send("result", call=_wire(call), agent=call.agent, output=output, failed=failed))

    def returned(self, agent: str, report: str) -> str | None:
        """Review the calls and the report of a subagent that came back. The warning is as for observe."""
        return _warning(self._send("return", agent=agent, text=report))

    def _send(self, name: str, **fields: object) -> dict[str, Any]:
        event = {"version": VERSION, "event": name, "run": self.id, "project": self.project, "presence": self.presence, **fields}
        if event.get("agent") is None:
            event.pop("agent", None)
        try:
            payload = json.dumps(event, default=_plain).encode()
        except (TypeError, ValueError, RecursionError) as error:
            raise GateError(f"the event cannot be written as JSON: {error}") from error
        text = self.gate.send(payload)
        try:
            answer = json.loads(text)
        except ValueError:
            answer = None
        if not isinstance(answer, dict) or answer.get("version") != VERSION:
            raise GateError(f"the answer is not version {VERSION} of gardefou's protocol: {text[:80]!r}")
        if answer.get("error"):
            raise GateError(answer["error"])
        return answer


def _plain(value: object) -> object:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return dict(value) if isinstance(value, Mapping) else str(value)


def _wire(call: Call) -> dict[str, object]:
    fields = {"id": call.id, "tool": call.tool, "kind": call.kind, "input": call.input, "dir": call.dir, "batch": call.batch}
    return {name: value for name, value in fields.items() if value is not None}


def _warning(answer: dict[str, Any]) -> str | None:
    warning = answer.get("warning")
    return warning.get("agent") if isinstance(warning, dict) else None
