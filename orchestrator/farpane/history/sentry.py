"""Which folders need no second look. Linux queues an event before the write returns, so this never lags."""

import contextlib
import sys
import time
from collections.abc import Collection

TRUSTED = 10.0  # seconds; no event tells of a write from another machine, or to the target of a symlink


class Sentry:
    """Takes no thread and no time between calls. Without inotify, it vouches for nothing."""

    def __init__(self) -> None:
        self._queue = None
        self._watches: dict[str, int] = {}
        self._since = time.monotonic()
        if sys.platform == "linux":
            from inotify_simple import INotify, flags

            self._mask = (
                flags.MODIFY | flags.ATTRIB | flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
            )
            with contextlib.suppress(OSError):  # the user's inotify instances are used up
                self._queue = INotify()

    def untouched(self, folders: Collection[str]) -> set[str]:
        """Those in which nothing has changed since the last call."""
        if self._queue is None:
            return set()
        touched = {event.wd for event in self._queue.read(timeout=0)}
        before, self._watches = self._watches, {}
        for folder in folders:
            with contextlib.suppress(OSError):
                # A folder keeps its number, and one that has taken its place gets a new one.
                self._watches[folder] = self._queue.add_watch(folder, self._mask)
        if -1 in touched or time.monotonic() - self._since > TRUSTED:  # -1: the queue overflowed
            self._since = time.monotonic()
            return set()
        return {folder for folder, watch in self._watches.items() & before.items() if watch not in touched}
