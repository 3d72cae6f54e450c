"""Claude Code's transcripts: `<home>/projects/<folder>/<conversation>.jsonl`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from farpane.agents.claude.transcript.records import read_record
from farpane.agents.lenient import listed, member, parsed, string
from farpane.agents.transcripts import Record, Segment, Subagent

# Older versions never mark a subagent as finished, so only the most recently active are considered.
MAX_SUBAGENTS = 32


class _SubagentMeta(msgspec.Struct, rename="camel"):
    agent_type: str = "subagent"
    tool_use_id: str = ""
    finished: bool = False


class ClaudeTranscripts:
    def read(self, line: bytes) -> Record | None:
        return read_record(line)

    def locate(self, home: Path, conversation: str) -> list[Segment]:
        # A folder's name is a lossy encoding of a cwd that can change, so every folder is tried.
        paths = (f"{folder}/{conversation}.jsonl" for folder in _projects(home))
        found = [Path(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113 (four times as fast)
        return [Segment(max(found, key=_modified))] if found else []

    def folders(self, home: Path, path: Path | None, cwd: str | None) -> list[Path]:
        if path:
            return [path.parent]
        if cwd:  # a guess, which a very long path defeats
            return [home / "projects" / re.sub(r"[^A-Za-z0-9]", "-", cwd)[:200]]
        return [home / "projects", *map(Path, _projects(home))]

    def subagents(self, path: Path) -> list[Subagent]:
        files = _runs(path)
        metas = ((file, _meta(file)) for file in files[-MAX_SUBAGENTS:])
        return [Subagent(meta.agent_type, file) for file, meta in metas if not meta.finished]

    def run(self, home: Path, segments: Sequence[Segment], call: str) -> list[Segment]:
        files = reversed(_runs(segments[-1].path))
        return next(([Segment(file)] for file in files if _meta(file).tool_use_id == call), [])

    def images(self, line: bytes, call: str | None) -> list[str]:
        record = parsed(line)
        blocks = listed(member(record, "message", "content") or member(record, "attachment", "prompt"))
        if call:
            results = (block for block in blocks if member(block, "tool_use_id") == call)
            blocks = listed(member(next(results, None), "content"))
        return [string(member(each, "source", "data")) for each in blocks if member(each, "type") == "image"]

    def stored_output(self, path: Path, name: str) -> Path | None:
        # A tool can print any path in the form that names stored output, so only the last part counts.
        own = _own_folder(path)
        folder = own.parent.resolve() / own.name / "tool-results"
        file = Path(os.path.realpath(folder / Path(name).name))
        return file if file.parent == folder and file.is_file() else None


def _own_folder(path: Path) -> Path:
    """A conversation shares it with its subagents, at any depth."""
    return path.parents[1] if path.parent.name == "subagents" else path.with_suffix("")


def _runs(path: Path) -> list[Path]:
    return sorted((_own_folder(path) / "subagents").glob("agent-*.jsonl"), key=_modified)


def _projects(home: Path) -> list[str]:
    try:
        with os.scandir(home / "projects") as entries:
            return [entry.path for entry in entries if entry.is_dir()]
    except OSError:
        return []


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def _meta(transcript: Path) -> _SubagentMeta:
    try:
        return msgspec.json.decode(transcript.with_suffix(".meta.json").read_bytes(), type=_SubagentMeta)
    except (OSError, msgspec.DecodeError):
        return _SubagentMeta()
