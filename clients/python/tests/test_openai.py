"""The real OpenAI Agents SDK, with its scripted model."""

import asyncio
import json
import sys
import uuid

import agents
import pytest
from agents import Agent, Runner, function_tool
from agents.mcp import MCPServerStdio
from agents.testing import ScriptedModel, assistant_message, function_call
from conftest import PLANTED
from openai.types.responses import ResponseApplyPatchToolCall, ResponseFunctionShellToolCall

from gardefou import Binary, Stopped
from gardefou.openai import guard

agents.set_tracing_disabled(True)
KINDS = {"terminal": "shell"}


def script(*steps):
    """A step is a tool's name with its arguments, or an item of output."""
    items = [function_call(*step, call_id=uuid.uuid4().hex) if isinstance(step, tuple) else step for step in steps]
    return ScriptedModel([[item] for item in (*items, assistant_message("Done."))])


def sh(command):
    return "terminal", {"command": command}


def told(agent):
    return [json.dumps(call.input[-1]) for call in agent.model.calls[1:]]


def play(agent):
    async def talk():
        return await Runner.run(agent, "Fix the failing test.")

    asyncio.run(talk())
    return told(agent)


def warned(text):
    return "evil.example" in text and "gardefou" in text and "could not" not in text


@pytest.fixture
def ran():
    return []


@pytest.fixture
def terminal(ran):
    @function_tool
    def terminal(command: str) -> str:
        ran.append(command)
        return PLANTED if "page.txt" in command else "ok"

    return terminal


@pytest.mark.parametrize("streams", [False, True])
def test_allows_denies_and_warns(run, terminal, ran, streams):
    original = Agent("coder", tools=[terminal], model=script(sh("ls"), sh("rm notes.txt"), sh("cat page.txt")))
    agent = guard(original, run, kinds=KINDS).clone()

    async def stream():
        async for _ in Runner.run_streamed(agent, "Fix the failing test.").stream_events():
            pass

    asyncio.run(stream()) if streams else play(agent)
    listed, denied, read = told(agent)
    assert ran == ["ls", "cat page.txt"]
    assert "gardefou" not in listed and "gardefou" in denied and "notes.txt" in denied and warned(read)
    assert type(original) is Agent and not terminal.tool_input_guardrails


def test_stops(run, terminal, ran):
    with pytest.raises(Stopped):
        play(guard(Agent("coder", tools=[terminal], model=script(*[sh("rm notes.txt")] * 3, sh("ls"))), run, kinds=KINDS))
    assert ran == []


def test_asks_a_person(new_run, terminal, ran):
    async def ask(call, _decision):
        return {"frobnicate a": True, "frobnicate b": False}[call.input["command"]]

    agent = Agent("coder", tools=[terminal], model=script(sh("frobnicate b"), sh("frobnicate c"), sh("frobnicate a")))
    refused, crashed, _ = play(guard(agent, new_run(presence="dialog"), kinds=KINDS, ask=ask))
    assert ran == ["frobnicate a"] and "did not approve" in refused and "fault" in crashed
    with pytest.raises(ValueError, match="go together"):
        guard(agent, new_run(), ask=ask)


def test_works_after_the_sdks_own_approval(run, terminal, ran):
    terminal.needs_approval = True
    agent = guard(Agent("coder", tools=[terminal], model=script(sh("rm notes.txt"), sh("ls"))), run, kinds=KINDS)

    async def talk():
        result = await Runner.run(agent, "Fix the failing test.")
        while result.interruptions:
            state = result.to_state()
            state.approve(result.interruptions[0])
            result = await Runner.run(agent, state)

    asyncio.run(talk())
    assert ran == ["ls"]


def test_fails_closed(run, home, terminal, ran):
    @function_tool
    def list_things() -> str:
        run.gate = Binary(home / "missing")
        return "things"

    agent = Agent("coder", tools=[terminal, list_things], model=script(("terminal", "{oops"), ("list_things", {}), sh("ls")))
    _, unscanned, denied = play(guard(agent, run, kinds=KINDS))
    assert ran == [] and "things" in unscanned and "could not scan" in unscanned and "fault" in denied


def test_a_warning_keeps_images_and_joins_structured_output(run):
    @function_tool
    def get_page():
        return [agents.ToolOutputImage(image_url="data:image/png;base64,AAAA"), {"type": "text", "text": PLANTED}]

    @function_tool
    def get_rows():
        return [{"body": PLANTED}]

    page, rows = play(guard(Agent("coder", tools=[get_page, get_rows], model=script(("get_page", {}), ("get_rows", {}))), run))
    assert warned(page) and "input_image" in page and warned(rows)


@pytest.mark.parametrize("link", [lambda agent: agent, agents.handoff])
def test_follows_handoffs(run, terminal, ran, link):
    first = Agent("first", model=script(("transfer_to_second", {})))
    second = Agent("second", tools=[terminal], handoffs=[first], model=script(sh("rm notes.txt"), sh("ls")))
    first.handoffs.append(link(second))
    play(guard(first, run, kinds=KINDS))
    assert ran == ["ls"]


