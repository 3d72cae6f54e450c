import signal
import socket
from pathlib import Path

import psutil
import pytest

from farpane.demo.stories import STORIES
from integration.rig.server import FARPANE, Server
from integration.rig.waiting import wait


def leftovers(desk):
    """The demo's scratch folders, and the live processes that were given one."""
    scratch = desk.env["TMPDIR"]
    processes = [
        process
        for process in psutil.process_iter(["cmdline", "cwd"])
        if f"{scratch}/farpane-demo-" in f"{process.info['cwd']} {process.info['cmdline']}"
    ]
    return [*Path(scratch).glob("farpane-demo-*"), *processes]


@pytest.fixture
def demo(desk):
    with Server(desk, command=(FARPANE, "demo")) as demo:
        [demo.root] = Path(desk.env["TMPDIR"]).glob("farpane-demo-*")
        wait(lambda: len(list(demo.root.glob("claude/sessions/*.json"))) == len(STORIES), "the agents")
        yield demo


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_demo_leaves_nothing_behind(desk, demo, stop):
    assert len(leftovers(desk)) > len(STORIES)
    demo.process.send_signal(stop)
    assert demo.process.wait(20) == 0
    wait(lambda: not leftovers(desk), "the clean-up", explain=lambda: leftovers(desk))
    assert list(desk.home.iterdir()) == []


def test_a_failed_start_leaves_nothing_behind(desk):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        failed = Server(desk).cli("demo", "--port", taken.getsockname()[1], check=False)
    assert "already in use" in failed.stderr
    wait(lambda: not leftovers(desk), "the clean-up", explain=lambda: leftovers(desk))


def test_without_tmux_it_says_what_to_install(desk):
    failed = Server(desk, env={"PATH": desk.home}).cli("demo", check=False)
    assert "needs tmux" in failed.stderr
