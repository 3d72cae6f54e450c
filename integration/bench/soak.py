"""Half an hour of light, steady use, to see whether the server's memory, descriptors or threads creep up.

Each round undoes what it did, so the job stays the same size. FARPANE_SOAK_MINUTES sets another length.
"""

import base64
import os
import shlex
import statistics
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import psutil

from integration.bench.table import row
from integration.hosts.kit import Joined, PhoneOf
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Desk, Pane
from integration.rig.server import Server
from integration.rig.ssh import Sshd
from integration.rig.waiting import wait
from integration.starting.kit import install

MINUTES = float(os.environ.get("FARPANE_SOAK_MINUTES", "30"))
ROUND_SECONDS = 5
PERIODS = 6  # the first fills caches and imports modules, and is left out of the verdict
FILE = base64.b64encode(bytes(200_000)).decode()


class Gauge(NamedTuple):
    name: str
    unit: str
    allowed: float  # growth from the second period to the last
    read: Callable


GAUGES = (
    Gauge("Resident memory", "MB", 3, lambda process: process.memory_info().rss / 1e6),
    Gauge("Open descriptors", "", 2, lambda process: process.num_fds()),
    Gauge("Threads", "", 2, lambda process: process.num_threads()),
    Gauge("Child processes", "", 1, lambda process: len(process.children(recursive=True))),
)


def soak():
    with (
        Sshd() as sshd,
        Desk() as desk,
        Desk() as far,
        Server(desk, sshd.env) as hub,
        Server(far) as there,
        hub.connect() as resident,
    ):
        churn = Churn(Joined(sshd, hub, there))
        for watch in ("sessions", "messages", "index"):
            resident.call(f"{watch}.watch")
        processes = {"the hub": psutil.Process(hub.pid), "its host": psutil.Process(there.pid)}
        samples = {(where, gauge): [] for where in processes for gauge in GAUGES}
        began, rounds = time.monotonic(), 0
        while (now := time.monotonic()) < began + 60 * MINUTES or rounds < PERIODS:
            churn.round(rounds)
            rounds += 1
            resident.events.clear()
            time.sleep(max(1, now + ROUND_SECONDS - time.monotonic()))
            for (where, gauge), values in samples.items():
                values.append(gauge.read(processes[where]))
        resident.call("ping")
        print(f"{rounds} rounds in {MINUTES:g} minutes. Each trend is the medians of {PERIODS} periods.")
        report(samples)
        row("Tracebacks in the two logs", (hub.log() + there.log()).count("Traceback"), "", 0)


def report(samples):
    for (where, gauge), values in samples.items():
        edges = [len(values) * period // PERIODS for period in range(PERIODS + 1)]
        trend = [statistics.median(values[edges[n] : edges[n + 1]]) for n in range(PERIODS)]
        shown = " ".join(f"{value:.4g}" for value in trend)
        row(f"{gauge.name} of {where}, growth", trend[-1] - trend[1], gauge.unit, gauge.allowed, shown)


class Churn:
    def __init__(self, joined):
        self.joined, self.hub, self.desk = joined, joined.hub, joined.hub.desk
        self.agent = DemoAgent(self.desk)
        self.lasting = {None: self.agent.launch(folder="orders"), "desk": joined.agent.launch()}
        demo = shlex.join([sys.executable, "-m", "farpane.demo.agent"])
        install(self.desk, "claude", f"CLAUDE_CONFIG_DIR={self.agent.config_dir} exec {demo} #")

    def round(self, number):
        host = "desk" if number % 2 else None
        with PhoneOf(self.hub, host) as phone:
            use(phone.session(self.lasting[host]), number)
        with PhoneOf(self.hub, None) as phone:
            self.short_session(phone, number)
        if number % 4 == 3:
            self.joined.cut()
            self.joined.mend()

    def short_session(self, phone, number):
        """Started and ended at the desk, or from the phone."""
        if by_hand := number % 3:
            pane = self.agent.launch()
        else:
            started = phone.call("session.start", cwd=str(self.desk.folder("shop")), agent="claude")
            pane = Pane(self.desk, started["session"]["pane"], None)
        session = phone.session(pane)
        conversation = use(session, number)
        if by_hand:
            pane.close()
        else:
            session.call("session.close")
        wait(lambda: session.now() is None, "the session to end")
        if not by_hand:
            self.desk.tmux("kill-pane", "-t", pane.id, check=False)
        next(self.agent.config_dir.glob(f"projects/*/{conversation}.jsonl")).unlink()


def use(session, number):
    """The watches are left for the server to end. Returns the conversation's id."""
    call = session.remote.call
    ready = session.wait(lambda now: now["status"] == "idle" and now["conversation"], "to be ready")
    call("conversation.watch", conversation=ready["conversation"])
    session.call("screen.watch")
    session.call("activity.watch")
    upload = session.call("upload.begin", name="notes.bin")["id"]
    call("upload.append", id=upload, offset=0, data=FILE)
    call("upload.finish", id=upload)
    message = session.send(f"run the tests, round {number}", attachments=[upload])
    session.answer(session.answerable(), "Yes")
    session.wait_message(message, "delivered")
    session.wait_status("idle")
    call("uploads.delete", ids=[upload])
    call("conversations.list", query=f"round {number}", limit=20)
    session.call("composer.commands")
    return ready["conversation"]
