"""Every transcript on disk. Each sweep asks the file system, and reads only what has changed."""

import contextlib
import os
import time
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from farpane.history.homes import Home
from farpane.history.outline import Outline, read_outline
from farpane.history.sentry import Sentry

# A folder can change again within one tick of its file system's clock, which may be as coarse as this.
_SETTLED_NS = 2_000_000_000

Stamp = tuple[int, int]  # when a file was modified, in nanoseconds, and its size


class Entry(Struct, frozen=True):
    id: str
    home: Home
    stamp: Stamp
    outline: Outline


class Catalog:
    """Blocks, so use it in a thread, and in one at a time."""

    def __init__(self) -> None:
        self._shelves: dict[str, _Shelf] = {}
        self._entries: dict[str, Entry] = {}
        self._sentry = Sentry()

    def sweep(self, homes: Iterable[Home]) -> dict[str, Entry]:
        """By id, newest first. The same object for as long as nothing changes."""
        before = self._shelves
        self._shelves = {
            folder: before.get(folder) or _Shelf(home, folder)
            for home in homes
            for folder in home.history.folders(home.path)
        }
        untouched = self._sentry.untouched(self._shelves)
        changes = [
            shelf.sweep()
            for folder, shelf in self._shelves.items()
            if shelf.unread or folder not in untouched
        ]
        if any(changes) or before.keys() != self._shelves.keys():
            found = (entry for shelf in self._shelves.values() for entry in shelf.entries.values())
            self._entries = {}
            for entry in sorted(found, key=lambda entry: entry.stamp, reverse=True):
                self._entries.setdefault(entry.id, entry)  # a rewind or a copy leaves an older file
        return self._entries


class _Shelf:
    """One folder of transcripts."""

    def __init__(self, home: Home, folder: str) -> None:
        self.entries: dict[str, Entry] = {}  # by file name, as are the next two
        self._ids: dict[str, str] = {}
        self._stamps: dict[str, Stamp] = {}
        self.unread = True  # whether a file is still to be read
        self._home, self._folder = home, folder
        self._listed: int | None = None

    def sweep(self) -> bool:
        """Whether anything has changed."""
        before, self._stamps, self.unread = self._stamps, self._stat(), False
        if before == self._stamps:
            return False
        self.entries = {name: entry for name, entry in self.entries.items() if name in self._stamps}
        for name, stamp in list(self._stamps.items()):
            if before.get(name) == stamp:
                continue
            self.entries.pop(name, None)
            try:
                outline = read_outline(self._home, self._ids[name], Path(self._folder, name))
            except OSError:
                del self._stamps[name]  # so that it is tried again
                self.unread = True
                continue
            if outline:
                self.entries[name] = Entry(self._ids[name], self._home, stamp, outline)
        return True

    def _stat(self) -> dict[str, Stamp]:
        stamps: dict[str, Stamp] = {}
        with contextlib.suppress(OSError):
            folder = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
            try:
                for name in self._names(folder):
                    try:
                        stat = os.stat(name, dir_fd=folder)
                    except OSError:
                        continue
                    if stat.st_size:  # which also passes over a pipe, whose opening would block
                        stamps[name] = stat.st_mtime_ns, stat.st_size
            finally:
                os.close(folder)
        return stamps

    def _names(self, folder: int) -> Iterable[str]:
        if (modified := os.fstat(folder).st_mtime_ns) != self._listed:
            known, conversation_in = self._ids, self._home.history.conversation_in
            names = os.listdir(folder)
            self._ids = {name: id for name in names if (id := known.get(name) or conversation_in(name))}
            self._listed = modified if time.time_ns() - modified > _SETTLED_NS else None
        return self._ids
