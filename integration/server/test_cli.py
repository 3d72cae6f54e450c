import signal
import socket

import psutil
import pytest

from integration.rig.server import FARPANE, Server
from integration.rig.waiting import wait

NETWORKED = any(stats.isup and "loopback" not in stats.flags for stats in psutil.net_if_stats().values())


def complaint(server, *args):
    done = server.cli(*args, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    return line


def listening_on(server):
    connections = psutil.Process(server.pid).net_connections()
    return [connection.laddr.ip for connection in connections if connection.status == psutil.CONN_LISTEN]


def test_bare_farpane_listens_on_loopback_and_says_how_a_phone_gets_in(desk):
    with Server(desk, command=(FARPANE,)) as server:
        assert listening_on(server) == ["127.0.0.1"]
        wait(lambda: "farpane --lan" in server.log(), "the advice")
        assert "█" in server.log()


@pytest.mark.skipif(NETWORKED, reason="would open a port on a real network")
def test_lan_listens_on_every_address(desk):
    with Server(desk, command=(FARPANE, "--lan")) as server:
        assert listening_on(server) == ["0.0.0.0"]
        assert server.pair_url().startswith(server.url)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_with_connections_open(server, stop):
    server.call("ping")
    with server.connect() as phone:
        server.process.send_signal(stop)
        assert server.process.wait(20) == 0
        assert wait(lambda: phone.close_code) == 1012
    assert "Traceback" not in server.log()


def test_a_second_server_on_the_same_state_is_refused(server):
    assert f"already running at {server.url}" in complaint(server, "--port", 0)
    assert server.pair_url().startswith(server.url)


def test_pairing_needs_a_live_server(server):
    server.kill()
    assert "not running" in complaint(server, "pair", "--json")


def test_a_busy_port_is_one_line(desk):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in complaint(Server(desk), "serve", "--port", port)


def test_a_broken_config_or_state_is_one_line(desk):
    server = Server(desk)
    (server.home / "state.db").write_text("not a database " * 100)
    assert "damaged" in complaint(server, "--port", 0)
    (server.home / "config.toml").write_text("port = eighty")
    assert "config.toml: Invalid value (at line 1" in complaint(server)


def test_tokens_are_made_listed_and_revoked_with_no_server(desk):
    server = Server(desk)
    name = "ci'; -- job"
    assert len(server.cli("token", "create", name).stdout.split()) == 1
    assert name in server.cli("devices").stdout
    assert "already named" in complaint(server, "token", "create", name)
    server.cli("devices", "revoke", name)
    assert "No device is named" in complaint(server, "devices", "revoke", name)


def test_quick_commands_do_not_load_the_server(server):
    server.env["PYTHONPROFILEIMPORTTIME"] = "1"
    for command in (("token", "create", "ci"), ("pair", "--json"), ("devices",)):
        imported = server.cli(*command).stderr
        assert "farpane.state" in imported
        assert "litestar" not in imported
