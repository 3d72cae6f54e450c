import json
import socket
import sys
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from integration.rig.server import Server, request
from integration.rig.waiting import wait


@pytest.fixture
def server(desk):
    with Server(desk, command=(sys.executable, Path(__file__).with_name("stand_in.py"))) as server:
        yield server


def plain_socket(server, host="127.0.0.1", **options):
    ours = socket.create_connection(("127.0.0.1", server.port))
    return connect(f"ws://{host}/rpc", sock=ours, additional_headers=server.authorization, **options)


def test_a_result_comes_before_the_notifications_of_its_watch(server):
    server.call("release")
    with plain_socket(server) as phone:
        phone.send(json.dumps(request("watch", {})))
        first, second = json.loads(phone.recv(30)), json.loads(phone.recv(30))
    assert first["result"] == {}
    assert second == {"jsonrpc": "2.0", "method": "session.removed", "params": {"id": "early"}}


def test_a_slow_call_holds_up_no_other_and_outlives_its_socket(server):
    with server.connect() as phone:
        phone.begin("watch")
        wait(lambda: phone.call("facts")["begun"])
    server.call("release")
    wait(lambda: server.call("facts")["finished"])
    wait(lambda: not server.call("facts")["watched"], "the watch to be cancelled")


def test_a_posted_call_outlives_its_client_and_keeps_no_watch(server):
    with pytest.raises(httpx.ReadTimeout):
        server.http.post(
            f"{server.url}/rpc", json=request("watch", {}), headers=server.authorization, timeout=0.5
        )
    wait(lambda: server.call("facts")["begun"])
    server.call("release")
    wait(lambda: server.call("facts")["finished"])
    assert not server.call("facts")["watched"]


def test_a_dropped_client_keeps_no_watch_and_does_not_keep_the_server_from_stopping(server):
    server.call("release")
    with plain_socket(server, max_queue=1, close_timeout=0) as stalled:
        stalled.send(json.dumps(request("watch", {})))
        stalled.recv(30)
        for _ in range(20):
            server.call("publish", size=2_000_000)
        wait(lambda: not server.call("facts")["watched"], "the stalled client to be dropped")
        assert server.stop() == 0
    assert "Traceback" not in server.log()


def test_frames_are_compressed_only_for_clients_beyond_this_machine(server):
    for host, compressed in (("127.0.0.1", False), ("desk.example", True)):
        with plain_socket(server, host) as phone:
            assert ("sec-websocket-extensions" in phone.response.headers) == compressed


def test_a_call_that_hangs_does_not_keep_the_server_from_stopping(server):
    with server.connect() as phone:
        phone.begin("watch")
        wait(lambda: phone.call("facts")["begun"])
        assert server.stop() == 0
    assert "Traceback" not in server.log()


def test_the_server_exits_when_its_services_fail(server):
    with server.connect() as phone:
        phone.begin("fail")
        assert server.process.wait(20) == 1
    assert "RuntimeError" in server.log()
