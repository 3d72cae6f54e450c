"""The speed goals: Farpane beside the peers that install from npm, in one run and on one history."""

import contextlib
import statistics
import subprocess
import sys
import time
from collections import defaultdict

from integration.bench import dialogs, history, trials
from integration.bench.load import twenty_sessions
from integration.bench.products import PRODUCTS, Farpane
from integration.bench.table import p95, timed
from integration.rig.desk import Desk

STARTS = 5
# Megabytes, and in how many of the starts each is opened: claude-run takes 7 s over the largest.
OPENS = {1: STARTS, 20: STARTS, 200: 3}
OPEN_GOALS = {1: 2, 20: 30, 200: 250}
GAP = (
    0.5  # seconds between appends: any closer, and some would pass through CloudCLI's page between its polls
)
POLL = 1.0  # seconds between cc-mobile's looks for a dialog
# As `farpane serve` imports them, with none of Farpane's own code.
LIBRARIES = """import gc, os, sys
gc.disable()
sys.modules["pydantic"] = None
import click, jsonrpcserver, libtmux, litestar, msgspec, psutil, uvicorn
import watchdog.observers, websockets.server
os._exit(0)"""
NOTES = """
The ratio is the best peer's figure over Farpane's. A median is compared unless the row says p95.
Each starts in turn from empty state, and may finish its background work before the warm rows.
Cold start: claude-run opens no transcript. Farpane's token and CloudCLI's account are made outside the time.
Warm list: on a kept connection, as each one's page does: Farpane's a WebSocket, the peers' HTTP.
Opening: Farpane sends a rendered page, CloudCLI 20 raw messages, and claude-run the whole transcript.
Appending: only Farpane's is rendered. Memory and CPU include child processes, and our CPU tmux too.
Neither peer reads dialogs from a pane. The 1,000 ms is cc-mobile's poll, read from its source and not run."""


def peers():
    with Desk() as desk:
        made = history.generate(desk.home, 1000, 40, list(OPENS), history.SEED)
        big = {int(size): desk.home / each["path"] for size, each in made["big"].items()}
        tmux = int(desk.open().format("#{pid}"))
        samples = defaultdict(lambda: defaultdict(list))  # by work, then by product
        with contextlib.ExitStack() as running:
            left = {}
            for start in reversed(range(STARTS)):
                importing = timed(subprocess.run, [sys.executable, "-c", LIBRARIES], env=desk.env, check=True)
                samples["floor"][Farpane].append(importing)
                for kind in PRODUCTS:
                    with contextlib.ExitStack() as this_start:
                        product = this_start.enter_context(kind(desk))
                        one_start(product, made["sessions"], big, start, samples)
                        if start == 0:
                            last_start(product, big[1], samples)
                            left[kind] = product.process.pid
                            running.push(this_start.pop_all())
            server, busy_tmux, _ = running.enter_context(twenty_sessions())
            idlers = {kind: (pid, tmux) if kind is Farpane else (pid,) for kind, pid in left.items()}
            idle = cpu_shares_while(time_dialogs, idlers | {"twenty": (server.pid, busy_tmux)})
    report(samples, idle)


def one_start(product, total, big, start, samples):
    kind = type(product)
    samples["cold"][kind].append(trials.cold_start(product, total))
    trials.settle(product)
    samples["list"][kind] += trials.warm_lists(product)
    for size, times in OPENS.items():
        if start < times:
            samples[size][kind].append(trials.first_open(product, big[size].stem))
    if start < OPENS[200]:
        samples["memory"][kind].append(trials.memory(product))


def last_start(product, transcript, samples):
    kind = type(product)
    trials.settle(product)
    samples["append"][kind] = trials.appends(product.follow(transcript.stem), transcript, GAP)
    samples["served"][kind], samples["zipped"][kind] = ([size] for size in trials.first_load(product))
    samples["rested"][kind] = [trials.memory(product)]


def time_dialogs():
    dialogs.of_claude_code(), dialogs.of_codex(), dialogs.in_herdr()


def cpu_shares_while(work, groups):
    """The share of a core that each group of processes takes. It counts CPU time, so they need no quiet."""
    time.sleep(8)  # CloudCLI's next poll finds the transcript that was put back
    before, began = {name: trials.cpu_seconds(*pids) for name, pids in groups.items()}, time.perf_counter()
    work()
    time.sleep(max(0, began + 30 - time.perf_counter()))
    window = time.perf_counter() - began
    return {name: (trials.cpu_seconds(*pids) - before[name]) / window for name, pids in groups.items()}


def report(samples, idle):
    def of(work, statistic=statistics.median):
        return {kind: statistic(values) for kind, values in samples[work].items()}

    def alone(seconds):
        return {Farpane: p95(seconds)}

    claude, codex = dialogs.of_claude_code(), dialogs.of_codex()
    after_event = [late for each in dialogs.in_herdr().values() for late in each.late]
    print(f"{'':<56}{''.join(f'{kind.name:>11}' for kind in PRODUCTS)}{'ratio':>13}  goal")
    compare(
        "Dialog drawn until a client has it, Claude Code, p95", alone(claude.shown), "ms", 40, stated=POLL
    )
    compare("The same for Codex", alone(codex.shown), "ms", 10, stated=POLL)
    compare(f"The same in {dialogs.HERDR}, from its own event", alone(after_event), "ms", most=25)
    compare(
        "Answer sent until the key is in the pane, p95", alone(claude.pressed + codex.pressed), "ms", most=25
    )
    compare("Reply appended until a client has it, p95", of("append", p95), "ms", 3)
    for size, goal in OPEN_GOALS.items():
        compare(f"First open of a {size} MB conversation", of(size), "ms", goal)
    compare("List of 1,000 conversations, warm", of("list"), "ms", 2)
    compare("The same, p95", of("list", p95), "ms", 2)
    compare("Cold start until that list, empty state", of("cold"), "ms", 1)
    compare("Its floor: importing Farpane's libraries, and no more", of("cold") | of("floor"), "ms")
    compare("Resident memory just after opening 200 MB", of("memory"), "MB", 3)
    compare("The same, 20 s later", of("rested"), "MB", 3)
    compare("Idle CPU", {kind: idle[kind] for kind in PRODUCTS}, "%", most=0.1)
    compare("Idle CPU with 20 sessions and a client", {Farpane: idle["twenty"]}, "%", most=1)
    compare("First load, as served", of("served"), "kB", most=50)
    compare("The same, if everything were gzipped", of("zipped"), "kB", most=50)
    print(NOTES, flush=True)


def compare(work, figures, unit, times=None, most=None, stated=None):
    """The goal is to be `times` better than the best peer, or to stay within `most`."""
    scale = {"ms": 1e3, "%": 100, "kB": 1e-3, "MB": 1e-6}[unit]
    ours = figures[Farpane]
    best = stated or min((value for kind, value in figures.items() if kind is not Farpane), default=None)
    cells = (
        f"{figures[kind] * scale:,.{2 if unit == '%' else 1}f}" if kind in figures else "-"
        for kind in PRODUCTS
    )
    ratio = f"{best / ours:,.1f}x" if best and ours > 0 else "-"
    goal = ""
    if times or most:
        met = best >= times * ours if times else ours * scale <= most
        goal = f"{f'{times}x' if times else f'{most:g} {unit}'}, {'met' if met else 'MISSED'}"
    note = f", against a stated {stated * scale:,.0f} {unit}" if stated else ""
    print(f"{work:<56}{''.join(f'{cell:>11}' for cell in cells)} {unit:<3}{ratio:>9}  {goal}{note}")
