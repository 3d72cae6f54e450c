"""The measurements that every product goes through. None knows which product it has."""

import contextlib
import gzip
import json
import os
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import psutil

from integration.bench import history
from integration.bench.table import timed
from integration.rig.waiting import wait

LISTS = 10
APPENDS = 40
_LOADED = re.compile(r'<script\b[^>]*>|<link\b[^>]*rel="(?:stylesheet|modulepreload|preload)"[^>]*>')


def family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(pid, tmux=None):
    """Of a server and all that it has started, ended or not. Of tmux, without what runs in its panes."""
    total = sum(psutil.Process(tmux).cpu_times()[:2]) if tmux else 0
    for process in family(pid):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def memory(product):
    return sum(process.memory_info().rss for process in family(product.process.pid))


def settle(product):
    """Let it finish what it does in the background after a start, such as indexing."""

    def quiet():
        before = cpu_seconds(product.process.pid)
        time.sleep(0.5)
        return cpu_seconds(product.process.pid) - before < 0.025

    wait(quiet, f"{product.name} to settle", timeout=120)


def cold_start(product, total):
    """Seconds from its start until it has listed every conversation."""
    product.fetch("/")
    signing_up = timed(product.sign_up)
    while True:
        listed, at = product.list(), time.perf_counter()
        if product.count(listed) >= total:
            return at - product.began - signing_up
        assert at - product.began < 120, f"{product.name} lists {product.count(listed)} of {total}"
        time.sleep(0.05)


def warm_lists(product):
    seconds = []
    with product.listing() as ask:
        assert product.count(ask())
        for _ in range(LISTS):
            time.sleep(0.05)
            seconds.append(timed(ask))
    return seconds


def first_open(product, conversation):
    time.sleep(0.2)
    began = time.perf_counter()
    opened = product.open(conversation)
    seconds = time.perf_counter() - began
    assert b"What changed" in opened, f"{product.name} sent no reply: {opened[:300]}"
    return seconds


def appends(payloads, transcript, gap):
    """Seconds from the writing of each reply until it is in one of `payloads`, which this closes.

    They come at random, about `gap` seconds apart, so as not to keep step with a poll. Then they are removed.
    """
    rng, original = random.Random(APPENDS), transcript.stat()
    conversation = history.Conversation(rng, transcript.parent, datetime.now(UTC))
    marks, written, arrived = [f" mark{number}x" for number in range(APPENDS)], {}, {}

    def receive():
        while len(arrived) < APPENDS:
            payload, at = next(payloads), time.perf_counter()
            arrived.update({mark: at for mark in marks if mark not in arrived and mark.encode() in payload})

    with contextlib.closing(payloads), ThreadPoolExecutor() as thread, transcript.open("r+b", 0) as file:
        file.seek(-50_000, os.SEEK_END)
        last = json.loads(file.read().splitlines()[-1])
        conversation.id, conversation.cwd, conversation.parent = transcript.stem, last["cwd"], last["uuid"]
        next(payloads)
        receiving = thread.submit(receive)
        for mark in marks:
            time.sleep(gap * rng.uniform(0.6, 1.4))
            line, written[mark] = history.jsonl(conversation.reply(mark)), time.perf_counter()
            file.write(line)
        receiving.result()
    os.truncate(transcript, original.st_size)
    os.utime(transcript, ns=(original.st_atime_ns, original.st_mtime_ns))
    return [arrived[mark] - written[mark] for mark in marks]


def first_load(product):
    """Bytes of the page and the scripts and styles that it names: as served, and if all were gzipped."""
    tags = " ".join(_LOADED.findall(product.fetch("/").decode()))
    served = zipped = 0
    for path in {"/", *re.findall(r'(?:src|href)="(/[^/][^"]*)"', tags)}:
        with product.response(path, headers={"Accept-Encoding": "gzip"}) as response:
            body = response.read()
        served += len(body)
        zipped += len(body if response.getheader("Content-Encoding") else gzip.compress(body))
    return served, zipped
