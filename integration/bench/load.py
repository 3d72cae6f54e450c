"""What Farpane costs while nothing happens, and while screens are watched."""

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


def load():
    with Desk() as desk:
        tmux = int(desk.open().format("#{pid}"))
        with Server(desk) as server:
            row("Idle CPU with no session, tmux's share included", share(server.pid, tmux), "%", 0.1)
            panes = [DemoAgent(desk).launch(folder=f"shop-{n}", size=(120, 40)) for n in range(20)]
            with Remote(server) as phone:
                sessions = [phone.session(pane) for pane in panes]
                for session in sessions:
                    session.deliver("hello")
                for session in sessions:
                    session.wait_status("idle")
                row("Idle CPU with 20 sessions and a client", share(server.pid, tmux), "%", 1)
                timings(
                    "sessions.list of 20, by WebSocket",
                    [timed(phone.call, "sessions.list") for _ in range(200)],
                )
                timings(
                    "sessions.list of 20, by POST", [timed(server.call, "sessions.list") for _ in range(200)]
                )
                timings("screen.watch", [timed(session.call, "screen.watch") for session in sessions[:10]])
                row("CPU with ten still screens watched", share(server.pid, tmux), "%", 5)
                for session in sessions[:10]:
                    session.send("go slowly")  # which streams for ten seconds
                row("CPU with ten streaming screens watched", share(server.pid, tmux, window=7), "%", 5)
                row(
                    "Resident memory with 20 sessions",
                    psutil.Process(server.pid).memory_info().rss / 1e6,
                    "MB",
                    80,
                )
            for command in (("pair", "--json"), ("inspect", "--pane", panes[0].id)):
                timings(f"farpane {command[0]}", [timed(server.cli, *command) for _ in range(10)])
