"""The one reader of lists: rows of options, numbered or not, with a pointer on the selected one.

❯ 1. [✔] A label that       A description in a second column,
         wraps              which also wraps
  2. [ ] Another
         A description below it, in a muted colour
  ↓ 4 more
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from farpane.terminal.screen import Line, Style
from farpane.terminal.wrapping import runs_on, unwrap

_NUMBERED = re.compile(r"( *)([❯›>↑↓ ]) {1,2}(\d{1,3})\. +(?:\[([ ✔✓])\] +)?(?=\S)")
_POINTED = re.compile(r"( *)[❯›] +(?=\S)")
_POINTED_IN_ASCII = re.compile(r"( *)> +(?=\d+\. )")
_MORE = re.compile(r" *([↑↓]) (\d{1,6}) more(?! lines)")
_MARKED = re.compile(r"[❯›>↑↓] (?!\d+ more line|to )")  # and not a hint or a note on the dialog's height
_COLUMN_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")
_RULE = re.compile(r" *─{8,}")
POINTERS = "❯›>"


class Entry(Struct, frozen=True):
    number: int | None
    label: str
    description: str | None
    checked: bool | None  # its check box, if it has one
    current: bool  # ticked as the value in force
    selected: bool
    cursor: bool  # a text cursor is drawn in it
    line: Line  # its first row, from where the label begins


class Listing(Struct, frozen=True):
    entries: tuple[Entry, ...]
    start: int
    end: int
    column: int  # of the pointer
    above: int | None = None  # how many entries are scrolled out of view; 0 is "some"
    below: int | None = None


class Layout(NamedTuple):
    edge: int  # the last column that text may use
    muted: Style | None  # how secondary text is drawn, if in any way
    described: bool  # whether entries can have descriptions

    def is_muted(self, line: Line) -> bool:
        return line.style.dim or (self.muted is not None and line.style.fg == self.muted.fg)


class Extent(NamedTuple):
    """Where a list is: its pointer's column and its rows."""

    column: int
    start: int
    end: int
    numbered: bool


def find_list(lines: Sequence[Line], *, pointed: bool = True) -> Extent | None:
    """The lowest list in `lines`. Unless `pointed`, one that shows no pointer, which must be numbered."""
    # ">" is the pointer of terminals without Unicode, but also begins many a description or command.
    for pattern in (_POINTED, _POINTED_IN_ASCII) if pointed else (_NUMBERED,):
        for row in reversed(range(len(lines))):
            if match := pattern.match(lines[row].text):
                column = len(match[1]) if pointed else match.start(3) - 2
                extent = _numbered_extent(lines, row, column) or _plain_extent(lines, row, column)
                return extent if _counts_up(lines[extent.start : extent.end], column) else None
    return None


def read_list(lines: Sequence[Line], extent: Extent, layout: Layout) -> Listing:
    column, start, end, numbered = extent
    hidden: dict[str, int] = {}
    groups: list[list[Line]] = []
    open_group = False
    for line in lines[start:end]:
        mark = line.text[column : column + 1]
        if more := _MORE.match(line.text):
            hidden[more[1]] = int(more[2])
        elif not line.text or _RULE.match(line.text):
            open_group = False
        elif _begins_entry(line, groups[-1] if open_group else None, extent, layout):
            groups.append([line])
            open_group = True
            if mark in ("↑", "↓"):
                hidden.setdefault(mark, 0)
        elif groups and (open_group or numbered):
            groups[-1].append(line)
    entries = tuple(_entry(group, column, layout) for group in groups)
    return Listing(entries, start, end, column, hidden.get("↑"), hidden.get("↓"))


def _number(line: Line, column: int) -> int | None:
    match = _NUMBERED.match(line.text)
    return int(match[3]) if match and column + 2 <= match.start(3) <= column + 3 else None


def _counts_up(rows: Sequence[Line], column: int) -> bool:
    """Rows of two drawings can share a number, and then a digit would not say which is meant."""
    numbers = (number for line in rows if (number := _number(line, column)) is not None)
    return all(below == above + 1 for above, below in pairwise(numbers))


