"""The parts of a dialog around its list of options.

──────────────────────      the opening rule; "▔" for pickers; gone if the dialog is too tall
 Title           1 of 2
 lead
╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌
 │ subject                  the gutter marks text that is not Claude Code's own
╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌
 notes
 The question?
 ❯ 1. options

 the hint
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from textwrap import dedent
from typing import NamedTuple

from farpane.terminal.screen import Line
from farpane.terminal.wrapping import reflow, runs_on, unwrap, wrapped
from farpane.wire.dialogs import Tab

_SOLID = re.compile(r"[─▔━]{8,}$")
_DASHED = re.compile(r" {0,2}╌{8,}$")
_GUTTER = re.compile(r" *│ ?")
_POSITION = re.compile(r"(?: {2,}| \()(\d+ of \d+)\)?$")
_SUBAGENT = re.compile(r"from the (.+) agent")
_TAB = re.compile(r"\S+(?: \S+)*")


class Frame(NamedTuple):
    top: int  # the row of the opening rule, or 0
    title: str
    tabs: tuple[Tab, ...]
    position: str | None
    subagent: str | None
    lead: str
    subject: str
    notes: str
    question: str | None
    opened: bool  # the opening rule is in view


def read_frame(lines: Sequence[Line], end: int, edge: int) -> Frame | None:
    """Read what stands above row `end`. None if that is conversation, and so no dialog's."""
    top = _opening(lines, end)
    if top is None:
        return None
    opened = top >= 0
    rows = _trimmed([line.cut(0, 0) if _is_solid(line) else line for line in lines[top + 1 : end]])
    heading = _heading(rows, edge) if opened else []
    rows = rows[len(heading) :]
    asking = _question(rows)
    question = unwrap([line.text for line in asking], edge) or None
    body = _body(rows[: len(rows) - len(asking)], opened, edge)
    return Frame(max(top, 0), *_title(heading, edge), *body, question, opened)


def _is_solid(line: Line) -> bool:
    return line.indent <= 2 and _SOLID.match(line.words) is not None


def _opening(lines: Sequence[Line], end: int) -> int | None:
    """The row of the opening rule; -1 if it has scrolled away."""
    for row in reversed(range(end)):
        line = lines[row]
        if line.indent < 2 and line.text.endswith(" ▔"):  # a notice is written over it
            return row
        if line.indent or not line.text or _DASHED.match(line.text):
            continue
        if not _is_solid(line):
            return None
        # A plan has a second rule between its subject and its question.
        above = next((other for other in reversed(lines[:row]) if other.text), None)
        if not (above and not above.indent and _DASHED.match(above.text)):
            return row
    return -1


def _trimmed(rows: list[Line]) -> list[Line]:
    filled = [at for at, line in enumerate(rows) if line.text]
    return rows[filled[0] : filled[-1] + 1] if filled else []


def _heading(rows: list[Line], edge: int) -> list[Line]:
    paragraph = list(takewhile(lambda line: line.text and not _DASHED.match(line.text), rows))
    if not paragraph or _has_tabs(paragraph[0]):
        return paragraph
    count = 1
    while count < len(paragraph) and (
        paragraph[count].style.bold and wrapped(paragraph[count - 1].text, paragraph[count].text, edge)
        if paragraph[0].style.bold
        else runs_on(paragraph[count - 1].text, paragraph[count].text, edge)
    ):
        count += 1
    return paragraph[:count]


def _has_tabs(line: Line) -> bool:
    return len(_TAB.findall(_POSITION.sub("", line.text))) > 1 and " · " not in line.text


def _title(heading: list[Line], edge: int) -> tuple[str, tuple[Tab, ...], str | None, str | None]:
    """The title, tabs, position and subagent."""
    if not heading:
        return "", (), None, None
    if _has_tabs(heading[0]):
        first, *tabs = (
            Tab(word[0].strip("✔☐☒ "), line.styles[word.start()].reverse, _answered(word[0]))
            for line in heading
            for word in _TAB.finditer(line.text)
            if word[0] != "→"
        )
        return first.label.strip("←"), tuple(tabs), None, None
    position = _POSITION.search(heading[0].text)
    rows = [_POSITION.sub("", line.text) for line in heading]
    split = rows[0].find("· from")
    if split < 0:
        return unwrap(rows, edge), (), position and position[1], None
    # The title and its origin wrap as two columns.
    title, origin = (
        " ".join(" ".join(half).split()) for half in ([r[:split] for r in rows], [r[split:] for r in rows])
    )
    subagent = _SUBAGENT.search(origin)
    return title, (), position and position[1], subagent[1] if subagent else origin.lstrip("· ")


def _answered(tab: str) -> bool:
    return tab.endswith("✔") or tab.startswith("☒")


def _question(rows: list[Line]) -> list[Line]:
    """The last paragraph, if it asks something."""
    own = takewhile(lambda line: line.words and line.words[0] not in "│╌", reversed(rows))
    paragraph = list(own)[::-1]
    return paragraph if paragraph and paragraph[-1].text.endswith(("?", "？")) else []


def _body(rows: list[Line], opened: bool, edge: int) -> tuple[str, str, str]:
    """The lead, subject and notes."""
    cuts = [at for at, line in enumerate(rows) if _DASHED.match(line.text)]
    if not cuts:
        return (_prose(rows, edge), "", "") if opened else ("", _verbatim(rows), "")
    start, stop = (cuts[0], cuts[-1]) if len(cuts) > 1 else (cuts[0], len(rows)) if opened else (-1, cuts[0])
    return (
        _prose(rows[: max(start, 0)], edge),
        _verbatim(rows[start + 1 : stop]),
        _prose(rows[stop + 1 :], edge),
    )


def _prose(rows: list[Line], edge: int) -> str:
    texts = [line.text.replace("│", " ", 1) if _GUTTER.match(line.text) else line.text for line in rows]
    return "\n".join(row.strip() for row in reflow(texts, edge, margin=0).strip().split("\n"))


def _verbatim(rows: list[Line]) -> str:
    texts = [line.text for line in _trimmed(rows)]
    if all(_GUTTER.match(text) for text in texts):
        return "\n".join(_GUTTER.sub("", text, count=1) for text in texts)
    return dedent("\n".join(texts))
