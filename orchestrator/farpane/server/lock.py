"""One server per state folder, and how other commands find it.

The lock is a POSIX record lock: the system frees it however the server ends, no child inherits it, and
it can be tested without being taken.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from farpane.refusal import Refusal

_NAME = "server.lock"


@contextmanager
def hold_lock(folder: Path) -> Iterator[Callable[[str], None]]:
    """Be the folder's one server. Yields a function that publishes the URL it is reached at."""
    descriptor = os.open(folder / _NAME, os.O_RDWR | os.O_CREAT, 0o600)
    with os.fdopen(descriptor, "w") as file:
        try:
            os.lockf(descriptor, os.F_TLOCK, 0)
        except (BlockingIOError, PermissionError):
            raise Refusal(
                "already_running",
                f"Farpane is already running at {running_url(folder) or 'another address'} with the state in "
                f"{folder}. Use that one (`farpane pair` adds a device), or stop it first.",
            ) from None
        file.truncate()
        yield lambda url: print(url, file=file, flush=True)


def running_url(folder: Path) -> str | None:
    """Where the folder's server is reached. Not for that server: closing the file frees its lock."""
    try:
        file = (folder / _NAME).open("r+")
    except FileNotFoundError:
        return None
    with file:
        try:
            os.lockf(file.fileno(), os.F_TEST, 0)
        except (BlockingIOError, PermissionError):
            return file.read().strip() or None
    return None
