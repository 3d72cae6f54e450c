"""Every transcript on disk. Each sweep asks the file system, and reads only what has changed."""

import contextlib
import os
import stat
import time
from collections.abc import Callable, Iterable
from operator import attrgetter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from farpane.history.homes import Home
from farpane.history.outline import Outline, read_outline
from farpane.history.sentry import Sentry
from farpane.pacing import paced

# A folder can change again within one tick of its file system's clock, which may be as coarse as this.
_SETTLED_NS = 2_000_000_000

Stamp = tuple[int, int]  # when a file was modified, in nanoseconds, and its size
Outlines = dict[str, dict[str, tuple[Stamp, Outline]]]  # by folder, then by file name


# Here and in the rows, gc=False keeps a long history from lengthening each of the collector's pauses.
class Entry(Struct, frozen=True, gc=False):
    id: str
    home: Home
    stamp: Stamp
    outline: Outline
    only_file: bytes | None  # unless a rewind, a fork or a copy has made it a matter of several


class Catalog:
    """Blocks, so use it in a thread, and in one at a time."""

    def __init__(self, read_ahead: Callable[[], Outlines] = dict) -> None:
        self._read_ahead = read_ahead
        self._shelves: dict[str, _Shelf] = {}
        self._entries: dict[str, Entry] = {}
        self._sentry = Sentry()

    def sweep(self, homes: Iterable[Home]) -> dict[str, Entry]:
        """By id, newest first. The same object for as long as nothing changes."""
        before = self._shelves
        ahead, self._read_ahead = self._read_ahead(), dict
        self._shelves = {
            folder: before.get(folder) or _Shelf(home, folder, ahead.get(folder, {}))
            for home in homes
            for folder in home.history.folders(home.path)
        }
        untouched = self._sentry.untouched(self._shelves)
        changes = [
            shelf.sweep()
            for folder, shelf in paced(self._shelves.items())
            if shelf.is_doubtful or folder not in untouched
        ]
        if any(changes) or before.keys() != self._shelves.keys():
            self._entries = _newest_first(
                entry for shelf in self._shelves.values() for entry in shelf.entries.values()
            )
        return self._entries


def read_outlines(homes: Iterable[Home]) -> Outlines:
    """What another process can do of a first sweep."""
    outlines: Outlines = {}
    for home in homes:
        for folder in home.history.folders(home.path):
            shelf = _Shelf(home, folder, {})
            shelf.sweep()
            outlines[folder] = {name: (entry.stamp, entry.outline) for name, entry in shelf.entries.items()}
    return outlines


def _newest_first(found: Iterable[Entry]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for entry in sorted(found, key=attrgetter("stamp"), reverse=True):
        if (newer := entries.setdefault(entry.id, entry)) is not entry:
            entries[entry.id] = replace(newer, only_file=None)
    return entries


class _Shelf:
    """One folder of transcripts."""

    def __init__(self, home: Home, folder: str, ahead: dict[str, tuple[Stamp, Outline]]) -> None:
        self.entries: dict[str, Entry] = {}  # by file name, as are the next two
        self._ids: dict[str, str] = {}
        self._stamps: dict[str, Stamp] = {}
        self.is_doubtful = True  # a file is still to be read, or can be written under another name
        self._home, self._folder, self._ahead = home, folder, ahead
        self._listed: int | None = None

    def sweep(self) -> bool:
        """Whether anything has changed."""
        self.is_doubtful = False
        before, self._stamps = self._stamps, self._stat()
        if before == self._stamps:
            return False
        self.entries = {name: entry for name, entry in self.entries.items() if name in self._stamps}
        for name, stamp in list(self._stamps.items()):
            if before.get(name) == stamp:
                continue
            self.entries.pop(name, None)
            id, path = self._ids[name], f"{self._folder}/{name}"
            ahead = self._ahead.pop(name, None)
            try:
                outline = (
                    ahead[1] if ahead and ahead[0] == stamp else read_outline(self._home, id, Path(path))
                )
            except OSError:
                del self._stamps[name]  # so that it is tried again
                self.is_doubtful = True
                continue
            if outline:
                self.entries[name] = Entry(
                    id, self._home, stamp, outline, None if outline.continues else os.fsencode(path)
                )
        return True

    def _stat(self) -> dict[str, Stamp]:
        stamps: dict[str, Stamp] = {}
        with contextlib.suppress(OSError):
            folder = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
            try:
                for name in self._names(folder):
                    try:
                        found = os.lstat(name, dir_fd=folder)
                        if stat.S_ISLNK(found.st_mode) or found.st_nlink > 1:
                            self.is_doubtful = True
                            found = os.stat(name, dir_fd=folder)
                    except OSError:
                        continue
                    if found.st_size:  # which also passes over a pipe, whose opening would block
                        stamps[name] = found.st_mtime_ns, found.st_size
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
