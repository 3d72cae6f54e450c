"""The turn in progress, read from what stands above the composer."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from farpane.terminal.screen import Line
from farpane.terminal.wrapping import unwrap


class Marks(NamedTuple):
    """How an agent draws the blocks of a turn, each of which begins at column 0."""

    bullets: tuple[str, ...]  # begin prose, or a tool call
    spinner: re.Pattern[str]  # matches the activity line, up to where its words begin
    not_prose: re.Pattern[str]  # is found in a block that is a tool call or a notice
    queued: re.Pattern[str]  # is found in a block of waiting messages, which stands below the rest


class Turn(NamedTuple):
    activity: str | None
    reply: tuple[str, ...]
    reply_cut: bool


def read_turn(lines: Sequence[Line], columns: int, marks: Marks) -> Turn:
    # The row right above the composer is kept for notices.
    blocks: list[list[str]] = [[]]
    for line in lines[:-1] if lines and lines[-1].indent else lines:
        if line.text and not line.indent:
            blocks.append([])
        blocks[-1].append(line.text)
    activity = None
    queued = False
    while len(blocks) > 1:
        head = unwrap(list(takewhile(_is_own, blocks[-1])), columns)
        if activity is None and (spinner := marks.spinner.match(head)):
            activity = head[spinner.end() :]
        elif marks.queued.search("\n".join(blocks[-1])) or (queued and head.startswith("❯")):
            queued = True
        else:
            break
        blocks.pop()
    cut, text = len(blocks) == 1, "\n".join(blocks[-1]).strip("\n")
    if not text or not (cut or text.startswith(marks.bullets)) or marks.not_prose.search(text):
        return Turn(activity, (), cut)
    return Turn(activity, tuple("  " + row[2:] if row else "" for row in text.split("\n")), cut)


def _is_own(row: str) -> bool:
    """Whether it is more of a block's first paragraph, and not blank or a result that hangs from it."""
    words = row.strip()
    return bool(words) and words[0] not in "⎿└"
