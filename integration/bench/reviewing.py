"""Completions, changes and media in a repository of 100,000 files, and what they cost other clients."""

import statistics
import threading
import time
from contextlib import contextmanager

import psutil

from integration.bench.table import row, timed
from integration.rig.demo_agent import DemoAgent
from integration.rig.desk import Desk
from integration.rig.project import ProjectOnDisk, png
from integration.rig.remote import Remote
from integration.rig.server import Server

FILES = 100_000
DIFF_LINES = 10_000
REPEATS = 5


def reviewing():
    with Desk() as desk:
        project = ProjectOnDisk(desk)
        files = {f"packages/p{n // 1000}/src/m{n // 50}/widget_{n}.ts": "" for n in range(FILES)}
        project.commit(files | {"long.py": ""})
        project.write("long.py", "".join(f"price_{n} = total({n}) * 2  # each\n" for n in range(DIFF_LINES)))
        project.write("chart.png", png())
        with Server(desk) as server, Remote(server) as phone:
            session = phone.session(DemoAgent(desk).launch())

            def median(work, method, times=REPEATS, **params):
                seconds = [timed(server.call, method, **params) for _ in range(times)]
                row(work, 1000 * statistics.median(seconds), "ms")

            own = {"session": session.id}
            with pinging(server) as waits:
                median("First @ completion in 100,000 files", "composer.mentions", 1, query="w", **own)
                median("Each further one", "composer.mentions", query="widget_12", **own)
                median("One by scattered letters", "composer.mentions", query="p7wdg77", **own)
                median("Changes in 100,000 files", "project.changes", **own)
                median("A page of a 10,000-line diff", "project.diff", path="long.py", start=9000, **own)
                median("A page of a 10,000-line file", "project.file", path="long.py", start=9000, **own)
                median(
                    "Media that turns wrote, in 100,000 files", "conversation.media", conversation=project.id
                )
                upload = {"params": own | {"name": "a"}, "headers": server.authorization}
                chunks = iter([bytes(1_000_000)] * 50)
                seconds = timed(server.http.post, f"{server.url}/uploads", content=chunks, **upload)
                row("An upload of 50 MB", 1000 * seconds, "ms")
            row("Another client's longest wait meanwhile", 1000 * max(waits), "ms", 50, f"n={len(waits)}")
            row("Resident memory after all of that", psutil.Process(server.pid).memory_info().rss / 1e6, "MB")


@contextmanager
def pinging(server):
    waits, done = [], threading.Event()

    def ping(client):
        while not done.is_set():
            waits.append(timed(client.call, "ping"))
            time.sleep(0.01)

    with server.connect() as client:
        thread = threading.Thread(target=ping, args=[client])
        thread.start()
        try:
            yield waits
        finally:
            done.set()
            thread.join()
