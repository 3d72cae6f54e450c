"""What "@" can complete to: subagents, and the project's files and folders. Blocks, so use a thread."""

import heapq
import re
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from farpane.agents.catalogue import Catalogue
from farpane.projects.index import project_paths
from farpane.wire.composing import Completion

MAX_COMPLETIONS = 30
MAX_QUERY = 200
# One listing serves the keystrokes of one mention.
FRESH_SECONDS = 5.0


class _Listing:
    """The paths of the project that was last asked about."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._root: Path | None = None
        self._expires = 0.0
        self._paths: list[str] = []

    def of(self, root: Path) -> list[str]:
        with self._lock:
            if root != self._root or time.monotonic() > self._expires:
                files = project_paths(root)
                self._root, self._paths = root, [*_folders(files), *files]
                self._expires = time.monotonic() + FRESH_SECONDS
            return self._paths


_listing = _Listing()


def mentions(catalogue: Catalogue, home: Path, root: Path, query: str) -> list[Completion]:
    wanted = query[:MAX_QUERY].lower().removeprefix("./")
    subagents = [each for each in catalogue.subagents(home, root) if wanted in each.name.lower()]
    return subagents + [
        Completion(path, catalogue.mention(path), "folder" if path.endswith("/") else "file")
        for path in best_paths(_listing.of(root), wanted)
    ]


def best_paths(paths: Sequence[str], wanted: str) -> list[str]:
    """Those that hold `wanted`, in their names first. Failing any, those with its letters in order."""
    found = [path for path in paths if wanted in path.lower()]
    if not found:
        in_order = re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, wanted)))
        found = [path for path in paths if in_order.match(path.lower())]
    # Ranking costs more than finding, so of very many only the shortest are ranked.
    shortest = sorted(found, key=len)[: 100 * MAX_COMPLETIONS]

    def rank(path: str) -> tuple[bool, bool, int, bool, int, str]:
        folder, _, name = path.rstrip("/").lower().rpartition("/")
        depth = folder.count("/") + bool(folder)
        return not name.startswith(wanted), wanted not in name, depth, name.startswith("."), len(path), path

    return heapq.nsmallest(MAX_COMPLETIONS, set(shortest), key=rank)


def _folders(files: Sequence[str]) -> list[str]:
    folders: set[str] = set()
    for path in files:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return [f"{folder}/" for folder in folders]