def _inside(line: Line, column: int) -> bool:
    return line.indent >= column + 2 or (line.indent == column and _MARKED.match(line.words) is not None)


def _numbered_extent(lines: Sequence[Line], anchor: int, column: int) -> Extent | None:
    start = None
    expected = None
    for row in range(anchor, -1, -1):
        line = lines[row]
        if (number := _number(line, column)) is not None:
            if expected not in (None, number):
                break
            start, expected = row, number - 1
            if number == 1:
                break
        elif row == anchor and line.text[column + 2 : column + 3] != " ":
            return None  # only a button such as Submit, set in under the numbers, goes without one
        elif line.text and not _inside(line, column) and not _RULE.match(line.text):
            break
    if start is None:
        return None
    end = anchor + 1
    for row in range(end, len(lines)):
        line = lines[row]
        # A hint can follow with no gap, but is set no further in than the numbers.
        hangs = line.indent > column + 2 or _MORE.match(line.text) or line.text[column : column + 1] == "❯"
        if _number(line, column) is not None or (row == end and line.text and hangs):
            end = row + 1
        elif line.text and not _RULE.match(line.text):
            break
    return Extent(column, start, end, numbered=True)


def _plain_extent(lines: Sequence[Line], anchor: int, column: int) -> Extent:
    def reach(step: int) -> int:
        last = anchor
        for row in range(anchor + step, len(lines) if step > 0 else -1, step):
            if not lines[row].text:
                continue
            if not _inside(lines[row], column):
                # What hangs from the line that stopped us is that line's, not the list's.
                return _paragraph_below(lines, row, anchor) if step < 0 and row == last - 1 else last
            last = row
        return last

    return Extent(column, reach(-1), reach(1) + 1, numbered=False)


def _paragraph_below(lines: Sequence[Line], row: int, limit: int) -> int:
    return next((below + 1 for below in range(row, limit) if not lines[below].text), row + 1)


def _begins_entry(line: Line, group: list[Line] | None, extent: Extent, layout: Layout) -> bool:
    if line.indent == extent.column or _number(line, extent.column) is not None:
        return True
    if extent.numbered:  # a button below check boxes starts left of their labels
        box = _NUMBERED.match(group[0].text) if group else None
        return box is not None and box[4] is not None and line.indent < box.end()
    if group is None:
        return True
    continues = runs_on(group[-1].text, line.text, layout.edge) and not layout.is_muted(group[-1])
    return not (layout.is_muted(line) or line.indent > extent.column + 2 or continues)


def _entry(group: list[Line], column: int, layout: Layout) -> Entry:
    first = group[0]
    match = _NUMBERED.match(first.text) if _number(first, column) is not None else None
    begin = match.end() if match else column + 1 + first.cut(column + 1).indent
    label, description = _split(group, begin, layout)
    return Entry(
        number=int(match[3]) if match else None,
        label=" ".join(word for word in label.split(" ") if word not in ("", "✔")),
        description=description or None,
        checked=match[4] != " " if match and match[4] else None,
        current="✔" in label,
        selected=first.text[column] in POINTERS,
        cursor=any(style.reverse for line in group for style in line.styles),
        line=first.cut(begin),
    )


def _split(group: list[Line], begin: int, layout: Layout) -> tuple[str, str]:
    """An entry's label and description."""
    rows = [line.text for line in group]
    if not layout.described:
        return unwrap(rows, layout.edge, begin), ""
    gaps = (gap.end() for gap in _COLUMN_GAP.finditer(rows[0], begin))
    if second := next((at for at in gaps if rows[0][at] != "✔"), None):
        left = [rows[0][begin:second], *(row[:second] for row in rows[1:])]
        return " ".join(left), " ".join(" ".join(row[second:] for row in rows).split())
    told_by_colour = layout.muted is not None and not layout.is_muted(group[0].cut(begin))
    count = 1
    while count < len(group) and (
        not layout.is_muted(group[count])
        if told_by_colour
        else runs_on(rows[count - 1], rows[count], layout.edge)
    ):
        count += 1
    return unwrap(rows[:count], layout.edge, begin), unwrap(rows[count:], layout.edge)
