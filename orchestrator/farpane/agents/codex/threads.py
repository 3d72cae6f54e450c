"""What a Codex home says about its threads. All of it is read only."""

import contextlib
import sqlite3
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import msgspec

from farpane.agents.texts import bare

LOCKS = "thread-writer-locks"  # holds a file for each thread that some Codex has loaded
HISTORY = "history.jsonl"  # a line for each message sent from any terminal


class Thread(NamedTuple):
    cwd: str
    name: str  # what a pane's title calls it: its name, or until it has one, its first message
    ungated: bool
    aside: bool  # no terminal shows it as its own: it is a subagent's, or `codex exec`'s


class _Sent(msgspec.Struct):
    session_id: str
    text: str


def loaded(home: Path) -> set[str]:
    return {lock.stem for lock in (home / LOCKS).glob("[!.]*.lock")}


def describe(home: Path, ids: Collection[str]) -> dict[str, Thread] | None:
    """A thread has no row until its first message. None if the database cannot be read."""
    if (
        file := max(home.glob("state_*.sqlite"), key=lambda path: (len(path.name), path.name), default=None)
    ) is None:
        return {}
    query = (
        "SELECT id, cwd, coalesce(nullif(name, ''), title), approval_mode, source FROM threads"
        f" WHERE id IN ({', '.join('?' * len(ids))})"
    )
    try:
        with contextlib.closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=0.02)) as state:
            rows = state.execute(query, list(ids)).fetchall()
    except sqlite3.Error:
        return None
    return {
        id: Thread(cwd, name or "", approval == "never", source == "exec" or "subagent" in source)
        for id, cwd, name, approval, source in rows
    }


def history_mark(home: Path) -> int:
    try:
        return (home / HISTORY).stat().st_size
    except OSError:
        return 0


def receivers(home: Path, since: int, text: str) -> set[str]:
    """The threads that have been sent `text` since a mark."""
    found = set()
    with contextlib.suppress(OSError), (home / HISTORY).open("rb") as history:
        history.seek(since)
        for line in history:
            with contextlib.suppress(msgspec.DecodeError):
                if bare((sent := msgspec.json.decode(line, type=_Sent)).text) == bare(text):
                    found.add(sent.session_id)
    return found
