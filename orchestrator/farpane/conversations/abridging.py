"""Cutting the middle out of strings that are too long ever to be shown, before they are decoded. Pure.

No other thread runs while a line is decoded, and 30 MB of text takes 50 ms.
"""

import re
from collections.abc import Iterator

from farpane.render.clip import WHOLE

LONGEST = 2 * WHOLE.characters  # bytes
PIECE = 128 * 1024

_GAP = rb"\n[Farpane left out the middle of this text.]\n"
# Where an escape begins, unless it is the second half of a pair; or a character well clear of any escape.
_BETWEEN_CHARACTERS = re.compile(rb"(?<!\\)\\(?!u[dD][c-fC-F])|(?<=[^\\]{5})[^\\\x80-\xbf]")


def abridged(line: bytes) -> bytes:
    if len(line) <= LONGEST:
        return line
    kept = []
    in_string, length = False, 0
    for piece in _pieces(line):
        bare = piece.replace(b"\\\\", b"")
        if quotes := bare.count(b'"') - bare.count(b'\\"'):
            in_string, length = in_string != bool(quotes % 2), 0
        if quotes or not in_string or length < LONGEST:
            kept.append(piece)
            length += 0 if quotes else len(piece)
        elif kept[-1] is not _GAP:
            kept.append(_GAP)
    return b"".join(kept)


def _pieces(line: bytes) -> Iterator[bytes]:
    start = 0
    while cut := _BETWEEN_CHARACTERS.search(line, start + PIECE, start + 2 * PIECE):
        yield line[start : cut.start()]
        start = cut.start()
    yield line[start:]
