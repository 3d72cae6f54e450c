"""Backups and the trash: a folder for each change, outside the project. The oldest make room."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import msgspec

from farpane.connector.tools.confined import Confined

MAX_CHANGES = 200
MAX_SIZE = 200_000_000  # bytes, for each project

KEPT = Path("kept")  # in a change's folder: what was overwritten or deleted
_ABOUT = "change.json"


class Change(msgspec.Struct, frozen=True):
    kind: Literal["create", "edit", "move", "delete"]
    path: str
    left: str = ""  # a digest of what was written, or the path that it was moved to
    size: int = 0  # of what is kept


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def changes(self) -> Iterator[tuple[Change, Path]]:
        """Each one with its folder, newest first."""
        for about in sorted(self._folder.glob(f"*/{_ABOUT}"), reverse=True):
            yield msgspec.json.decode(about.read_bytes(), type=Change), about.parent

    @contextmanager
    def recording(self, change: Change) -> Iterator[Confined]:
        """Make the change inside this block, which gives the folder for what is to be kept."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        number = 1 + max((int(each.name) for each in self._folder.glob("[0-9]*")), default=0)
        folder = self._folder.resolve() / f"{number:012}"
        folder.mkdir()
        Confined(folder).write(Path(_ABOUT), msgspec.json.encode(change))
        try:
            yield Confined(folder)
        except OSError:
            # A deletion across file systems can fail half done, and then this is the only copy.
            if change.kind != "delete" or not (folder / KEPT).exists():
                self.forget(folder)
            raise
        self._prune()

    def forget(self, folder: Path) -> None:
        for above, names, _ in os.walk(folder):  # a deleted folder may have been read-only
            for each in (Path(above, name) for name in names):
                with suppress(OSError):
                    if not each.is_symlink():
                        each.chmod(0o700)
        shutil.rmtree(folder, ignore_errors=True)

    def _prune(self) -> None:
        size = 0
        for count, (change, folder) in enumerate(self.changes(), 1):
            size += change.size
            if count > MAX_CHANGES or size > MAX_SIZE:
                self.forget(folder)
