"""The composer: a prompt glyph between two full-width rules, with only a footer below.

Anything that the model or the user wrote is indented, so only the agent can draw at column 0.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from farpane.agents.reading import Composer
from farpane.terminal.screen import PLAIN, Line
from farpane.terminal.wrapping import reflow

_RULE = re.compile(r"─{3}.*─$")  # the top one can hold the session's name, or "↑ 26 more"
_TALL = 6  # rows; older versions scroll a long draft without saying so
_MORE = re.compile(r"[↑↓] \d+ more")


class Box(NamedTuple):
    top: int
    bottom: int
    composer: Composer
    footer: str


def find_composer(lines: Sequence[Line], columns: int, prompts: str) -> Box | None:
    """`prompts` holds the glyphs that the first row can begin with."""
    flush = [row for row, line in enumerate(lines) if line.text and not line.indent]
    rules = [row for row in flush if _RULE.match(lines[row].text)]
    if len(rules) < 2 or rules[-1] != flush[-1]:
        return None
    top, bottom = rules[-2:]
    rows = lines[top + 1 : bottom]
    partial = bool(_MORE.search(lines[top].text + lines[bottom].text))
    prompted = bool(rows) and re.match(rf"[{prompts}](\s|$)", rows[0].text)
    if not (prompted or (rows and partial)) or any(top + 1 < row < bottom for row in flush):
        return None
    # With no colours or dimming at all, a placeholder shows only by the cursor lying on its first letter.
    if lines[top].style == PLAIN and len(rows) == 1 and rows[0].cut(2).style.reverse:
        rows = [rows[0].cut(0, 1)]
    composer = Composer(_draft(rows, columns), partial or len(rows) >= _TALL, rows[0].text.startswith("!"))
    return Box(top, bottom, composer, "\n".join(line.words for line in lines[bottom + 1 :]))


def find_bare_composer(
    lines: Sequence[Line], columns: int, prompt: str, footer: re.Pattern[str]
) -> Box | None:
    """One with no rules: the last thing at column 0, then a blank row and a footer that `footer` knows."""
    top = max((row for row, line in enumerate(lines) if line.text and not line.indent), default=len(lines))
    bottom = max((row for row in range(top, len(lines)) if not lines[row].text), default=None)
    if bottom is None or lines[top].style.reverse or not re.match(rf"[{prompt}!](\s|$)", lines[top].text):
        return None
    below = "\n".join(line.words for line in lines[bottom + 1 :])
    rows = lines[top:bottom]
    composer = Composer(_draft(rows, columns), len(rows) >= _TALL, rows[0].text.startswith("!"))
    return Box(top, bottom, composer, below) if footer.search(below) else None


def typed_text(line: Line) -> str:
    """A field's row without its placeholder or hint: the cursor, then dim or grey text to the end."""
    letters = list(line.letters())
    cursor = next((at for at, (_, style) in enumerate(letters) if style.reverse), None)
    ghost = len(letters)
    while ghost and (letters[ghost - 1][1].dim or letters[ghost - 1][0] == " "):
        ghost -= 1
    if ghost < len(letters):
        # The cursor is drawn over a placeholder's first letter.
        return line.text[: ghost - 1 if cursor == ghost - 1 else ghost].rstrip()
    if cursor is not None and line.text.startswith("/") and letters[cursor][0] == " ":
        hint = {style.fg for _, style in letters[cursor + 1 :]}
        if len(hint) == 1 and hint != {None}:  # a command's argument hint
            return line.text[:cursor].rstrip()
    return line.text


def _draft(rows: Sequence[Line], columns: int) -> str:
    typed = ["  " + typed_text(row.cut(2)) for row in rows]
    return reflow(typed, columns - 2, margin=2).rstrip()
