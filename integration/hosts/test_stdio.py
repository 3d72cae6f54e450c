"""`farpane rpc --stdio`, with no ssh around it."""

import json
import subprocess

from integration.rig.server import FARPANE, TIMEOUT, request

COMMAND = [FARPANE, "rpc", "--stdio"]


def test_what_is_piped_in_is_answered_before_it_ends(shared):
    there = shared.there
    ping, listing = json.dumps(request("ping", {}, 1)), json.dumps(request("conversations.list", {}, 2))
    lines = f"{ping}\r\nnot JSON\n{listing}"
    done = subprocess.run(COMMAND, env=there.env, input=lines.encode(), capture_output=True, timeout=TIMEOUT)
    responses = {each["id"]: each for each in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, done.stderr, responses[1]["result"]) == (0, b"", {})
    assert responses[None]["error"]["data"]["reason"] == "parse_error"
    assert "conversations" in responses[2]["result"]


def test_it_carries_notifications_and_fails_once_the_server_has_gone(server, demo_agent):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(COMMAND, env=server.env, text=True, **pipes) as rpc:
        print(json.dumps(request("sessions.watch", {})), file=rpc.stdin, flush=True)
        assert json.loads(rpc.stdout.readline())["result"]["sessions"] == []
        pane = demo_agent.launch()
        changes = (frame for frame in map(json.loads, rpc.stdout) if frame["method"] == "session.changed")
        assert next(changes)["params"]["session"]["pane"] == pane.id
        server.stop()
        assert rpc.wait(TIMEOUT) == 1
        assert len(rpc.stderr.readlines()) == 1
    stopped = server.cli("rpc", "--stdio", check=False)
    assert (stopped.returncode, stopped.stdout, "not running" in stopped.stderr) == (1, "", True)
