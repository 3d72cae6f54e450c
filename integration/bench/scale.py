"""The usual size beside ten times it."""

import statistics
import time
from contextlib import ExitStack
from typing import NamedTuple

import psutil

from farpane.history.search import LINGER
from integration.bench import inputs
from integration.bench.dialogs import arrival, has_dialog
from integration.bench.history import jsonl
from integration.bench.load import share
from integration.bench.table import timed
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Desk
from integration.rig.remote import Remote
from integration.rig.server import Server
from integration.rig.waiting import wait
from tests.conversations.kit import reply

ROUNDS = 20
DIALOGS = 8
IDLE = 15  # seconds


class Size(NamedTuple):
    sessions: int
    conversations: int
    megabytes: int  # of the longest transcript
    clients: int


USUAL = Size(20, 1000, 200, 2)
TENFOLD = Size(*(10 * each for each in USUAL))


def scale():
    usual, tenfold = dict(measured(USUAL)), dict(measured(TENFOLD))
    heading = ", ".join(f"{count:,} {name}" for name, count in USUAL._asdict().items())
    print(f"{heading:<62}{'usual':>9} {'tenfold':>9}")
    for work, figure in usual.items():
        growth = f"{tenfold[work] / figure:.1f}x" if figure else ""
        print(f"{work:<62}{figure:>9.2f} {tenfold[work]:>9.2f} {growth:>7}", flush=True)


def measured(size):
    """Yields each piece of work with its figure."""
    with Desk() as desk, ExitStack() as clients:
        longest = inputs.long_conversation(desk.home, size.megabytes)
        paths = inputs.many_conversations(desk.home, size.conversations, size.conversations // 25)
        panes = [DemoAgent(desk).launch(folder=f"shop-{n}", ready=False) for n in range(size.sessions)]
        wait(lambda: len(list(desk.home.glob(".claude/sessions/*.json"))) == len(panes), timeout=300)
        with Server(desk) as server:
            server.stop()
            began = time.perf_counter()
            server.start()
            wait(lambda: len(server.call("sessions.list")["sessions"]) == size.sessions, timeout=120)
            yield "Start until every session is listed, ms", 1000 * (time.perf_counter() - began)
            yield from history(server, paths[-1])
            phones = [clients.enter_context(Remote(server)) for _ in range(size.clients)]
            sessions = [phones[0].session(pane) for pane in panes]
            for session in sessions:  # so that each has a transcript, in a folder of its own
                session.send("hello")
            for session in sessions:
                session.wait(lambda now: now["status"] == "idle" and "demo agent" in now["last_line"])
            yield "sessions.list, ms", median(lambda: timed(phones[0].call, "sessions.list"))
            yield from reading(phones, longest)
            yield from dialogs(phones, sessions)
            yield from footprint(psutil.Process(server.pid), int(panes[0].format("#{pid}")))


def median(seconds):
    return 1000 * statistics.median(seconds() for _ in range(ROUNDS))


def history(server, newest):
    with server.connect() as client:

        def listing(**params):
            return timed(client.call, "conversations.list", **params)

        def after_a_reply(**params):
            with newest.open("ab") as transcript:
                transcript.write(jsonl(reply("One more.")))
            time.sleep(0.1)
            return listing(**params)

        yield "First list of conversations, ms", 1000 * listing(limit=50)
        built = timed(wait, lambda: not client.call("index.watch")["building"], "the index", timeout=900)
        yield "Building the index, s", built
        yield "The index, MB", sum(file.stat().st_size for file in server.home.glob("search.db*")) / 1e6
        indexers = psutil.Process(server.pid).children()
        yield "The indexer's memory, MB", sum(each.memory_info().rss for each in indexers) / 1e6
        yield "List of the newest 50, ms", median(lambda: listing(limit=50))
        yield "The same after a reply, ms", median(lambda: after_a_reply(limit=50))
        yield "List of all, ms", median(listing)
        yield "Search that finds nothing, ms", median(lambda: listing(query="zebra", limit=50))
        yield "Search after a reply, ms", median(lambda: after_a_reply(query="zebra", limit=50))
        yield "Search that finds all, newest 50, ms", median(lambda: listing(query="cache", limit=50))
        yield "The same, with every snippet, ms", median(lambda: listing(query="cache"))


def reading(phones, path):
    own, page = {"conversation": path.stem}, {"before": None}

    def older():
        began = time.perf_counter()
        page.update(phones[0].call("conversation.page", before=page["before"], **own))
        return time.perf_counter() - began

    def append():
        time.sleep(0.03)
        with path.open("ab", buffering=0) as transcript:
            written = jsonl(reply("One **more**."))
            return until_all_hear(phones, lambda: transcript.write(written), "conversation.changed")

    yield "Opening the longest conversation, ms", 1000 * older()
    yield "Each older page, ms", median(older)
    for phone in phones:
        phone.call("conversation.watch", **own)
    yield "Reply appended until every client has it, ms", median(append)


def dialogs(phones, sessions):
    """The demo agent writes its status file as it draws a dialog, so the time is taken from that."""
    seconds = []
    for session in sessions[:DIALOGS]:
        seen = [len(phone.client.events) for phone in phones]
        session.send("ask me")
        heard = last_heard(phones, seen, "session.changed", has_dialog) + time.time() - time.perf_counter()
        session.pane.wait_status("waiting")
        seconds.append(heard - session.pane.status_file()["updatedAt"] / 1000)
        session.call("dialog.cancel", dialog=session.dialog()["id"])
        session.wait_status("idle")
    yield "Dialog drawn until every client has it, ms", 1000 * statistics.median(seconds)


def until_all_hear(phones, cause, method):
    seen, began = [len(phone.client.events) for phone in phones], time.perf_counter()
    cause()
    return last_heard(phones, seen, method, lambda _: True) - began


def last_heard(phones, seen, method, test):
    return max(arrival(phone, after, method, test) for phone, after in zip(phones, seen, strict=True))


def footprint(server, tmux):
    psutil.wait_procs(server.children(), timeout=LINGER)  # for the indexer to end
    yield "Idle CPU, tmux's share included, %", share(server.pid, tmux, window=IDLE)
    yield "Resident memory, MB", server.memory_info().rss / 1e6
    yield "Descriptors", server.num_fds()
    yield "Threads", server.num_threads()
