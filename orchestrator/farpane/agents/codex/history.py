"""The conversations that Codex keeps."""

import contextlib
import fcntl
import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from farpane.agents.codex import threads
from farpane.agents.codex.transcript import read_header, thread_of
from farpane.agents.history import Labels, Origin, subfolders
from farpane.agents.lenient import member, parsed, string

_CONTINUES = re.compile(rb'"history_base": ?\{')


class CodexHistory:
    home_variable = "CODEX_HOME"
    label_marks: Sequence[bytes] = ()

    def folders(self, home: Path) -> list[str]:
        folders = [f"{home}/sessions"]
        for _ in ("year", "month", "day"):
            folders = [inner for folder in folders for inner in subfolders(folder)]
        return [*folders, f"{home}/archived_sessions"]

    def conversation_in(self, file_name: str) -> str | None:
        return thread_of(file_name)

    def origin(self, path: Path, head: bytes, tail: bytes) -> Origin:
        if (header := read_header(path)) is None:
            return Origin("")
        return Origin(header.cwd, header.is_subagent, bool(_CONTINUES.search(head.partition(b"\n")[0])))

    def labels(self, line: bytes) -> Labels:
        return Labels()

    def names(self, home: Path) -> Mapping[str, str]:
        path = home / "session_index.jsonl"
        try:
            stat = path.stat()
            return _names_in(path, (stat.st_mtime_ns, stat.st_size))
        except OSError:
            return {}

    def live(self, home: Path) -> set[str]:
        return {id for id in threads.loaded(home) if _is_held(home / threads.LOCKS / f"{id}.lock")}

    def resume_arguments(self, conversation: str) -> tuple[str, ...]:
        return "resume", conversation


@functools.lru_cache(maxsize=8)
def _names_in(path: Path, version: object) -> dict[str, str]:
    """The model's names and the user's are appended alike, so the last one stands."""
    records = map(parsed, path.read_bytes().splitlines())
    return {string(member(each, "id")): string(member(each, "thread_name")) for each in records}


def _is_held(lock: Path) -> bool:
    """A Codex that is killed leaves its lock file behind, unlocked."""
    with contextlib.suppress(OSError), lock.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
