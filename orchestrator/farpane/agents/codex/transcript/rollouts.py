"""Rollout files: `<home>/sessions/YYYY/MM/DD/rollout-<local time>-<thread>[_<segment>].jsonl`.

A rewind moves a thread to a file with a segment id, and a fork begins a new thread. Either way the new
file's header names the file that it continues, by the last id in its name, and how much of it counts.
"""

import os
import re
import time
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path

from msgspec import Struct

from farpane.agents.lenient import given, member, parsed, string
from farpane.agents.transcripts import Segment

# A header holds the model's base instructions, about 20 kB.
MAX_HEADER = 4_000_000

_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_NAME = re.compile(rf"rollout-[\dT-]*?({_ID})(?:_({_ID}))?\.jsonl")
_TIMED_ID = re.compile(r"([0-9a-f]{8})-([0-9a-f]{4})-7")  # a version 7 UUID begins with its time
_ORDINAL = re.compile(rb'"ordinal": ?(\d+)')
_DAY = timedelta(days=1)


class Header(Struct, frozen=True):
    id: str  # the thread's
    cwd: str
    is_subagent: bool


def thread_of(path: Path | str) -> str | None:
    found = _NAME.fullmatch(Path(path).name)
    return found[1] if found else None


def read_header(path: Path | str) -> Header | None:
    """None when the file cannot be read, or does not yet begin with a whole `session_meta`."""
    meta = _meta(Path(path))
    if not meta or not (thread := string(meta.get("id"))):
        return None
    source = meta.get("source")
    kind = next(iter(source), "") if isinstance(source, dict) else string(source)
    return Header(
        thread, string(meta.get("cwd")), is_subagent="subagent" in (kind, meta.get("thread_source"))
    )


def chain(home: Path, thread: str) -> list[Segment]:
    own = _files_of(home, thread)
    meta = None
    # Until its header is whole, nothing says what a new file continues.
    while own and (meta := _meta(own[-1])) is None:
        own.pop()
    segments = [Segment(own[-1], None, len(own) - 1)] if own else []
    while base := string(member(meta, "history_base", "thread_id")):
        path = next((each for each in own if _last_id(each) == base), None) or _file_ending(home, base)
        length = given(member(meta, "history_base", "end_byte_offset"), int)
        if path is None or length is None or any(path == segment.path for segment in segments):
            break
        if (meta := _meta(path)) is not None:
            length = max(0, min(length, path.stat().st_size))
            segments.insert(0, Segment(path, length, own.index(path) if path in own else -1))
    return segments


def spawned(home: Path, parent: Sequence[Segment], call: str) -> list[Segment]:
    """The rollout of the thread that a `spawn_agent` call began, without the history that it inherited."""
    threads = (_spawned_thread(segment.path, call) for segment in reversed(parent))
    thread = next(filter(None, threads), None)
    segments = chain(home, thread)[-1:] if thread else []
    if not segments:
        return []
    path = segments[0].path
    inherited = given(member(_meta(path), "subagent_history_start_ordinal"), int) or 0
    skip = 0
    with path.open("rb") as file:
        for line in file:
            ordinal = _ORDINAL.search(line, 0, 100)
            if not ordinal or int(ordinal[1]) >= inherited:
                return [Segment(path, skip=skip)]
            skip += len(line)
    return []


def _spawned_thread(path: Path, call: str) -> str | None:
    """Newer versions name it in an item with the call's id, and older ones in the call's output."""
    needle = f'"{call}"'.encode()
    with path.open("rb", buffering=1 << 20) as file:
        for payload in (member(parsed(line), "payload") for line in file if needle in line):
            output = parsed(string(member(payload, "output")))
            thread = string(member(payload, "item", "agent_thread_id") or member(output, "agent_id"))
            if re.fullmatch(_ID, thread):
                return thread
    return None


def current_folders(home: Path) -> list[Path]:
    """Where a new rollout, or a new folder on the way to it, would appear in any time zone."""
    sessions, today = home / "sessions", date.today()
    days = [today - _DAY, today, today + _DAY]
    dated = {sessions / day.strftime(form) for day in days for form in ("%Y", "%Y/%m", "%Y/%m/%d")}
    return [sessions, *filter(Path.is_dir, dated)]


def _meta(path: Path) -> dict[str, object] | None:
    """The header's fields: none if it is in another format, and None if it is not there yet."""
    try:
        with path.open("rb") as file:
            line = file.readline(MAX_HEADER)
    except PermissionError:  # reading the conversation will say so
        return {}
    except OSError:
        return None
    record = parsed(line)
    if record is None and not line.endswith(b"\n") and len(line) < MAX_HEADER:
        return None
    return (given(member(record, "payload"), dict) or {}) if member(record, "type") == "session_meta" else {}


def _last_id(path: Path) -> str:
    return path.stem[-36:]


def _files_of(home: Path, thread: str) -> list[Path]:
    """Oldest first. Names hold local time, which can go back, so the order is that of the segment ids."""
    files: dict[str, Path] = {}
    for found in _search(home, thread):
        files |= {_last_id(path): path for path in found if thread_of(path) == thread}
        if thread in files:
            break
    return [files[last] for last in sorted(files, key=lambda last: (last != thread, last))]


def _file_ending(home: Path, last: str) -> Path | None:
    return next((path for found in _search(home, last) for path in found if _last_id(path) == last), None)


def _search(home: Path, id: str) -> Iterator[list[Path]]:
    """The rollouts with `id` in their names, a folder at a time, newest first."""
    for folder in _folders_since(home, _earliest_day(id)):
        yield [Path(folder, name) for name in _names(folder) if id in name and _NAME.fullmatch(name)]


def _earliest_day(id: str) -> str:
    """The first day folder that could hold a file with this id in its name."""
    found = _TIMED_ID.match(id)
    made = int(found[1] + found[2], 16) / 1000 if found else None
    return f"{date.fromtimestamp(made) - _DAY:%Y/%m/%d}" if made and made <= time.time() else ""


def _folders_since(home: Path, earliest: str) -> Iterator[str]:
    def descend(parts: tuple[str, ...]) -> Iterator[str]:
        folder = "/".join((f"{home}/sessions", *parts))
        if len(parts) == 3:
            yield folder
            return
        for name in sorted(_names(folder), reverse=True):
            dated = "/".join((*parts, name))
            if dated >= earliest[: len(dated)]:
                yield from descend((*parts, name))

    yield from descend(())
    yield f"{home}/archived_sessions"


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (there may be thousands, and few are wanted)
    except OSError:
        return []
