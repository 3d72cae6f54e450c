"""One project, as a tool sees it."""

import fcntl
import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from farpane.connector.projects import Project
from farpane.connector.tools.confined import Confined
from farpane.connector.tools.disarming import disarm_pending
from farpane.connector.tools.journal import Journal
from farpane.locations import state_folder
from farpane.refusal import Refusal

PATIENCE = 20  # seconds to wait for another call's change or command


class Workspace:
    def __init__(self, project: Project, offered: Sequence[Project]) -> None:
        self.project, self.root = project, project.path
        self.journal = Journal(_records(self.root) / "undo")
        # A command in one project can reach any project inside it, so they take turns as one.
        outermost = min(each.path for each in offered if self.root.is_relative_to(each.path))
        self._lock = _records(outermost) / "lock"
        self.pending = _records(outermost) / "pending"  # exists while a command's work is unchecked

    @cached_property
    def files(self) -> Confined:
        return Confined(self.root)

    @contextmanager
    def turn(self, patience: float = PATIENCE) -> Iterator[None]:
        """The sole right to change the project, among all of the connector's threads and processes."""
        self._lock.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        deadline = time.monotonic() + patience
        with self._lock.open("w") as lock:
            while not _take(lock.fileno()):
                if time.monotonic() >= deadline:
                    raise Refusal("busy", "A command is still running in this project. Try again after it.")
                time.sleep(0.01)
            disarm_pending(self.pending)
            yield


def recover(offered: Sequence[Project]) -> None:
    """Check the work of any command that was running when the connector was killed."""
    for project in offered:
        workspace = Workspace(project, offered)
        if workspace.pending.exists():
            with suppress(Refusal), workspace.turn(patience=0):
                pass


def _records(root: Path) -> Path:
    return state_folder() / "connector" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]


def _take(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
