"""Opening many conversations, and paging back through and following a long one."""

import time

from integration.bench import history, trials
from integration.bench.products import watching
from integration.bench.table import timed, timings
from integration.rig.desk import Desk
from integration.rig.server import Server


def conversations():
    with Desk() as desk:
        long = history.generate(desk.home, 60, 6, [200], history.SEED)["big"]["200"]
        others = sorted({path.stem for path in desk.home.glob(".claude/*/*/*.jsonl")} - {long["id"]})
        with Server(desk) as server:
            time.sleep(1)  # as long as a person takes to tap
            timings(
                "First open of 60 conversations",
                [timed(server.call, "conversation.page", conversation=each) for each in others],
            )
            older(server, long["id"])
            appends(server, desk.home / long["path"], long["id"])


def older(server, conversation):
    before, seconds = None, []
    for _ in range(100):
        began = time.perf_counter()
        before = server.call("conversation.page", conversation=conversation, before=before)["before"]
        seconds.append(time.perf_counter() - began)
    timings("Each older page of a 200 MB one", seconds)


def appends(server, path, conversation):
    payloads = watching(server.port, server.authorization, conversation)
    timings("Reply appended until a client has it rendered", trials.appends(payloads, path, gap=0.05), 9)
