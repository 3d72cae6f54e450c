"""Writing the audit trail in the background, so that no answer waits for a disk."""

import logging
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

import anyio
from anyio.to_thread import run_sync

from farpane.access.trail import LIMIT, Trail
from farpane.refusal import Refusal
from farpane.state import explained, open_state
from farpane.wire.access import AuditEntry

PAUSE_SECONDS = 0.1  # lets the answer leave first, and makes one write of a burst

log = logging.getLogger(__name__)


class Scribe:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._unwritten: deque[AuditEntry] = deque(maxlen=LIMIT)
        self._news = anyio.Event()
        self._writing = anyio.Lock()

    def record(self, entry: AuditEntry) -> None:
        self._unwritten.append(entry)
        self._news.set()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Whatever is recorded inside this block is written by the end of it."""
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._keep_up)
                yield
                tasks.cancel_scope.cancel()
        finally:
            await self._flush()

    async def latest(self, limit: int) -> list[AuditEntry]:
        await self._flush()
        return await run_sync(self._read, limit)

    async def _keep_up(self) -> None:
        while True:
            await self._news.wait()
            await anyio.sleep(PAUSE_SECONDS)
            self._news = anyio.Event()
            await self._flush()

    async def _flush(self) -> None:
        with anyio.CancelScope(shield=True):
            async with self._writing:
                entries = list(self._unwritten)
                self._unwritten.clear()
                try:
                    if entries:
                        await run_sync(self._write, entries)
                except Refusal as refusal:
                    log.warning("The audit trail will be written later. %s", refusal.message)
                    self._unwritten = deque([*entries, *self._unwritten], maxlen=LIMIT)

    def _write(self, entries: list[AuditEntry]) -> None:
        with closing(open_state(self._folder)) as state, explained(self._folder):
            # The event loop's own writes wait for this one's lock, so it is not held through an fsync.
            state.execute("PRAGMA synchronous = NORMAL")
            Trail(state).extend(entries)

    def _read(self, limit: int) -> list[AuditEntry]:
        with closing(open_state(self._folder)) as state:
            return Trail(state).latest(limit)
