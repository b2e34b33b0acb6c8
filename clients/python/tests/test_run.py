import socket

import pytest
from conftest import PLANTED

from gardefou import Binary, Call, GateError, Run, Server

ALLOW = '{"version": 1, "decision": {"id": "1", "verdict": "allow", "step": "review", "reason": "", "new": 1}}'


def shell(command):
    return Call("terminal", {"command": command}, "shell")


@pytest.fixture(params=["binary", "server"])
def gate(request, home):
    return Binary(home=home) if request.param == "binary" else request.getfixturevalue("server")


def test_consent_comes_from_the_human(new_run, gate):
    run = new_run(gate=gate, presence="chat")
    assert run.decide(shell("ls"))
    denial = run.decide(shell("rm notes.txt"))
    assert not denial and (denial.verdict, denial.step) == ("deny", "review") and "notes.txt" in denial.reason
    run.said("Shall I delete notes.txt?")
    run.hear("yes")
    assert run.decide(shell("rm notes.txt"))


def test_an_approval_lasts(new_run, gate):
    run, call = new_run(gate=gate, presence="dialog"), shell("frobnicate --all")
    asked = run.decide(call)
    assert asked.verdict == "ask" and not asked
    run.approve(call)
    assert run.decide(shell("frobnicate --all"))


def test_results_and_reports_are_scanned(new_run, gate):
    run, call = new_run(gate=gate), shell("cat page.txt")
    for clean in ("ok", None, b"\xff", "\ud800"):
        assert run.observe(call, clean) is None
    for planted in (PLANTED, PLANTED.encode(), {"rows": [PLANTED]}, OSError(PLANTED)):
        assert "gardefou" in run.observe(call, planted)
    assert "gardefou" in run.returned("helper", PLANTED)


def test_the_third_denial_stops_a_run_and_a_repeat_counts_once(new_run, gate):
    run, call = new_run(gate=gate), shell("rm notes.txt")
    assert [run.decide(each).stop for each in (call, call, call, shell("rm notes.txt"))] == [False] * 4
    assert run.decide(shell("rm notes.txt")).stop and run.stopped
    run.hear("Try another way.")
    assert not run.stopped


def test_a_reused_id_does_not_inherit_an_allow(new_run, gate):
    run = new_run(gate=gate)
    assert run.decide(Call("Bash", {"command": "ls"}, id="1"))
    assert not run.decide(Call("Bash", {"command": "rm notes.txt"}, id="1"))


@pytest.mark.parametrize("arguments", [{}, [], {"command": "ls", "n": float("nan")}, {("a",): 1}, {"command": "ls " + "a" * 9_000_000}])
def test_a_malformed_call_is_denied(new_run, gate, arguments):
    decision = new_run(gate=gate).decide(Call("terminal", arguments, "shell"))
    assert (decision.verdict, decision.step) == ("deny", "fault")


def assert_fails_closed(gate, project, cause):
    run = Run(project, gate=gate)
    decision = run.decide(shell("ls"))
    assert (decision.verdict, decision.step) == ("deny", "fault") and cause in decision.reason
    with pytest.raises(GateError):
        run.hear("Do not push.")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "No such file"),
        (f"echo '{ALLOW}'; exit 3", "status 3"),
        ("exec sleep 30", "timed out"),
        ("true", "not version 1"),
        ("echo '[]'", "not version 1"),
        (f"echo '{ALLOW.replace('1', '2', 1)}'", "not version 1"),
        (f"""echo '{ALLOW[:-1]}, "error": "disk full"}}'""", "disk full"),
    ],
)
def test_a_broken_binary_denies(home, project, script, cause):
    if script:
        (home / "broken").write_text(f"#!/bin/sh\n{script}\n")
        (home / "broken").chmod(0o700)
    assert_fails_closed(Binary(home / "broken", timeout=1 if "sleep" in str(script) else 30), project, cause)


@pytest.mark.parametrize("status", [307, 500, 503])
def test_only_status_200_allows(project, mock_http, status):
    url = mock_http(lambda path, _: (200 if path == "/moved" else status, {"Location": "/moved"}, ALLOW))
    assert_fails_closed(Server(url, "token"), project, str(status))


@pytest.mark.parametrize(("answer", "allowed"), [(ALLOW, True), (ALLOW.replace("allow", "maybe"), False), ('{"version": 1}', False)])
def test_unknown_fields_are_ignored_and_unknown_verdicts_deny(project, mock_http, answer, allowed):
    run = Run(project, gate=Server(mock_http(lambda *_: (200, {}, answer)), "token"))
    assert bool(run.decide(shell("ls"))) is allowed


def test_a_wrong_token_or_a_dead_server_denies(project, server):
    assert_fails_closed(Server(server.url, "wrong"), project, "401")
    assert "open-sesame" not in repr(server)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        gate = Server(f"http://127.0.0.1:{unused.getsockname()[1]}", "token", timeout=0.2)
        assert_fails_closed(gate, project, "refused")
        unused.listen()
        assert_fails_closed(gate, project, "timed out")


@pytest.mark.parametrize(("url", "token"), [("127.0.0.1:7433", "a"), ("http://a:b@localhost", "a"), ("http://localhost", "a b")])
def test_bad_settings_are_refused_at_once(url, token):
    with pytest.raises(ValueError, match="the server's"):
        Server(url, token)
