"""Timing calls, and what they cost another client."""

import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

from integration.bench.table import row
from integration.rig.server import Refused

STALL_GOAL = 50  # ms
REPEATS = 3
PINGER = (sys.executable, "-m", "integration.bench.methods.pinger")


class Stopwatch:
    def __init__(self, server, phone):
        self.server, self.phone, self.desk = server, phone, server.desk
        self.timed = set()  # the names of methods
        self.stalls = []  # (seconds, work)

    def __enter__(self):
        self._pinger = subprocess.Popen(PINGER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._ask(f"ws://127.0.0.1:{self.server.port}/rpc {self.server.token}")
        return self

    def __exit__(self, *exc):
        self._pinger.communicate()

    def once(self, method, of="", /, *, by=None, refusals=(), **params):
        """Returns its result. `by` is another client to call with."""
        self.timed.add(method)
        with self.during(f"{method} {of}"):
            try:
                return (by or self.phone).call(method, **params)
            except Refused as refused:
                if refused.reason not in refusals:
                    raise

    def again(self, method, of="", /, **params):
        """For a call that can be repeated. The figure is the first call's, as nothing is cached by then."""
        self.timed.add(method)
        seconds = []
        self._ask()
        for _ in range(1 + REPEATS):
            began = time.perf_counter()
            result = self.phone.call(method, **params)
            seconds.append(time.perf_counter() - began)
        self._report(f"{method} {of}", seconds[0], f", repeated {1000 * statistics.median(seconds[1:]):.1f}")
        return result

    @contextmanager
    def during(self, work):
        self._ask()
        began = time.perf_counter()
        yield
        self._report(work, time.perf_counter() - began)

    def _report(self, work, seconds, note=""):
        stall = float(self._ask())
        self.stalls.append((stall, work))
        verdict = " (MISSED)" * (1000 * stall > STALL_GOAL)
        row(work, 1000 * seconds, "ms", note=f"others wait {1000 * stall:.1f}{verdict}{note}")

    def _ask(self, line=""):
        print(line, file=self._pinger.stdin, flush=True)
        return self._pinger.stdout.readline()
