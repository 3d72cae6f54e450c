"""A project's files that are also somewhere else, as uv's and pnpm's are in their caches."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

MAX_PATHS = 100  # each costs the sandbox a mount


def shared(files: Iterable[os.DirEntry[str]]) -> list[Path]:
    """The files with a name that is not among `files`. If there are many, the folders that hold them."""
    names = defaultdict(list)
    for file in files:
        with suppress(OSError):
            status = file.stat(follow_symlinks=False)
            if status.st_nlink > 1:
                names[status.st_dev, status.st_ino, status.st_nlink].append(file.path)
    paths = {Path(path).parts for (*_, count), known in names.items() if len(known) < count for path in known}
    while len(paths) > MAX_PATHS:
        depth = max(map(len, paths)) - 1
        paths = {parts[:depth] for parts in paths}
    return sorted(Path(*parts) for parts in paths)
