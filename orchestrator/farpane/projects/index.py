"""Every file's path in a project: by git in a repository, and by a bounded walk outside one."""

import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from farpane.pacing import paced
from farpane.projects.git import Git
from farpane.projects.project import as_text
from farpane.refusal import Refusal

MAX_WALKED = 100_000
WALK_SECONDS = 1.0

_NOT_THE_PROJECTS = {"node_modules", "__pycache__", "site-packages", "venv", "target", "Library"}


def project_paths(root: Path) -> list[str]:
    """Without what git ignores."""
    return listed_by_git(root) or list(walk(root))


def listed_by_git(folder: Path) -> list[str]:
    """Nothing outside a repository, or in a folder that its repository ignores."""
    with suppress(Refusal):
        listed = Git(folder).run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return as_text(listed).split("\0")[:-1]
    return []


def walk(root: Path) -> Iterator[str]:
    """Shallowest first, without hidden folders, installed packages or what symlinks lead to."""
    return islice(paced(_walk(root, time.monotonic() + WALK_SECONDS)), MAX_WALKED)


def _walk(root: Path, deadline: float) -> Iterator[str]:
    folders = deque([""])
    while folders and time.monotonic() < deadline:
        folder = folders.popleft()
        with suppress(OSError), os.scandir(root / folder) as scan:
            for entry in scan:
                if not entry.is_dir(follow_symlinks=False):
                    yield as_text(folder + entry.name)
                elif not entry.name.startswith(".") and entry.name not in _NOT_THE_PROJECTS:
                    folders.append(f"{folder}{entry.name}/")
