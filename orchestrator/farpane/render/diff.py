"""Diffs."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from farpane.agents.transcripts import Change, Hunk
from farpane.render.clip import INPUT, Clip
from farpane.render.text import escape, revealed

# Matching takes time in proportion to old lines times new lines. Past this, all old gives way to all new.
MAX_COMPARISONS = 250_000

_STYLES = {"+": "add", "-": "del"}


class Line(NamedTuple):
    style: str
    number: int | None
    text: str


def change_lines(change: Change) -> list[Line]:
    old, new = _split(change.old), _split(change.new)
    steps: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
    if 0 < len(old) * len(new) <= MAX_COMPARISONS:
        steps = SequenceMatcher(None, old, new).get_opcodes()

    def run(style: str, texts: list[str], start: int, end: int) -> list[Line]:
        return [Line(style, change.line and change.line + n, texts[n]) for n in range(start, end)]

    lines: list[Line] = []
    for step, old_start, old_end, new_start, new_end in steps:
        if step == "equal":
            lines += run("same", new, new_start, new_end)
        else:
            lines += run("del", old, old_start, old_end) + run("add", new, new_start, new_end)
    return lines


def hunk_lines(hunks: Sequence[Hunk]) -> list[Line]:
    lines: list[Line] = []
    for hunk in hunks:
        old, new = hunk.old_start, hunk.new_start
        if lines:
            lines.append(Line("hunk", None, "⋯"))
        for line in hunk.lines:
            if line.startswith("\\"):  # "\ No newline at end of file"
                continue
            style = _STYLES.get(line[:1], "same")
            lines.append(Line(style, old if style == "del" else new, line[1:].rstrip("\r\n")))
            old += style != "add"
            new += style != "del"
    return lines


def diff(lines: Sequence[Line], clip: Clip) -> str:
    kept = revealed(clip.text("\n".join([line.text for line in lines]), INPUT))
    rows = []
    for line, text in zip(lines, escape(kept).split("\n"), strict=False):
        number = f' data-n="{line.number}"' if line.number else ""
        rows.append(f'<div class="line {line.style}"{number}>{text}</div>')
    return f'<div class="diff">{"".join(rows)}</div>'


def stat(lines: Sequence[Line]) -> str:
    styles = [line.style for line in lines]
    return f'<span class="stat"><ins>+{styles.count("add")}</ins><del>−{styles.count("del")}</del></span>'


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
