"""Other machines, behind a real sshd on loopback. A real network adds its round trip to each figure."""

import contextlib
import time

import psutil

from integration.bench import history
from integration.bench.dialogs import CALM, ROUNDS, arrival, bash, begin_round, has_dialog
from integration.bench.listing import repeated
from integration.bench.load import share
from integration.bench.table import row, timed, timings
from integration.rig.claude import Claude
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Desk
from integration.rig.remote import Remote
from integration.rig.server import Server
from integration.rig.ssh import Sshd
from integration.rig.waiting import wait

MACHINES, SESSIONS, CONVERSATIONS = 10, 20, 100


def hosts():
    one_machine()
    many_machines()


def add(sshd, hub, name, server):
    login = sshd.admit(name, server)
    login.go_through(sshd.port)
    assert "It is online" in hub.cli("host", "add", name, login.destination).stdout


def one_machine():
    """Each dialog is timed at two clients: one of its own machine, and one of the hub."""
    with (
        Sshd() as sshd,
        Desk() as desk,
        Desk() as far,
        Claude(far) as claude,
        Server(desk, sshd.env) as hub,
        Server(far) as there,
        Remote(hub) as afar,
        Remote(there) as near,
    ):
        add(sshd, hub, "desk", there)
        pane = claude.launch()
        sessions = {"local": near.session(pane), "remote": afar.session(pane)}
        later, answers = [], {"local": [], "remote": []}
        for number in range(ROUNDS):
            where = "remote" if number % 2 else "local"
            session, seen = sessions[where], {phone: len(phone.client.events) for phone in (near, afar)}
            go = begin_round(claude, session, bash, number)
            time.sleep(CALM)
            go.set()
            first, second = (arrival(phone, seen[phone], "session.changed", has_dialog) for phone in seen)
            later.append(second - first)
            dialog = session.answerable()
            answers[where].append(timed(session.call, "dialog.answer", dialog=dialog["id"], option="1"))
            for each in sessions.values():
                each.wait_status("idle")
        timings("A dialog by way of the hub, later than on its own machine", later, 10)
        for where, seconds in answers.items():
            timings(f"A {where} answer sent until it is confirmed", seconds)
        for where, session in sessions.items():
            call, conversation = session.remote.call, session.now()["conversation"]
            pages = [timed(call, "conversation.page", conversation=conversation) for _ in range(ROUNDS)]
            timings(f"Opening a {where} conversation of {ROUNDS} turns", pages)


def many_machines():
    with contextlib.ExitStack() as running:
        enter = running.enter_context
        sshd = enter(Sshd())
        hub = enter(Server(enter(Desk()), sshd.env))
        for number in range(MACHINES):
            desk = enter(Desk())
            history.generate(desk.home, CONVERSATIONS, 10, [], history.SEED + number)
            for each in range(SESSIONS):
                DemoAgent(desk).launch(folder=f"shop-{each}")
            there = enter(Server(desk))
            wait(lambda there=there: not there.call("index.watch")["building"], "the index", timeout=300)
            add(sshd, hub, f"desk-{number}", there)

        def idle():
            return sum(each["status"] == "idle" for each in hub.call("sessions.list")["sessions"])

        wait(lambda: idle() == MACHINES * SESSIONS, "every session", explain=idle)
        with hub.connect() as client:
            lists = [timed(client.call, "sessions.list") for _ in range(200)]
            timings(f"sessions.list of {MACHINES} machines with {SESSIONS} sessions each", lists, 20)
            assert not client.call("conversations.list")["unreached"]
            timings(f"History of {MACHINES} machines, {CONVERSATIONS} on each", repeated(client))
            timings("The newest 50 of them", repeated(client, limit=50))
            timings("Search of them all, newest 50", repeated(client, query="cache", limit=50))
            row(f"Idle CPU of the hub with {MACHINES} links", share(hub.pid, window=15), "%", 1)
            row("Its resident memory", psutil.Process(hub.pid).memory_info().rss / 1e6, "MB", 80)
