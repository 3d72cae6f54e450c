"""File changes: as the model asks for them, in Codex's patch format, and as Codex reports them done."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from farpane.agents.lenient import member, string
from farpane.agents.transcripts import Change, Fields, Hunk, Part

_FILE = re.compile(r"\s*\*\*\* (Add|Update|Delete) File: (.+)")
_MOVE = "*** Move to: "
_HUNK = re.compile(r"^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@.*\n", re.MULTILINE)


class FilePatch(Struct):
    action: str  # Add, Update or Delete
    path: str
    lines: list[str]
    moved_to: str | None = None


def read_patch(text: str) -> list[FilePatch]:
    """Its files; none if any of it is not understood, since that part would go unshown."""
    lines = text.strip().replace("\r\n", "\n").split("\n")
    if lines[0].strip() != "*** Begin Patch" or lines[-1].strip() != "*** End Patch":
        return []
    files: list[FilePatch] = []
    for line in lines[1:-1]:
        # Among an update's lines, a leading space marks context, whatever follows it.
        is_context = line.startswith(" ") and bool(files) and files[-1].action == "Update"
        if not is_context and (found := _FILE.fullmatch(line)):
            files.append(FilePatch(found[1], found[2].strip(), []))
        elif files and line.startswith(_MOVE):
            files[-1].moved_to = line.removeprefix(_MOVE).strip()
        elif files and (not line or line.startswith(("+", "-", " ", "@@"))):
            files[-1].lines.append(line or " ")
        elif line != "*** End of File":
            return []
    return files


def patch_parts(files: list[FilePatch]) -> list[Part]:
    """What is done to which file, then the changes. Each file's are headed if there are several files."""
    actions: list[tuple[str, str]] = []
    changes: list[Change] = []
    for file in files:
        actions += [(file.action, file.path), *([("Move to", file.moved_to)] if file.moved_to else [])]
        runs = groupby(file.lines, lambda line: line.startswith("@@"))
        for index, chunk in enumerate(list(run) for is_marker, run in runs if not is_marker):
            old, new = ("".join(f"{line[1:]}\n" for line in chunk if line[0] != other) for other in "+-")
            heading = "⋯" if index else file.path if len(files) > 1 else ""
            changes.append(Change(old, new, 1 if file.action == "Add" else None, heading))
    return [Fields(tuple(actions)), *changes]


def patch_alias(paths: Iterable[str]) -> str:
    """By file names alone, because a patch's paths may be relative and a report's are absolute."""
    return "patch " + "/".join(sorted(PurePath(path).name for path in paths))


def reported_hunks(changes: Mapping[str, object]) -> tuple[Hunk, ...]:
    hunks: list[Hunk] = []
    for path in sorted(changes):
        own = _hunks(changes[path])
        if own and len(changes) > 1:
            own[0] = replace(own[0], heading=path)
        hunks += own
    return tuple(hunks)


def _hunks(change: object) -> list[Hunk]:
    if content := string(member(change, "content")):
        sign = "-" if member(change, "type") == "delete" else "+"
        return [Hunk(1, 1, tuple(sign + line for line in _lines(content)))]
    pieces = _HUNK.split(string(member(change, "unified_diff")))
    return [
        Hunk(int(old), int(new), tuple(_lines(body)))
        for old, new, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True)
    ]


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")
