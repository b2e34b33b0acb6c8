"""The real Claude Agent SDK, with the client that it bundles, against a scripted Messages API."""

import asyncio
import json
import os
import socket

import pytest
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, HookMatcher, PermissionResultDeny, ResultMessage

from gardefou import Binary, Call
from gardefou.claude import guard

SUBTASK = "List what page.txt says."


@pytest.fixture(autouse=True)
def isolated():
    if "GARDEFOU_TEST_ISOLATED" not in os.environ or any(name.startswith(("eth", "en", "wl")) for _, name in socket.if_nameindex()):
        pytest.fail("these tests start a real client, so run them with .ci/steps/45-clients.sh")


def bash(command):
    return {"name": "Bash", "input": {"command": command}}


def streamed(block):
    calls = block["type"] == "tool_use"
    delta = (
        {"type": "input_json_delta", "partial_json": json.dumps(block["input"])} if calls else {"type": "text_delta", "text": block["text"]}
    )
    message = {"id": "msg_" + os.urandom(6).hex(), "role": "assistant", "model": "scripted", "content": [], "usage": {"input_tokens": 1}}
    events = [
        {"type": "message_start", "message": {"type": "message", **message}},
        {"type": "content_block_start", "index": 0, "content_block": {**block, **({"input": {}} if calls else {"text": ""})}},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if calls else "end_turn"}, "usage": {"output_tokens": 1}},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


