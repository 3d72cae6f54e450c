"""Which threads a pane could be showing. Pure."""

import re
from collections.abc import Collection, Mapping
from pathlib import PurePath
from typing import NamedTuple

from farpane.agents.codex.threads import Thread
from farpane.terminal.wrapping import squash

_ACTIVITY = re.compile(r"([⠀-⣿]) |\[ . \] Action Required \| ")
_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{4,12}")


class Title(NamedTuple):
    """`[spinner] [name |] project`, unless the user has set `tui.terminal_title`."""

    working: bool
    name: str
    project: str
    id_prefix: str | None

    @classmethod
    def read(cls, title: str) -> "Title":
        activity = _ACTIVITY.match(title)
        name, _, project = title[activity.end() if activity else 0 :].rpartition(" | ")
        thread = _ID.search(title)
        return cls(bool(activity and activity[1]), name, project, thread[0] if thread else None)

    def names(self, thread: Thread | None) -> bool:
        if thread is None or not self.name:
            return not self.name and not (thread and thread.name)
        # The project is the thread's folder, or the repository that holds it.
        in_project = any(_shortens(self.project, folder) for folder in PurePath(thread.cwd).parts)
        return in_project and _shortens(self.name, thread.name)


def _shortens(shown: str, whole: str) -> bool:
    shown, whole = squash(shown), squash(whole)
    return whole == shown or (shown.endswith("...") and whole.startswith(shown[:-3]))


def candidates(title: Title, ids: Collection[str], threads: Mapping[str, Thread], *, named: bool) -> set[str]:
    """Of the loaded threads `ids`, those that fit. `named` is whether the title can be trusted for names."""
    if title.id_prefix and not named:
        return {id for id in ids if id.startswith(title.id_prefix)}
    shown = (id for id in ids if not (id in threads and threads[id].aside))
    return {id for id in shown if not named or title.names(threads.get(id))}
