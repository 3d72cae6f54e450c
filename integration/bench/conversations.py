"""Opening and following conversations, start-up, memory and the first load."""

import json
import random
import re
import statistics
import time
from datetime import UTC, datetime

import psutil

from integration.bench import history
from integration.bench.table import row, timed, timings
from integration.rig.desk import Desk
from integration.rig.server import Server

STARTS = 5
APPENDS = 100
SEED = 7


def conversations():
    with Desk() as desk:
        big = history.generate(desk.home, 1000, 40, [1, 20, 200], SEED)["big"]
        others = [
            path.stem
            for path in random.Random(SEED).sample(sorted(desk.home.glob(".claude/*/*/*.jsonl")), 60)
        ]
        with Server(desk) as server:
            opens, starts = {size: [] for size in big}, []
            for _ in range(STARTS):
                server.stop()
                starts.append(timed(lambda: server.start().call("sessions.list")))
                time.sleep(0.5)  # as long as a person takes to tap
                for size, conversation in big.items():
                    opens[size].append(
                        timed(server.call, "conversation.page", conversation=conversation["id"])
                    )
            row("Cold start until the session list", 1000 * statistics.median(starts), "ms", 574)
            for size, seconds in opens.items():
                row(f"First open of a {size} MB conversation", 1000 * statistics.median(seconds), "ms", 10)
            timings(
                "First open of other conversations",
                [timed(server.call, "conversation.page", conversation=each) for each in others],
            )
            older(server, big["200"]["id"])
            appends(server, desk.home / big["200"]["path"], big["200"]["id"])
            row(
                "Resident memory after all of that",
                psutil.Process(server.pid).memory_info().rss / 1e6,
                "MB",
                80,
            )
            first_load(server)


def older(server, conversation):
    before, seconds = None, []
    for _ in range(100):
        began = time.perf_counter()
        before = server.call("conversation.page", conversation=conversation, before=before)["before"]
        seconds.append(time.perf_counter() - began)
    timings("Each older page of the 200 MB one", seconds)


def appends(server, path, conversation):
    rng = random.Random(SEED)
    text, seconds = history.Text(rng), []
    with server.connect() as client, path.open("ab", buffering=0) as transcript:
        client.call("conversation.watch", conversation=conversation)
        for number in range(APPENDS):
            time.sleep(rng.uniform(0.02, 0.08))
            reply = {
                "role": "assistant",
                "content": [{"type": "text", "text": f"{text.reply()}\n\nmark{number}."}],
            }
            record = {
                "type": "assistant",
                "uuid": f"u{number}",
                "message": reply,
                "timestamp": datetime.now(UTC).isoformat(),
            }
            seen, began = len(client.events), time.perf_counter()
            transcript.write(json.dumps(record).encode() + b"\n")
            assert (
                f"mark{number}." in client.wait_event("conversation.changed", after=seen)["items"][-1]["html"]
            )
            seconds.append(client.events[seen][0] - began)
    timings("Reply appended until a client has it rendered", seconds, 9)


def first_load(server):
    def served(path):
        with server.http.stream("GET", server.url + path, headers={"Accept-Encoding": "gzip"}) as response:
            return sum(map(len, response.raise_for_status().iter_raw()))

    assets = re.findall(r'(?:src|href)="(/?assets/[^"]+)"', server.http.get(server.url).text)
    assert assets
    row(
        "First load, as served with gzip",
        sum(served("/" + path.lstrip("/")) for path in ["", *assets]) / 1000,
        "kB",
        50,
    )
