"""Diffs, and numbered lines of a file."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from farpane.agents.transcripts import Change, Hunk
from farpane.render.clip import INPUT, Clip
from farpane.render.code import highlighted_lines
from farpane.render.text import escape, revealed

# Matching takes time in proportion to old lines times new lines. Past this, all old gives way to all new.
MAX_COMPARISONS = 250_000

_STYLES = {"+": "add", "-": "del"}


class Run(NamedTuple):
    """Neighbouring lines of one style."""

    style: str
    first: int | None  # the first line's number
    texts: list[str]


class Line(NamedTuple):
    style: str
    number: int | None
    text: str


def change_runs(change: Change) -> list[Run]:
    old, new = _split(change.old), _split(change.new)
    steps: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(old), 0, len(new))]
    if 0 < len(old) * len(new) <= MAX_COMPARISONS:
        steps = SequenceMatcher(None, old, new).get_opcodes()

    def run(style: str, texts: list[str], start: int, end: int) -> Run:
        return Run(style, change.line and change.line + start, texts[start:end])

    runs = [_heading(change.heading)] if change.heading else []
    for step, old_start, old_end, new_start, new_end in steps:
        if step == "equal":
            runs.append(run("same", new, new_start, new_end))
        else:
            runs += run("del", old, old_start, old_end), run("add", new, new_start, new_end)
    return runs


def hunk_runs(hunks: Sequence[Hunk]) -> list[Run]:
    runs: list[Run] = []
    for hunk in hunks:
        old, new = hunk.old_start, hunk.new_start
        if hunk.heading or runs:
            runs.append(_heading(hunk.heading or "⋯"))
        for sign, lines in groupby(hunk.lines, itemgetter(slice(1))):
            if sign == "\\":  # "\ No newline at end of file"
                continue
            style, texts = _STYLES.get(sign, "same"), [line[1:].rstrip("\r\n") for line in lines]
            runs.append(Run(style, old if style == "del" else new, texts))
            old += 0 if style == "add" else len(texts)
            new += 0 if style == "del" else len(texts)
    return runs


def diff(runs: Sequence[Run], clip: Clip) -> str:
    kept = clip.text("\n".join(["\n".join(run.texts) for run in runs if run.texts]), INPUT)
    labels = ((run.style, run.first and run.first + n) for run in runs for n in range(len(run.texts)))
    texts = escape(revealed(kept)).split("\n")
    rows = (_row(style, number, text) for text, (style, number) in zip(texts, labels, strict=False))
    return f'<div class="diff">{"".join(rows)}</div>'


def highlighted_diff(lines: Sequence[Line], language: str) -> str:
    """Each side of each hunk is highlighted as the stretch of code that it is."""
    rows = []
    for is_heading, group in groupby(lines, lambda line: line.style == "hunk"):
        hunk = list(group)
        lexed = "" if is_heading else language
        old = iter(highlighted_lines([line.text for line in hunk if line.style != "add"], lexed))
        new = iter(highlighted_lines([line.text for line in hunk if line.style != "del"], lexed))
        for style, number, _ in hunk:
            before = "" if style == "add" else next(old)
            rows.append(_row(style, number, before if style == "del" else next(new)))
    return f'<div class="diff">{"".join(rows)}</div>'


def source(lines: Sequence[Line], language: str) -> str:
    texts = highlighted_lines([line.text for line in lines], language)
    rows = (_row(line.style, line.number, text) for line, text in zip(lines, texts, strict=True))
    return f'<div class="source">{"".join(rows)}</div>'


def stat(runs: Sequence[Run]) -> str:
    added, deleted = (sum(len(run.texts) for run in runs if run.style == style) for style in ("add", "del"))
    return f'<span class="stat"><ins>+{added}</ins><del>−{deleted}</del></span>'


def _row(style: str, number: int | None, html: str) -> str:
    numbered = f' data-n="{number}"' if number else ""
    return f'<div class="line {style}"{numbered}>{html}</div>'


def _heading(text: str) -> Run:
    return Run("hunk", None, _split(text))


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
