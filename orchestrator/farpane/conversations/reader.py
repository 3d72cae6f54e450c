"""The records of a transcript, and the rewinds among them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from farpane.agents.transcripts import Notice, Record, Segment, Transcripts
from farpane.conversations.abridging import abridged
from farpane.conversations.lines import MAX_LINE, Line, Lines, open_lines

# How far back a rewind's parent is sought. Without a bound, one that is missing would cost the whole file.
REWIND_REACH = 64_000_000
# A transcript is in an unknown format when some of its last this many records are, and none is known.
UNKNOWN_RUN = 200

_TOO_LONG = Record((Notice(f"A record over {MAX_LINE // 1_000_000} MB is not shown.", "warning"),))
_UNREADABLE = Record((Notice("A record that is not valid JSON is not shown.", "warning"),))
_BLANK = b" \t\r\n\xef\xbb\xbf"  # white space and a byte order mark


class Placed(NamedTuple):
    start: int
    end: int
    record: Record


@contextmanager
def open_reader(
    transcripts: Transcripts, segments: Sequence[Segment], *, subagent: bool = False
) -> Iterator["Reader"]:
    with open_lines(segments) as lines:
        yield Reader(transcripts, lines, subagent)


class Reader:
    def __init__(self, transcripts: Transcripts, lines: Lines, subagent: bool) -> None:
        self.lines = lines
        self._transcripts = transcripts
        self._subagent = subagent

    def forward(self, start: int, end: int) -> Iterator[Placed]:
        return filter(None, map(self._place, self.lines.forward(start, end)))

    def backward(self, end: int) -> Iterator[Placed]:
        return filter(None, map(self._place, self.lines.backward(end)))

    def end(self, floor: int = 0) -> int:
        """The position after the last complete record. A whole JSON object needs no newline to be one."""
        size = self.lines.size
        start = self.lines.line_start(size, floor)
        if start < size and self.lines.read(size - 2, size).rstrip().endswith(b"}"):
            _, _, data = self.lines.line(start, size)
            if data and _is_json(data):
                return size
        return start

    def unknown_from(self, end: int) -> int | None:
        """If the transcript ends in an unknown format: a position after which nothing is known."""
        start = 0
        is_odd = False
        for count, placed in enumerate(self.backward(end), 1):
            if placed.record.known:
                return None
            is_odd |= placed.record.known is False
            if count == UNKNOWN_RUN:
                start = placed.start
                break
        return start if is_odd else None

    def rewinds_to(self, placed: Placed) -> int | None:
        """If the conversation was rewound just before this record: the position that it continues from."""
        parent = placed.record.parent
        floor = max(0, placed.start - REWIND_REACH)
        if placed.record.undoes:
            return self._before_prompts(placed.record.undoes, floor, placed.start)
        if parent is None and not placed.record.restarts:
            return None
        for start, _, earlier in self.backward(placed.start):
            if start < floor or (parent and earlier.id == parent):
                break
            if earlier.prompts:
                return self._end_of(parent, floor, start) if parent else 0
        return None

    def _before_prompts(self, count: int, floor: int, end: int) -> int | None:
        for start, _, earlier in self.backward(end):
            if start < floor:
                return None
            count += earlier.undoes - earlier.prompts
            if not count:
                return start
        return 0

    def _end_of(self, record: str, floor: int, end: int) -> int | None:
        while (mention := self.lines.find_last(f'"{record}"'.encode(), floor, end)) is not None:
            placed = next(self.forward(self.lines.line_start(mention), end), None)
            if placed is None:  # the file was truncated meanwhile
                break
            if placed.record.id == record:
                return placed.end
            end = placed.start
        return None

    def _place(self, line: Line) -> Placed | None:
        start, end, data = line
        record = _TOO_LONG if data is None else self._transcripts.read(abridged(data))
        if record is None:
            return Placed(start, end, _UNREADABLE) if data and data.strip(_BLANK) else None
        return Placed(start, end, Record(id=record.id) if record.aside and not self._subagent else record)


def _is_json(data: bytes) -> bool:
    try:
        msgspec.json.decode(data.strip(_BLANK), type=msgspec.Raw)
    except (ValueError, RecursionError):
        return False
    return True
