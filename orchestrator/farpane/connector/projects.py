"""The folders that the connector offers. Only the command line adds one."""

import itertools
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from farpane.locations import config_file, state_folder
from farpane.refusal import Refusal
from farpane.roots import allowed_folder
from farpane.state import transaction


@dataclass(frozen=True, slots=True)
class Project:
    name: str
    path: Path  # with no symlink in it
    network: bool  # whether its shell may use the network


class Projects:
    """Read afresh on each call, so that a running connector follows the command line."""

    def __init__(self, state: sqlite3.Connection) -> None:
        self._state = state

    def all(self) -> list[Project]:
        rows = self._state.execute("SELECT name, path, network FROM connector_projects ORDER BY name")
        return [Project(name, Path(path), bool(network)) for name, path, network in rows]

    def add(self, path: Path, network: bool) -> Project:
        """A folder that is already offered keeps its name, and takes the new `network`."""
        folder = allowed_folder(path.absolute(), ["/"])
        _check(folder)
        with transaction(self._state):
            known = self.all()
            taken = {project.name.casefold() for project in known}
            names = itertools.chain([folder.name], (f"{folder.name}-{n}" for n in itertools.count(2)))
            name = next((project.name for project in known if project.path == folder), None) or next(
                name for name in names if name.casefold() not in taken
            )
            self._state.execute(
                "INSERT OR REPLACE INTO connector_projects VALUES (?, ?, ?)", (name, str(folder), network)
            )
        return Project(name, folder, network)

    def remove(self, name: str) -> None:
        if not (
            name.isprintable()
            and self._state.execute("DELETE FROM connector_projects WHERE name = ?", (name,)).rowcount
        ):
            raise Refusal(
                "unknown_project", f"No project is named {name!r}. `farpane connector list` shows them."
            )


def _check(folder: Path) -> None:
    if not str(folder).isprintable():
        raise Refusal("bad_folder", f"{str(folder)!r} has characters that cannot be shown for consent.")
    guarded = {
        "your home folder": Path.home(),
        "Farpane's state": state_folder(),
        "Farpane's settings": config_file().parent,
        "the file that Farpane's config links to": config_file(),
    }
    for what, path in guarded.items():
        if _holds(folder, path):
            raise Refusal("bad_folder", f"{folder} holds {what}. Choose the folder of one project.")
    if _holds(state_folder(), folder):
        raise Refusal("bad_folder", f"{folder} is part of Farpane's state. Choose the folder of one project.")


def _holds(outer: Path, inner: Path) -> bool:
    """By identity, since on macOS one folder has as many names as its letters have cases."""
    real = inner.resolve()
    return any(path.exists() and path.samefile(outer) for path in (real, *real.parents))
