"""Codex's transcripts, which it calls rollouts. A conversation's id is its thread's.

rollouts    the files: their names, their headers, and the chains that rewinds and forks make of them
records     what each line means; items reads the completed items among them
calls       what a tool call is about; script and patches read two of its forms
results     how a call ended
"""

from collections.abc import Sequence
from pathlib import Path

from farpane.agents.codex.transcript.records import read_record
from farpane.agents.codex.transcript.rollouts import (
    Header,
    chain,
    current_folders,
    read_header,
    spawned,
    thread_of,
)
from farpane.agents.lenient import listed, member, parsed, string
from farpane.agents.transcripts import Record, Segment, Subagent

__all__ = ["CodexTranscripts", "Header", "read_header", "thread_of"]


class CodexTranscripts:
    def read(self, line: bytes) -> Record | None:
        return read_record(line)

    def locate(self, home: Path, conversation: str) -> list[Segment]:
        return chain(home, conversation)

    def folders(self, home: Path, path: Path | None, cwd: str | None) -> list[Path]:
        # A rewind begins a file in the folder of its own day, however old the thread.
        return [*current_folders(home), *([path.parent] if path else [])]

    def subagents(self, path: Path) -> list[Subagent]:
        """A subagent is a thread of its own, which its parent's rollout does not track."""
        return []

    def run(self, home: Path, segments: Sequence[Segment], call: str) -> list[Segment]:
        return spawned(home, segments, call)

    def images(self, line: bytes, call: str | None) -> list[str]:
        """They are in the line for the model. For a message, that is the one before the line for the user."""
        parts = listed(member(parsed(line), "payload", "output" if call else "content"))
        images = (part for part in parts if member(part, "type") == "input_image")
        return [string(member(image, "image_url")).partition(";base64,")[2] for image in images]

    def stored_output(self, path: Path, name: str) -> Path | None:
        """Codex keeps all output in the rollout."""
        return None