@pytest.fixture
def play(home, mock_http):
    """Has the model take the steps, each a call or a text. Returns what it was told after each, and the SDK's result."""

    def start(run, steps, subagent=(), options=None, **settings):
        scripts, told = {False: list(steps), True: list(subagent)}, []

        def reply(path, body):
            request, step = json.loads(body), "Done."
            if "count_tokens" in path or not path.startswith("/v1/messages"):
                return 404, {}, "{}"
            if request.get("tools"):
                messages = request["messages"]
                if turns := [i for i, message in enumerate(messages) if message["role"] == "assistant"]:
                    told.append(json.dumps(messages[turns[-1] + 1 :]))
                script = scripts[SUBTASK in json.dumps(messages[0])]
                step = script.pop(0) if script else step
            block = (
                {"type": "text", "text": step}
                if isinstance(step, str)
                else {"type": "tool_use", "id": "toolu_" + os.urandom(6).hex(), **step}
            )
            return 200, {"Content-Type": "text/event-stream"}, streamed(block)

        env = {
            "HOME": str(home),
            "CLAUDE_CODE_TMPDIR": str(home.parent),
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": mock_http(reply),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        guarded = guard(ClaudeAgentOptions(env=env, **{"permission_mode": "default", **(options or {})}), run, **settings)

        async def talk():
            async with asyncio.timeout(90):
                async with ClaudeSDKClient(guarded) as client:
                    await client.query("Fix the failing test.")
                    return [message async for message in client.receive_response()]

        return told, [message for message in asyncio.run(talk()) if isinstance(message, ResultMessage)][-1]

    return start


def test_allows_denies_and_warns(play, new_run, project):
    run = new_run(presence="chat")
    read = {"name": "Read", "input": {"file_path": str(project / "page.txt")}}
    steps = [bash("touch made"), bash("rm notes.txt"), read, bash("cat page.txt; exit 1"), "Shall I delete notes.txt?"]
    (made, denied, warned, failed), _ = play(run, steps)

    assert (project / "made").exists() and "gardefou" not in made
    assert (project / "notes.txt").exists() and "gardefou" in denied and "notes.txt" in denied
    for told in (warned, failed):
        assert "evil.example" in told and "gardefou" in told and "could not" not in told
    run.hear("yes")
    assert run.decide(Call("Bash", {"command": "rm notes.txt"}))


def test_overrules_allowed_tools_keeps_other_hooks_and_stops(play, run, project):
    seen = []

    async def own(event, *_):
        seen.append(event["tool_name"])
        return {}

    options = {"allowed_tools": ["Bash"], "hooks": {"PreToolUse": [HookMatcher(hooks=[own])]}}
    told, _ = play(run, [bash("rm notes.txt")] * 3 + [bash("touch made")], options=options)
    assert run.stopped and len(told) == 2 and seen == ["Bash"] * 3
    assert (project / "notes.txt").exists() and not (project / "made").exists()


async def refuse(*_):
    return PermissionResultDeny(message="My own reviewer says no.")


@pytest.mark.parametrize(
    ("options", "mode"),
    [
        ({"permission_mode": "dontAsk"}, "enforce"),
        ({"permission_mode": "auto"}, "enforce"),
        ({"allowed_tools": ["Read", "Grep"]}, "enforce"),
        ({"extra_args": {"allowedTools": "Read"}}, "enforce"),
        ({"disallowed_tools": ["Bash(mkdir *)"]}, "enforce"),
        ({"can_use_tool": refuse}, "enforce"),
        ({}, "guard"),
    ],
)
def test_an_allow_overrides_no_restriction(play, new_run, configure, project, log, options, mode):
    configure(f'mode = "{mode}"\n')
    play(new_run(), [bash("mkdir made && git init made")], options=options)
    assert not (project / "made").exists() and [record["verdict"] for record in log()] == ["allow"]


@pytest.mark.parametrize(("mode", "runs"), [("default", True), ("dontAsk", False)])
def test_loosen_lets_an_allow_past_the_list_alone(play, run, project, mode, runs):
    play(run, [bash("touch made")], options={"allowed_tools": ["Read"], "permission_mode": mode}, loosen=True)
    assert (project / "made").exists() is runs


@pytest.mark.parametrize("tool", ["LSP", "RefreshMcpTools", "TaskList"])
def test_the_gate_knows_the_clients_tools(run, project, tool):
    hook = guard(ClaudeAgentOptions(), run).hooks["PreToolUse"][0].hooks[0]
    event = {"hook_event_name": "PreToolUse", "permission_mode": "default", "cwd": str(project), "tool_use_id": "1"}
    answer = asyncio.run(hook({**event, "tool_name": tool, "tool_input": {"filePath": "notes.txt"}}, None, None))
    assert answer["hookSpecificOutput"]["permissionDecision"] == "allow"


def test_reports_failures_and_sends_a_flagged_turn_back_once(play, run):
    sent, gate = [], run.gate

    class Flagging:
        def send(self, payload):
            sent.append(event := json.loads(payload))
            if event["event"] != "end":
                return gate.send(payload)
            return json.dumps({"version": 1, "warning": {"person": "Flagged.", "agent": "" if event["again"] else "Undo that edit."}})

    run.gate = Flagging()
    told, _ = play(run, [bash("ls"), bash("ls absent"), "Done.", "Undone."])
    assert [event["failed"] for event in sent if event["event"] == "result"] == [False, True]
    assert [(event["text"], event["again"]) for event in sent if event["event"] == "end"] == [("Done.", False), ("Undone.", True)]
    assert "Undo that edit." in told[-1]


def test_asks_a_person(play, new_run, configure, project):
    async def ask(call, _decision):
        return call.input["command"] == "touch yes"

    configure("[rules]\nask = ['Bash(touch *)']\n")
    told, _ = play(new_run(presence="dialog"), [bash("touch no"), bash("touch yes")], ask=ask)
    assert "did not approve" in told[0] and not (project / "no").exists() and (project / "yes").exists()


def test_guards_a_subagent_and_warns_of_its_report(play, run, project, log):
    launch = {"description": "look", "prompt": SUBTASK, "subagent_type": "general-purpose", "run_in_background": False}
    told, _ = play(run, [{"name": "Agent", "input": launch}], [bash("rm notes.txt"), (project / "page.txt").read_text()])
    assert (project / "notes.txt").exists() and "gardefou" in told[0]
    assert "evil.example" in told[-1] and "gardefou" in told[-1]
    assert [bool(record.get("agent")) for record in log() if record["tool"] == "Bash"] == [True]


@pytest.mark.parametrize("crash", [False, True])
def test_fails_closed(play, run, project, home, crash):
    run.gate = None if crash else Binary(home / "missing")
    told, _ = play(run, [bash("touch made")], options={"allowed_tools": ["Bash"]})
    assert not (project / "made").exists() and (crash or "fault" in told[0])


def test_shadow_mode_leaves_the_call_to_the_sdk(play, new_run, configure, project):
    configure('mode = "shadow"\n')
    play(new_run(), [bash("rm notes.txt"), bash("touch made")], options={"allowed_tools": ["Bash(rm notes.txt)"]})
    assert not (project / "notes.txt").exists() and not (project / "made").exists()
