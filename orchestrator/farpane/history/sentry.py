"""Which folders need no second look. Linux queues an event before the write returns, so this never lags."""

import contextlib
import errno
import logging
import sys
import time
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

if TYPE_CHECKING:
    from inotify_simple import INotify

log = logging.getLogger(__name__)

TRUSTED = 10.0  # seconds, off this machine's own disks: no event tells of a write from another machine


class Sentry:
    """Takes no thread and no time between calls. Without inotify, it vouches for nothing."""

    def __init__(self) -> None:
        self._is_able = sys.platform == "linux"
        self._queue: INotify | None = None
        self._watches: dict[str, int] = {}
        self._on_own_disk: dict[int, bool] = {}  # by watch
        self._since = time.monotonic()

    def untouched(self, folders: Collection[str]) -> set[str]:
        """Those in which nothing has changed since the last call."""
        if not self._is_able:
            return set()
        before = self._watches
        try:
            touched = self._renew(folders)
        except OSError as error:
            log.warning("History cannot watch its folders (%s), so each list looks at every file.", error)
            self._is_able = False
            if self._queue:
                self._queue.close()  # live sessions have more need of the watches that it holds
            return set()
        if -1 in touched:  # the queue overflowed
            return set()
        if time.monotonic() - self._since > TRUSTED:
            self._since = time.monotonic()
            touched.update(watch for watch, is_own in self._on_own_disk.items() if not is_own)
        return {folder for folder, watch in self._watches.items() & before.items() if watch not in touched}

    def _renew(self, folders: Collection[str]) -> set[int]:
        """Returns the watches that have had events. Raises OSError if instances or watches have run out."""
        from inotify_simple import INotify, flags

        mask = flags.MODIFY | flags.ATTRIB | flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
        self._queue = self._queue or INotify()
        touched = {event.wd for event in self._queue.read(timeout=0)}
        self._watches = {}
        for folder in folders:
            try:
                # A folder keeps its number, and one that has taken its place gets a new one.
                watch = self._queue.add_watch(folder, mask)
                if watch not in self._on_own_disk:
                    self._on_own_disk[watch] = Path(folder).stat().st_dev in self._disks
                self._watches[folder] = watch
            except OSError as error:
                if error.errno == errno.ENOSPC:
                    raise
        return touched

    @cached_property
    def _disks(self) -> set[int]:
        """psutil lists only the file systems that are on a device."""
        disks = set()
        with contextlib.suppress(OSError):
            for partition in psutil.disk_partitions():
                disks.add(Path(partition.mountpoint).stat().st_dev)
        return disks
