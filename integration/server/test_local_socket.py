import json
from pathlib import Path

import pytest

from farpane.client import connect
from farpane.refusal import Refusal
from integration.rig.server import Server


def test_a_local_command_calls_and_watches_with_no_token(server, demo_agent):
    assert server.home.stat().st_mode & 0o777 == 0o700
    with connect(server.home) as local:
        assert local.call("sessions.watch")["sessions"] == []
        demo_agent.launch()
        session = next(
            params["session"] for name, params in local.notifications() if name == "session.changed"
        )
        local.call("session.rename", session=session["id"], name="two words")
        with pytest.raises(Refusal) as refused:
            local.call("device.revoke", device="local")
        assert refused.value.reason == "unknown_device"
        assert {entry["device"] for entry in local.call("audit.list")["entries"]} == {"command line"}

        assert server.stop() == 0
        with pytest.raises(Refusal, match="closed the connection"):
            list(local.notifications())
    assert "Traceback" not in server.log()


def test_a_bad_line_is_refused_and_a_client_that_leaves_harms_nobody(server):
    with connect(server.home) as local, local.socket.makefile("rb") as lines:
        local.socket.sendall(b'GET / HTTP/1.1\r\n{"jsonrpc": "2.0", "id": 1, "method": "ping"}\r\n')
        assert json.loads(lines.readline())["error"]["data"]["reason"] == "parse_error"
        assert json.loads(lines.readline())["result"] == {}
        local.socket.sendall(b'{"jsonrpc": "2.0", "id": 2, "method": "sessions.watch"}\n{"half')
    with connect(server.home) as local:
        assert local.call("ping") == {}
    assert "Traceback" not in server.log()


def test_a_long_path_works_and_so_does_a_start_after_a_crash(desk):
    home, here = desk.root / ("long" * 30), Path.cwd()
    with pytest.raises(Refusal, match="not running"):
        connect(home)
    with Server(desk, env={"FARPANE_HOME": home}) as server:
        server.kill()
        with pytest.raises(Refusal, match="not running"):
            connect(home)
        server.start()
        with connect(home) as local:
            assert local.call("ping") == {}
    assert Path.cwd() == here
