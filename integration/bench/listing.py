"""Listing and searching history."""

import statistics
import time

import psutil

from integration.bench import history
from integration.bench.conversations import SEED, STARTS
from integration.bench.table import row, timed, timings
from integration.rig.desk import Desk
from integration.rig.server import Server
from integration.rig.waiting import wait

CALLS = 40
PAUSE = 0.05
IDLE = 30  # seconds
# The made-up history has about fifty words, so each of them is in nearly every conversation.
QUERIES = {"no conversation": "zebra", "every conversation": "cache", "every one, by two prefixes": "val pay"}


def listing():
    with Desk() as desk:
        total = history.generate(desk.home, 1000, 40, [1, 20, 200], SEED)["sessions"]
        with Server(desk) as server:
            starts = [cold_start(server, total) for _ in range(STARTS)]
            note = f"of which start-up {1000 * statistics.median(up for up, _ in starts):.0f}"
            until = 1000 * statistics.median(map(sum, starts))
            row("Cold start until the list of 1,000, empty state", until, "ms", 574, note)
            built = timed(wait, lambda: not server.call("index.watch")["building"], "the index", timeout=300)
            size = sum(file.stat().st_size for file in server.home.glob("search.db*")) / 1e6
            row("Building the search index", built, "s", note=f"{size:.0f} MB")
            with server.connect() as client:
                timings("List of 1,000, warm", repeated(client), 6)
                timings("The newest 50 of them", repeated(client, limit=50), 6)
                for found, query in QUERIES.items():
                    timings(
                        f"Search that finds {found}, newest 50", repeated(client, query=query, limit=50), 50
                    )
                timings("Search that returns all 1,000, with snippets", repeated(client, query="cache"), 50)
            footprint(psutil.Process(server.pid))


def cold_start(server, total):
    server.stop()
    for file in server.home.glob("search.db*"):
        file.unlink()
    up, began = timed(server.start), time.perf_counter()
    assert len(server.call("conversations.list")["conversations"]) == total
    return up, time.perf_counter() - began


def repeated(client, **params):
    seconds = []
    for _ in range(CALLS):
        time.sleep(PAUSE)
        seconds.append(timed(client.call, "conversations.list", **params))
    return seconds


def footprint(server):
    row("Resident memory of the server", server.memory_info().rss / 1e6, "MB", 80)
    row(
        "And of the indexer, while it runs",
        sum(each.memory_info().rss for each in server.children()) / 1e6,
        "MB",
    )
    wait(lambda: not server.children(), "the indexer to end", timeout=60)
    before = sum(server.cpu_times()[:2])
    time.sleep(IDLE)
    row("Idle CPU afterwards", 100 * (sum(server.cpu_times()[:2]) - before) / IDLE, "%", 0.1)
