"""Keeping the search index up to date, in a process that runs only while history is in use."""

import contextlib
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

import anyio
import msgspec
from anyio.abc import ByteSendStream
from anyio.streams.buffered import BufferedByteReceiveStream
from anyio.to_thread import run_sync

from farpane.agents.history import Labels
from farpane.bell import Bell
from farpane.feed import Feed
from farpane.history.catalog import Entry
from farpane.history.index import Damaged, Index, delete_index, open_index
from farpane.history.indexer import Job, Report, Source
from farpane.refusal import Refusal
from farpane.wire.history import IndexProgress

T = TypeVar("T")

LINGER = 20.0  # seconds for which the indexer waits for another job
PATIENCE = 1.0  # and for which a search waits for a small one
_SMALL = 8_000_000  # bytes
_LISTS_FIRST = 0.05  # starting the indexer would slow the list that asked for it


class Search:
    """Keep `run()` going in a task."""

    def __init__(self, path: Path) -> None:
        self.progress = IndexProgress(building=True, percent=0)
        self.changes: Feed[IndexProgress] = Feed()
        self.labels: dict[str, Labels] = {}  # of whole transcripts, where an outline has only the ends
        self._path = path
        self._wanted: Mapping[str, Entry] | None = None
        self._indexed: Mapping[str, Entry] | None = None
        self._readable = False
        self._discard = False
        self._bell = Bell()
        self._answerable = anyio.Event()
        self._working = anyio.CancelScope()

    def want(self, entries: Mapping[str, Entry]) -> None:
        """Index these. Asking again after a failure tries again."""
        if not entries and self._wanted is self._indexed and not self._path.exists():
            self._tell(IndexProgress(building=False, percent=100))
            self._answerable.set()
        elif entries is not self._wanted or self.progress.problem:
            self._wanted = entries
            self._hold_searches()
            self._bell.ring()

    def rebuild(self) -> None:
        if self._wanted is None:
            return  # there is no index, and nothing to put in one
        self._discard, self._readable, self._indexed = True, False, None
        self._tell(IndexProgress(building=True, percent=0))
        self._hold_searches()
        self._working.cancel()
        self._bell.ring()

    async def ask(self, question: Callable[[Index], T]) -> T | None:
        """Run `question` in a thread. None while there is no index."""

        def asked() -> T:
            with open_index(self._path) as index:
                return question(index)

        if not self._readable:
            return None
        try:
            return await run_sync(asked)
        except Damaged:
            if self._readable:
                self.rebuild()
            return None
        except (sqlite3.Error, OSError) as error:
            raise Refusal("search_unavailable", self._explained(error)) from error

    async def catch_up(self) -> None:
        """Wait for what was just said to be indexed, but not for a long build."""
        with anyio.move_on_after(PATIENCE):
            await self._answerable.wait()
        if self._wanted is not self._indexed and not (self.progress.building or self.progress.problem):
            self._tell(IndexProgress(building=True, percent=0))

    async def run(self) -> None:
        while True:
            if self._wanted is self._indexed or self.progress.problem:
                await self._bell.sleep()
            if self._wanted is self._indexed:
                continue
            await anyio.sleep(_LISTS_FIRST)
            with anyio.CancelScope() as self._working:
                try:
                    await self._employ()
                except (anyio.IncompleteRead, anyio.BrokenResourceError):
                    self._fail("its indexer stopped")
                except (OSError, Refusal) as error:
                    self._fail(error.__cause__ or error)

    async def _employ(self) -> None:
        if self._discard:
            delete_index(self._path)
            self._discard, self.labels = False, {}
        command = [sys.executable, "-P", "-m", "farpane.history.indexer", str(self._path)]
        async with await anyio.open_process(command, stderr=subprocess.DEVNULL) as process:
            assert process.stdin and process.stdout
            reports = BufferedByteReceiveStream(process.stdout)
            try:
                while await self._do_job(process.stdin, reports):
                    with anyio.move_on_after(LINGER) as idle:
                        while self._wanted is self._indexed:
                            await self._bell.sleep()
                    if idle.cancelled_caught:
                        return
            finally:
                with contextlib.suppress(ProcessLookupError):
                    process.kill()

    async def _do_job(self, jobs: ByteSendStream, reports: BufferedByteReceiveStream) -> bool:
        """Whether the indexer can be given another."""
        entries = self._wanted
        assert entries is not None
        fresh, indexed = not self._path.exists(), self._indexed
        # Only the changes, as long as the index holds as many conversations as it was left with.
        is_intact = indexed and not fresh and await self.ask(len) == len(indexed)
        job = await run_sync(_job, entries, indexed if is_intact else None)
        await jobs.send(msgspec.json.encode(job) + b"\n")
        total = 0
        while not (report := await _next(reports)).finished:
            self._readable, total = True, max(total, report.left)
            if total > _SMALL:
                self._answerable.set()
                self._tell(IndexProgress(building=True, percent=100 * (total - report.left) // total))
        if report.damaged and fresh:
            report = Report(problem="SQLite cannot build it, and may lack FTS5")
        if report.problem:
            self._fail(report.problem)
            return False
        if report.damaged:
            self.rebuild()
            return False
        if (labels := await self.ask(partial(_labels, job))) is None:
            return False
        self._indexed = entries
        self.labels |= labels
        self._tell(IndexProgress(building=False, percent=100))
        if self._wanted is entries:
            self._answerable.set()
        return True

    def _hold_searches(self) -> None:
        """Until the next job is done, unless a long build is under way."""
        if self._answerable.is_set() and not (self.progress.building and self._readable):
            self._answerable = anyio.Event()

    def _fail(self, cause: object) -> None:
        self._tell(IndexProgress(False, self.progress.percent, self._explained(cause)))
        self._answerable.set()

    def _explained(self, cause: object) -> str:
        return f"The search index at {self._path} cannot be used: {cause}. Fix that, then search again."

    def _tell(self, progress: IndexProgress) -> None:
        if progress != self.progress:
            self.progress = progress
            self.changes.publish(progress)


def _job(wanted: Mapping[str, Entry], indexed: Mapping[str, Entry] | None) -> Job:
    sources = [
        Source(id, entry.home.agent.name, bytes(entry.home.path), entry.stamp, entry.only_file)
        for id, entry in wanted.items()
        if indexed is None or indexed.get(id) is not entry
    ]
    return Job(sources, None if indexed is None else [id for id in indexed if id not in wanted])


def _labels(job: Job, index: Index) -> dict[str, Labels]:
    bookmarks = index.bookmarks([source.conversation for source in job.sources])
    return {id: bookmark.labels for id, bookmark in bookmarks.items()}


async def _next(reports: BufferedByteReceiveStream) -> Report:
    return msgspec.json.decode(await reports.receive_until(b"\n", 10_000), type=Report)
