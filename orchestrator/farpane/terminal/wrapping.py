"""Undoing word wrap."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from rich.cells import cell_len

# Some programs also wrap after a hyphen, or after a slash in a path.
_BROKEN = re.compile(r"\w-\n\w|/\n\S*[./]\w")


def wrapped(above: str, below: str, edge: int) -> bool:
    """Whether the first word of `below` would not have fitted after `above`. `edge` is the last column."""
    words = below.split()
    return bool(above.strip() and words) and cell_len(above) + 1 + cell_len(words[0]) > edge


def runs_on(above: str, below: str, edge: int) -> bool:
    """Whether `below` is more of the phrase in `above`, where a new phrase would begin with a capital."""
    return wrapped(above, below, edge) and not below.split()[0].istitle()


def joint(above: str, below: str, edge: int) -> str:
    """What stood between two rows of one paragraph: a space, or nothing where a word had to be cut."""
    room = edge - (len(below) - len(below.lstrip()))
    word = above.split()[-1] + below.split()[0]
    if _BROKEN.search(f"{above.split()[-1]}\n{below.split()[0]}"):
        return ""
    return "" if cell_len(above) >= edge and cell_len(word) > room else " "


def unwrap(rows: Sequence[str], edge: int, start: int = 0) -> str:
    """One paragraph as one line. The first row's own text begins at `start`."""
    rows = [row for row in rows if row.strip()]
    rest = (joint(above, below, edge) + below.strip() for above, below in pairwise(rows))
    return (rows[0][start:].strip() + "".join(rest)).strip() if rows else ""


def reflow(rows: Sequence[str], edge: int, margin: int) -> str:
    """Rows as text that keeps only the line breaks that the width did not force."""
    rest = (
        joint(above, below, edge) + below.lstrip() if wrapped(above, below, edge) else "\n" + below[margin:]
        for above, below in pairwise(rows)
    )
    return rows[0][margin:] + "".join(rest) if rows else ""


def squash(text: str) -> str:
    """Only what shows, for comparing text across wrapping, trimming and normalisation."""
    solid = "".join(unicodedata.normalize("NFC", text).split())
    unseen = {
        ord(letter): None for letter in set(solid) if unicodedata.category(letter) in ("Cc", "Cf", "Mn")
    }
    return solid.translate(unseen) if unseen else solid
