"""Claude Code's transcripts: `<home>/projects/<folder>/<conversation>.jsonl`."""

import os
import re
from pathlib import Path

import msgspec

from farpane.agents.claude.transcript.records import read_record
from farpane.agents.transcripts import Record, Segment, Subagent

# Older versions never mark a subagent as finished, so only the most recently active are considered.
MAX_SUBAGENTS = 32


class _SubagentMeta(msgspec.Struct, rename="camel"):
    agent_type: str = "subagent"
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
        files = sorted((path.with_suffix("") / "subagents").glob("agent-*.jsonl"), key=_modified)
        metas = ((file, _meta(file)) for file in files[-MAX_SUBAGENTS:])
        return [Subagent(meta.agent_type, file) for file, meta in metas if not meta.finished]

    def stored_output(self, path: Path, name: str) -> Path | None:
        # A tool can print any path in the form that names stored output, so only the last part counts.
        folder = path.parent.resolve() / path.stem / "tool-results"
        file = Path(os.path.realpath(folder / Path(name).name))
        return file if file.parent == folder and file.is_file() else None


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
