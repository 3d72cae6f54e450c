"""The folders on offer for a new session: pinned, recent and browsed. All are within the allowed roots."""

import contextlib
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from anyio.to_thread import run_sync

from farpane.refusal import Refusal
from farpane.roots import allowed_folder, real_roots
from farpane.wire.starting import Folder, Subfolders

MOST_RECENT = 20
MOST_SUBFOLDERS = 500


class Places:
    def __init__(self, state: sqlite3.Connection, roots: Sequence[str]) -> None:
        self._state, self._roots = state, roots

    async def pin(self, path: str, *, pinned: bool) -> None:
        if pinned:
            (folder,) = self._usable([await run_sync(allowed_folder, path, self._roots)])
            self._state.execute("INSERT OR IGNORE INTO pins VALUES (?)", (folder.path,))
            return
        spellings = [path, *(folder.path for folder in self._usable([path]))]
        self._state.executemany("DELETE FROM pins WHERE path = ?", [(each,) for each in spellings])

    async def offer(self, latest: Iterable[str]) -> tuple[list[Folder], list[Folder], list[Folder]]:
        """The pinned folders, those of `latest` that are not among them, and the roots."""
        pins = [path for (path,) in self._state.execute("SELECT path FROM pins")]

        def look() -> tuple[list[Folder], list[Folder], list[Folder]]:
            pinned = sorted(self._usable(pins), key=lambda folder: folder.name.casefold())
            recent = (folder for folder in self._usable(dict.fromkeys(latest)) if folder not in pinned)
            return pinned, list(dict.fromkeys(islice(recent, MOST_RECENT))), list(self._usable(self._roots))

        return await run_sync(look)

    def browse(self, path: str, prefix: str) -> Subfolders:
        """Blocks."""
        folder = allowed_folder(path, self._roots)
        try:
            with os.scandir(folder) as entries:
                names = [entry.name for entry in entries if _is_offered(entry, prefix.casefold())]
        except OSError as error:
            raise Refusal("bad_folder", f"{path} cannot be listed: {error.strerror}.") from None
        names.sort(key=str.casefold)
        inside = list(islice(self._usable(folder / name for name in names), MOST_SUBFOLDERS + 1))
        at_top = folder == folder.parent or not any(
            map(folder.parent.is_relative_to, real_roots(self._roots))
        )
        parent = None if at_top else str(folder.parent)
        return Subfolders(
            _described(folder, folder), parent, inside[:MOST_SUBFOLDERS], len(inside) > MOST_SUBFOLDERS
        )

    def _usable(self, paths: Iterable[str | Path]) -> Iterator[Folder]:
        for path in paths:
            with contextlib.suppress(Refusal):
                yield _described(Path(path), allowed_folder(path, self._roots))


def _is_offered(entry: os.DirEntry[str], prefix: str) -> bool:
    shown = entry.name.casefold().startswith(prefix) and (bool(prefix) or not entry.name.startswith("."))
    return shown and (entry.is_symlink() or entry.is_dir())


def _described(path: Path, real: Path) -> Folder:
    try:
        str(real).encode()
    except UnicodeEncodeError:
        raise Refusal("bad_folder", "That folder's name is not UTF-8, so a phone cannot name it.") from None
    repository = any(os.path.exists(folder / ".git") for folder in (real, *real.parents))  # noqa: PTH110 (never raises)
    return Folder(str(real), os.fsencode(path.name).decode(errors="replace") or "/", repository)
