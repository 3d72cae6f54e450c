"""The turn in progress, read from what stands above the composer."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from farpane.terminal.screen import Line
from farpane.terminal.wrapping import unwrap

_SPINNER = re.compile(r"[·✢✳✶✻✽*] (?=.*(…|retrying))")
_BULLETS = ("● ", "⏺ ")  # the second on macOS
_CALL = re.compile(r"[A-Z]\w*\(|.*…$")


class Turn(NamedTuple):
    activity: str | None
    reply: tuple[str, ...]
    reply_cut: bool


def read_turn(lines: Sequence[Line], columns: int) -> Turn:
    # The row right above the composer is kept for notices.
    rows = list(lines[:-1] if lines and lines[-1].indent else lines)
    blocks: list[list[Line]] = [[]]
    for line in rows:
        if line.text and not line.indent:
            blocks.append([])
        blocks[-1].append(line)
    activity = None
    if len(blocks) > 1:
        head = takewhile(lambda line: line.text and "⎿" not in line.text, blocks[-1])
        text = unwrap([line.text for line in head], columns)
        if _SPINNER.match(text):
            activity = text[2:]
            blocks.pop()
    if any("⎿  Queued" in line.text for line in blocks[-1]):  # queued messages stand below the reply
        while len(blocks) > 1 and blocks[-1][0].text.startswith("❯"):
            blocks.pop()
    return Turn(activity, _prose(blocks[-1], cut=len(blocks) == 1), reply_cut=len(blocks) == 1)


def _prose(block: list[Line], *, cut: bool) -> tuple[str, ...]:
    if not block or any("⎿" in line.text for line in block):
        return ()
    if not cut and (not block[0].text.startswith(_BULLETS) or _CALL.match(block[0].text[2:])):
        return ()
    text = "\n".join("  " + line.text[2:] if line.text else "" for line in block).strip("\n")
    return tuple(text.split("\n")) if text else ()
