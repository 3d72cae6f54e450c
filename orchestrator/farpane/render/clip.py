"""How much of a long text an item shows."""

import sys
from typing import NamedTuple


class Limit(NamedTuple):
    lines: int
    characters: int


MESSAGE = Limit(2_000, 64_000)
INPUT = Limit(60, 6_000)
OUTPUT = Limit(30, 3_000)
WHOLE = Limit(100_000, 2_000_000)
UNLIMITED = Limit(sys.maxsize, sys.maxsize)


class Clip:
    """Clips the texts of one item and remembers whether it had to. `limit` overrides each text's own."""

    def __init__(self, limit: Limit | None = None) -> None:
        self._limit = limit
        self._lines = 0
        self._clipped = False

    def text(self, text: str, usual: Limit) -> str:
        limit = self._limit or usual
        lines = text.count("\n") + 1
        kept = text[: limit.characters]
        if lines > limit.lines:
            kept = "\n".join(kept.split("\n", limit.lines)[: limit.lines])
        if len(kept) < len(text):
            self._clipped = True
            self._lines += lines
        return kept

    def note_preview(self) -> None:
        """The text given was only the start of something longer."""
        self._clipped = True

    def ending(self) -> str:
        if not self._clipped:
            return ""
        if self._limit:
            bound = f"{self._limit.lines:,} lines or {self._limit.characters:,} characters"
            return f'<p class="cut">The rest is past the limit of {bound}.</p>'
        label = f"Show all {self._lines:,} lines" if self._lines > 1 else "Show all"
        return f'<button class="more" type="button">{label}</button>'
