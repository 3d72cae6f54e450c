import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from farpane.access.trail import Trail
from farpane.state import open_state
from integration.rig.chat import SERVE, Chat, offer
from integration.rig.waiting import wait

LONG = {"command": "echo . > .git/commondir; touch begun; sleep 600", "seconds": 200}
MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


@pytest.fixture
def shop(desk):
    shop = desk.folder("shop")
    subprocess.run(["git", "init", "-q", shop], env=desk.env, check=True)
    return shop


def begin_long_command(connector, pool, shop, **params):
    token = connector.grant(connector.register().json())["access_token"]
    pool.submit(connector.rpc, token, "tools/call", {"name": "run_command", "arguments": LONG, **params})
    wait((shop / "begun").exists)


def assert_wound_up(desk, shop):
    assert not (shop / ".git/commondir").exists()
    with closing(open_state(desk.root / "farpane")) as state:
        assert [(each.action, each.outcome) for each in Trail(state).latest(1)] == [
            ("run_command", "stopped")
        ]


@pytest.mark.parametrize("params", [{}, {"_meta": MODERN}], ids=["legacy", "modern"])
def test_stop_kills_checks_and_audits_a_running_command(desk, shop, connector, params):
    with ThreadPoolExecutor() as pool:
        begin_long_command(connector, pool, shop, **params)
        connector.cli("connector", "stop")
    assert_wound_up(desk, shop)
    assert connector.process.wait() == 0


def test_a_signal_does_the_same_over_stdio(desk, shop):
    offer(desk, shop)
    with Chat(desk) as chat:
        chat.begin("run_command", **LONG)
        wait((shop / "begun").exists)
        [server] = [each for each in psutil.Process().children() if each.cmdline()[-len(SERVE) :] == SERVE]
        server.terminate()
        wait(lambda: not server.is_running())
        assert_wound_up(desk, shop)


def test_so_does_the_end_of_its_input(desk, shop):
    offer(desk, shop)
    with Chat(desk) as chat:
        chat.begin("run_command", **LONG)
        wait((shop / "begun").exists)
    assert_wound_up(desk, shop)


def test_the_start_after_a_crash_names_what_it_disabled(shop, connector):
    with ThreadPoolExecutor() as pool:
        begin_long_command(connector, pool, shop)
        connector.kill()
    connector.start()
    assert "'.git/commondir'" in connector.log()
