"""Listing and searching history."""

import time

import psutil

from integration.bench import history
from integration.bench.table import row, timed, timings
from integration.rig.desk import Desk
from integration.rig.server import Server
from integration.rig.waiting import wait

CALLS = 40
PAUSE = 0.05
# The made-up history has about fifty words, so each of them is in nearly every conversation.
QUERIES = {"no conversation": "zebra", "every conversation": "cache", "every one, by two prefixes": "val pay"}


def listing():
    with Desk() as desk:
        history.generate(desk.home, 1000, 40, [1, 20, 200], history.SEED)
        with Server(desk) as server:
            built = timed(wait, lambda: not server.call("index.watch")["building"], "the index", timeout=300)
            size = sum(file.stat().st_size for file in server.home.glob("search.db*")) / 1e6
            row("Building the search index", built, "s", note=f"{size:.0f} MB")
            with server.connect() as client:
                timings("The newest 50 of 1,000 conversations", repeated(client, limit=50), 6)
                for found, query in QUERIES.items():
                    timings(
                        f"Search that finds {found}, newest 50", repeated(client, query=query, limit=50), 50
                    )
                timings("Search that returns all 1,000, with snippets", repeated(client, query="cache"), 50)
            process = psutil.Process(server.pid)
            row("Resident memory of the server", process.memory_info().rss / 1e6, "MB", 80)
            indexer = sum(each.memory_info().rss for each in process.children())
            row("And of the indexer, while it runs", indexer / 1e6, "MB")


def repeated(client, **params):
    seconds = []
    for _ in range(CALLS):
        time.sleep(PAUSE)
        seconds.append(timed(client.call, "conversations.list", **params))
    return seconds
