"""A captured screen as lines of styled text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len

Colour = int | str | None  # a palette index, or "#rrggbb"


class Style(Struct, frozen=True):
    fg: Colour = None
    bg: Colour = None
    bold: bool = False
    dim: bool = False
    italic: bool = False
    underline: bool = False
    reverse: bool = False
    strike: bool = False


PLAIN = Style()


class Line(Struct, frozen=True):
    """One row. `text` has no trailing spaces; `styles` has an entry per character, and may run past it."""

    text: str
    styles: tuple[Style, ...]

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip(" "))

    @property
    def words(self) -> str:
        return self.text.strip()

    @property
    def style(self) -> Style:
        """The style that the line's words begin in."""
        return self.styles[self.indent] if self.text else PLAIN

    def cut(self, start: int, end: int | None = None) -> "Line":
        return Line(self.text[start:end].rstrip(" "), self.styles[start:end])

    def letters(self) -> Iterator[tuple[str, Style]]:
        return zip(self.text, self.styles, strict=False)


class Screen(Struct, frozen=True):
    lines: tuple[Line, ...]
    columns: int

    def filled(self) -> list[Line]:
        """The lines, without the blank ones at the bottom."""
        last = max((row for row, line in enumerate(self.lines) if line.text), default=-1)
        return list(self.lines[: last + 1])


# Captures hold SGR, and in newer terminals OSC 8 links. Other escapes and controls are dropped too.
_ESCAPE = re.compile(
    r"\x1b\[([0-9;:]{0,200})m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?"
    r"|\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x09\x0b-\x1f\x7f]"
)
_ON = {1: "bold", 2: "dim", 3: "italic", 4: "underline", 7: "reverse", 9: "strike"}
_OFF = {22: ("bold", "dim"), 23: ("italic",), 24: ("underline",), 27: ("reverse",), 29: ("strike",)}
_PALETTES = {3: ("fg", 0), 4: ("bg", 0), 9: ("fg", 8), 10: ("bg", 8)}


def parse(ansi: str, columns: int | None = None) -> Screen:
    """Read `capture-pane -e` output. A saved screen's width is taken from its longest line."""
    lines = []
    style = PLAIN  # carries over from one row to the next
    for row in ansi.split("\n"):
        parts = _ESCAPE.split(row.replace("\t", " "))
        styles = [style] * len(parts[0])
        for codes, text in zip(parts[1::2], parts[2::2], strict=True):
            if codes is not None:
                style = _restyle(style, codes)
            styles += [style] * len(text)
        lines.append(Line("".join(parts[::2]).rstrip(" "), tuple(styles)))
    return Screen(tuple(lines), columns or max(cell_len(line.text) for line in lines))


@lru_cache(maxsize=2048)
def _restyle(style: Style, codes: str) -> Style:
    groups = ([int(n or 0) for n in group.split(":")] for group in codes.split(";"))
    for code, *details in groups:
        if code in (38, 48, 58):
            colour = _extended(details or _take_colour(groups))
            style = style if code == 58 else replace(style, **{"fg" if code == 38 else "bg": colour})
        elif code == 0:
            style = PLAIN
        elif code in _ON:
            style = replace(style, **{_ON[code]: details != [0]})
        elif code in _OFF:
            style = replace(style, **dict.fromkeys(_OFF[code], False))
        elif code // 10 in _PALETTES:
            side, base = _PALETTES[code // 10]
            style = replace(style, **{side: base + code % 10 if code % 10 < 8 else None})
    return style


def _take_colour(groups: Iterator[list[int]]) -> list[int]:
    form = next(groups, [0])[0]
    return [form, *(next(groups, [0])[0] for _ in range(3 if form == 2 else 1))]


def _extended(details: list[int]) -> Colour:
    if details[0] == 2 and len(details) >= 4:
        return "#" + bytes(min(n, 255) for n in details[-3:]).hex()
    return min(details[-1], 255)
