"""File events, delivered on the event loop."""

import asyncio
import contextlib
import errno
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Self

import anyio.to_thread
from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserver

from farpane.feed import Cancel, Feed

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
# There, an append is reported only once its writer closes the file, and a new subfolder only to a
# recursive watch.
FSEVENTS = sys.platform == "darwin"
# watchdog sleeps for 0.5 s after a file is moved out of a folder, and ending that folder's watch
# waits for the sleep. An unused watch therefore lingers, which also lets the next listener reuse it.
LINGER_SECONDS = 1.0

_SETTINGS: dict[int | None, str] = (
    {errno.ENOSPC: "fs.inotify.max_user_watches", errno.EMFILE: "fs.inotify.max_user_instances"}
    if sys.platform == "linux"
    else {}
)
# Opening and closing are left out, so that our own reads raise nothing.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


class FileEvents:
    """Use as `async with FileEvents() as files`. It needs no task."""

    def __init__(self) -> None:
        self._native = Observer()
        self._polling = PollingObserver(timeout=POLL_SECONDS)
        self._folders: dict[Path, _Folder] = {}
        self._shortages: dict[ObservedWatch, OSError] = {}  # why each polled folder is

    @property
    def trouble(self) -> str | None:
        """While any folder is polled: why, and what to do."""
        if (error := next(iter(self._shortages.values()), None)) is None:
            return None
        setting = _SETTINGS.get(error.errno)
        remedy = f"Raise {setting} with sysctl" if setting else "Close some programs that watch files"
        return (
            f"This machine has run out of file watches ({error.strerror}). Farpane polls instead, so dialogs "
            f"and replies can be {POLL_SECONDS} s late. {remedy}, then restart Farpane."
        )

    async def __aenter__(self) -> Self:
        self._native.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        for folder in self._folders.values():
            folder.ended = True
        self._folders.clear()
        with anyio.CancelScope(shield=True):
            await anyio.to_thread.run_sync(self._stop)

    def watch(self, folder: Path, listener: Callable[[Path], None]) -> Cancel:
        """Call `listener` with each file or folder created, changed, moved or deleted directly in `folder`.

        The folder need not exist. When it appears, everything already in it is reported.
        """
        real = Path(os.path.realpath(folder))
        if real not in self._folders:
            self._folders[real] = _Folder(real, self._schedule, self.watch)
        watched = self._folders[real]
        stop_listening = watched.names.listen(lambda name: listener(folder / name))

        def cancel() -> None:
            stop_listening()
            watched.loop.call_later(LINGER_SECONDS, self._drop_if_unused, watched)

        return cancel

    def _drop_if_unused(self, folder: "_Folder") -> None:
        if not folder.names and not folder.ended:
            folder.ended = True
            folder.disarm()
            del self._folders[folder.path]

    def _schedule(self, folder: "_Folder") -> Cancel:
        def schedule(observer: BaseObserver) -> ObservedWatch:
            recursive = FSEVENTS and observer is self._native
            return observer.schedule(
                folder, str(folder.path), recursive=recursive, event_filter=_CHANGES, follow_symlink=True
            )

        def cancel() -> None:
            observer.unschedule(watch)
            self._shortages.pop(watch, None)

        observer = self._native
        try:
            watch = schedule(observer)
        except (FileNotFoundError, NotADirectoryError):
            raise
        except OSError as error:
            observer, is_news = self._polling, not self._shortages
            if not observer.is_alive():
                observer.start()
            watch = schedule(observer)
            self._shortages[watch] = error
            if is_news:
                log.warning("%s", self.trouble)
        return cancel

    def _stop(self) -> None:
        for observer in (self._native, self._polling):
            if observer.is_alive():
                observer.stop()
                observer.join()


class _Folder(events.FileSystemEventHandler):
    """The one watch on a folder or, while the folder is missing, on its parent."""

    def __init__(
        self,
        path: Path,
        schedule: Callable[["_Folder"], Cancel],
        watch: Callable[[Path, Callable[[Path], None]], Cancel],
    ) -> None:
        self.path = path
        self.names: Feed[str] = Feed()
        self.loop = asyncio.get_running_loop()
        self.ended = False
        self._schedule, self._watch = schedule, watch
        self._arm()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        """Runs on watchdog's thread."""
        for path in (Path(os.fsdecode(raw)) for raw in (event.src_path, event.dest_path) if raw):
            if self.path in (path, path.parent):
                self.loop.call_soon_threadsafe(self._deliver, path)

    def _deliver(self, path: Path) -> None:
        if self.ended:
            return
        if path == self.path:  # it was deleted, or the kernel dropped events
            self._start_over()
        else:
            self.names.publish(path.name)

    def _arm(self) -> None:
        self.disarm: Cancel
        try:
            self.disarm = self._schedule(self)
        except OSError as error:
            self.disarm = self._watch(self.path.parent, self._parent_changed)
            if isinstance(error, FileNotFoundError) and self.path.exists():  # made in between
                self._start_over()

    def _parent_changed(self, path: Path) -> None:
        if path == self.path:
            self._start_over()

    def _start_over(self) -> None:
        self.disarm()
        self._arm()
        present: list[Path] = []
        with contextlib.suppress(OSError):
            present = list(self.path.iterdir())
        for path in present:
            self.names.publish(path.name)
