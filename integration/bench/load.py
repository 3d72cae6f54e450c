"""What Farpane costs with twenty sessions, and while their screens are watched."""

import contextlib
import time

import psutil

from integration.bench.table import row, timed, timings
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Desk
from integration.rig.remote import Remote
from integration.rig.server import Server


def share(*pids, window=30):
    """Percent of a core that these processes use over the window, with the short-lived ones they start."""

    def used():
        return sum(sum(psutil.Process(pid).cpu_times()[:4]) for pid in pids)

    time.sleep(2)
    before = used()
    time.sleep(window)
    return 100 * (used() - before) / window


@contextlib.contextmanager
def twenty_sessions():
    """The server, tmux's pid and the sessions, each idle after one turn and known to a client."""
    with Desk() as desk:
        tmux = int(desk.open().format("#{pid}"))
        panes = [DemoAgent(desk).launch(folder=f"shop-{n}", size=(120, 40)) for n in range(20)]
        with Server(desk) as server, Remote(server) as phone:
            sessions = [phone.session(pane) for pane in panes]
            for session in sessions:
                session.deliver("hello")
            for session in sessions:
                session.wait_status("idle")
            yield server, tmux, sessions


def load():
    with twenty_sessions() as (server, tmux, sessions):
        for way, client in (("WebSocket", sessions[0].remote), ("POST", server)):
            timings(
                f"sessions.list of 20, by {way}", [timed(client.call, "sessions.list") for _ in range(200)]
            )
        timings("screen.watch", [timed(session.call, "screen.watch") for session in sessions[:10]])
        row("CPU with ten still screens watched", share(server.pid, tmux, window=15), "%", 5)
        for session in sessions[:10]:
            session.send("go slowly")  # which streams for ten seconds
        row("CPU with ten streaming screens watched", share(server.pid, tmux, window=7), "%", 5)
        row("Resident memory with 20 sessions", psutil.Process(server.pid).memory_info().rss / 1e6, "MB", 80)
