"""The conversations that Claude Code keeps."""

import contextlib
import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from farpane.agents.claude.transcript.schema import LINE, Line
from farpane.agents.claude.witness import cue_folders, read_status
from farpane.agents.history import Labels, Origin, subfolders
from farpane.agents.lenient import decode, parsed, string

# An id is passed to the agent as an argument, so it must not look like an option.
_FILE = re.compile(r"(?!agent-)([A-Za-z0-9][A-Za-z0-9_-]{0,127})\.jsonl")
_CWD = re.compile(rb'"cwd": ?("(?:[^"\\\n]|\\.)*")')
_RECAP_HINT = re.compile(r"\([^()]* recaps in /config\)\s*\Z")


class ClaudeHistory:
    home_variable = "CLAUDE_CONFIG_DIR"
    label_marks: Sequence[bytes] = (b'-title"', b'summary"')

    def folders(self, home: Path) -> list[str]:
        return subfolders(f"{home}/projects")

    def conversation_in(self, file_name: str) -> str | None:
        found = _FILE.fullmatch(file_name)
        return found[1] if found else None

    def origin(self, path: Path, head: bytes, tail: bytes) -> Origin:
        # A record's cwd follows every `cd` in the agent's shell. Only /cd moves the file as well.
        first = _CWD.search(head) or _CWD.search(tail)
        cwd = string(parsed(first[1])) if first else ""
        if not _is_folder_of(path, cwd):
            later = (string(parsed(each)) for each in set(_CWD.findall(tail)))
            cwd = next((each for each in later if _is_folder_of(path, each)), cwd)
        return Origin(cwd)

    def labels(self, line: bytes) -> Labels:
        record = decode(LINE, line) or Line()
        match record.type, record.subtype:
            case "custom-title", _:
                return Labels(name=string(record.custom_title))
            case "ai-title" | "summary", _:
                return Labels(title=string(record.ai_title or record.summary))
            case "system", "away_summary":
                return Labels(recap=_RECAP_HINT.sub("", string(record.content)).rstrip())
        return Labels()

    def names(self, home: Path) -> Mapping[str, str]:
        return {}

    def live(self, home: Path) -> set[str]:
        found = set()
        for path in cue_folders(home)[0].glob("*.json"):
            for _ in range(3):  # it is rewritten in place, so a read can catch it empty
                with contextlib.suppress(msgspec.DecodeError):
                    if (status := read_status(path)) and status.session_id:
                        found.add(status.session_id)
                    break
                time.sleep(0.002)
        return found

    def resume_arguments(self, conversation: str) -> tuple[str, ...]:
        return "--resume", conversation


def _is_folder_of(transcript: Path, cwd: str) -> bool:
    """A folder's name keeps only the ASCII letters and digits of its cwd."""
    return _letters(transcript.parent.name) == _letters(cwd)


def _letters(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "", text)