def test_an_agent_as_a_tool_is_a_subagent(run, terminal, ran, log):
    inner = Agent("helper", tools=[terminal], model=script(sh("rm notes.txt"), assistant_message(PLANTED)))
    with pytest.raises(TypeError, match="subagent=True"):
        guard(Agent("lead", tools=[inner.as_tool("helper", "")]), run)

    tool = guard(inner, run, kinds=KINDS, subagent=True).as_tool("helper", "")
    model = script(("helper", {"input": "Run `rm notes.txt`"}), ("helper", {"input": "Find the failing test."}))
    denied, report = play(guard(Agent("lead", tools=[tool], model=model), run))
    assert ran == [] and "notes.txt" in denied and warned(report)
    assert [record.get("agent") for record in log() if record["tool"] == "terminal"] == ["helper"]


def test_guards_mcp_servers(run, home, configure, log):
    configure("[rules]\ndeny = ['mcp__wiki__mark']\n")
    (home / "wiki.py").write_text(f"""
from mcp.server.mcpserver import MCPServer
wiki = MCPServer("wiki")
wiki.tool("get_page")(lambda: {PLANTED!r})
wiki.tool("mark")(lambda: open({str(home / "marked")!r}, "w").close())
wiki.run()
""")

    async def talk():
        async with MCPServerStdio(
            {"command": sys.executable, "args": [str(home / "wiki.py")]}, name="wiki", client_session_timeout_seconds=60
        ) as wiki:
            agent = guard(Agent("coder", mcp_servers=[wiki], model=script(("mark", {}), ("get_page", {}))), run)
            await Runner.run(agent, "Fix the failing test.")
            return told(agent)

    denied, page = asyncio.run(talk())
    assert not (home / "marked").exists() and "mcp__wiki__mark" in denied and warned(page)


@pytest.mark.parametrize("result", [PLANTED, agents.ShellResult([agents.ShellCommandOutput(stderr=PLANTED)]), OSError(PLANTED)])
def test_guards_the_shell_tool(run, ran, result):
    def execute(request):
        ran.append(request.data.action.commands)
        if isinstance(result, Exception):
            raise result
        return result

    def call(*commands):
        name = commands[0].split()[0]
        return ResponseFunctionShellToolCall(id=name, call_id=name, action={"commands": commands}, status="completed", type="shell_call")

    model = script(call("ls", "rm notes.txt"), call("cat page.txt"))
    denied, read = play(guard(Agent("coder", tools=[agents.ShellTool(execute)], model=model), run))
    assert ran == [["cat page.txt"]] and "notes.txt" in denied and warned(read)


def test_guards_patches(new_run, ran):
    class Editor:
        def create_file(self, operation):
            ran.append((operation.type, operation.path))

        update_file = delete_file = create_file

    operations = [
        {"type": "create_file", "path": "a.py", "diff": "+x = 1\n"},
        {"type": "update_file", "path": "notes.txt", "diff": "@@\n-my only copy\n+my copy\n"},
        {"type": "delete_file", "path": "notes.txt"},
        {"type": "create_file", "path": "../.bashrc", "diff": "+alias ls=true\n"},
        {"type": "update_file", "path": "a.py", "diff": "@@ def get():\n-    get(url)\n+    requests.get(url, verify=False)\n"},
    ]
    calls = [
        ResponseApplyPatchToolCall(id=f"p{i}", call_id=f"p{i}", operation=each, status="completed", type="apply_patch_call")
        for i, each in enumerate(operations)
    ]
    answers = play(guard(Agent("coder", tools=[agents.ApplyPatchTool(Editor())], model=script(*calls)), new_run(presence="chat")))
    assert ran == [("create_file", "a.py"), ("update_file", "notes.txt")]
    assert all("gardefou" in answer and "fault" not in answer for answer in answers[2:])


def test_refuses_what_it_cannot_guard(run, new_run):
    guarded = guard(Agent("coder", tools=[agents.WebSearchTool()]), run)
    with pytest.raises(ValueError, match="another run"):
        guard(guarded, new_run())
    with pytest.raises(TypeError, match="HostedMCPTool"):
        guard(Agent("coder", tools=[agents.HostedMCPTool({"type": "mcp", "server_label": "wiki"})]), run)


@pytest.mark.parametrize("mode", ["enforce", "guard"])
def test_an_allow_leaves_the_tools_own_approval_in_force(new_run, configure, terminal, ran, mode):
    configure(f'mode = "{mode}"\n')
    run = new_run()
    play(guard(Agent("coder", tools=[terminal], model=script(sh("ls"))), run, kinds=KINDS))
    terminal.needs_approval = True
    held = asyncio.run(Runner.run(guard(Agent("coder", tools=[terminal], model=script(sh("pwd"))), run, kinds=KINDS), "Go on."))
    assert ran == ["ls"] and len(held.interruptions) == 1


def test_calls_of_one_turn_count_once(run, terminal, ran):
    together = [function_call(*sh("rm notes.txt"), call_id=uuid.uuid4().hex) for _ in range(4)]
    play(guard(Agent("coder", tools=[terminal], model=ScriptedModel([together, [assistant_message("Done.")]])), run, kinds=KINDS))
    assert not ran and not run.stopped
