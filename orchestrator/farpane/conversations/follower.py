"""One transcript, kept current by file events for as long as anyone listens."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import anyio
from anyio.lowlevel import checkpoint
from anyio.to_thread import run_sync

from farpane.conversations.tail import Tail
from farpane.feed import Cancel, Feed
from farpane.files import FSEVENTS, FileEvents
from farpane.refusal import Refusal
from farpane.wire.conversations import ConversationChanged

log = logging.getLogger(__name__)
T = TypeVar("T")

# A transcript that is not there yet is sought this often, in case it appears in a folder not watched.
SEEK_SECONDS = 5.0
# Codex keeps its transcript open, so under FSEvents only `stat` shows that it has grown.
STAT_SECONDS = 0.5
STAT_SECONDS_WATCHED = 0.1


class Follower:
    """`wake` asks for `refresh` to be run soon, in a task that outlives any one caller."""

    def __init__(self, tail: Tail, files: FileEvents, wake: Callable[["Follower"], None]) -> None:
        self.tail = tail
        self.cwd: str | None = None  # of its session
        self.watchers: Feed[ConversationChanged] = Feed()
        self.sessions: Feed[None] = Feed()
        self._files, self._wake = files, wake
        self._lock = anyio.Lock(fast_acquire=True)
        self._folders: dict[Path, Cancel] = {}
        self._watching_for: Path | None = None
        self._misplaced = True  # the transcript, or the folders to watch for it, may have changed
        self._due = False
        self._timer: asyncio.TimerHandle | None = None

    @property
    def is_followed(self) -> bool:
        return bool(self.watchers or self.sessions)

    async def catch_up(self) -> None:
        async with self._lock:
            await self._catch_up()

    async def read(self, work: Callable[[], T]) -> T:
        """Catch up, then run `work` in a thread.

        Nothing is published between the start of `work` and the caller's next await, so a caller that
        listens at once misses nothing and hears nothing twice.
        """
        async with self._lock:
            await self._catch_up()
            return await run_sync(work)

    def wake(self) -> None:
        if not self._due:
            self._due = True
            self._wake(self)

    async def refresh(self) -> None:
        async with self._lock:
            self._due = False
            try:
                if self._misplaced and self.is_followed:
                    await self._watch_folders()
                if self.is_followed:
                    await self._catch_up()
            except Refusal as refusal:
                log.warning("Conversation %s: %s", self.tail.conversation, refusal.message)
            if self._timer:
                self._timer.cancel()
            if self.is_followed and (seconds := self._next_look()):
                self._timer = asyncio.get_running_loop().call_later(seconds, self.wake)
            if not self.is_followed:
                self._unwatch(set(self._folders))
                self._misplaced = True

    def _next_look(self) -> float | None:
        """Seconds from now, where no event can be relied on."""
        if self.tail.path is None:
            return SEEK_SECONDS
        if FSEVENTS:
            return STAT_SECONDS_WATCHED if self.watchers else STAT_SECONDS
        return None

    async def _catch_up(self) -> None:
        more = not self.tail.is_current(digest=bool(self.sessions))
        while more:
            step = await run_sync(
                partial(self.tail.step, render=bool(self.watchers), digest=bool(self.sessions))
            )
            conversation, more = self.tail.conversation, step.more
            if step.reset:
                self.watchers.publish(
                    ConversationChanged(conversation, step.reset.items, reset=True, before=step.reset.before)
                )
            elif step.items:
                self.watchers.publish(ConversationChanged(conversation, step.items))
            if step.moved:
                self.sessions.publish(None)
        if self._folders and self.tail.path != self._watching_for:
            self._misplaced = True
            self.wake()

    async def _watch_folders(self) -> None:
        """Look again after each new watch, for what happened just before it began."""
        self._misplaced = False
        while True:
            self._watching_for, wanted = await run_sync(self._survey)
            self._unwatch(self._folders.keys() - wanted)
            if not (added := wanted - self._folders.keys()):
                return
            for folder in added:
                self._folders[folder] = self._files.watch(folder, self._changed)
                await checkpoint()  # there may be hundreds

    def _survey(self) -> tuple[Path | None, set[Path]]:
        tail = self.tail
        if self._folders:  # or else it is surveyed again in a moment, once they are watched
            tail.locate()
        return tail.path, set(tail.transcripts.folders(tail.home, tail.path, self.cwd))

    def _unwatch(self, folders: set[Path]) -> None:
        for folder in folders:
            self._folders.pop(folder)()

    def _changed(self, path: Path) -> None:
        if path == self.tail.path:
            self.wake()
        elif self.tail.conversation in path.name or (path.suffix != ".jsonl" and not path.is_file()):
            self._misplaced = True
            self.wake()
