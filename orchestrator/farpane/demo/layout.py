"""Rows of styled text."""

import textwrap

from rich.cells import chop_cells

BOLD, DIM = "1", "2"
GREY, BLUE, ORANGE, GREEN, RED = (f"38;5;{colour}" for colour in (248, 153, 174, 114, 210))


def styled(text: str, style: str) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if style else text


def wrapped(text: str, width: int, lead: str = "", style: str = "") -> list[str]:
    """`text` after `lead`, with later rows indented to match."""
    room = max(2, width - len(lead))
    rows = [
        piece
        for line in text.split("\n")
        for row in textwrap.wrap(line, room, break_on_hyphens=False) or [""]
        for piece in chop_cells(row, room) or [""]  # textwrap takes a wide character for one cell
    ]
    return [styled((" " * len(lead) if index else lead) + row, style) for index, row in enumerate(rows)]
