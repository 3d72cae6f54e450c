"""Which call a conversation was busy with at some moment, found by bisection."""

from collections.abc import Iterator

from farpane.agents.transcripts import Message, Shown, ToolCall, ToolResult
from farpane.conversations.reader import Placed, Reader

# A call that is further back than this is not taken for the cause of anything.
REACH = 8_000_000
# A file's time is from a coarser clock than a record's, and can be this many milliseconds behind.
CLOCK_LAG = 10


def call_at(reader: Reader, end: int, moment: int) -> str | None:
    """The id of the item of the last call made by then, provided that its turn had not ended."""
    position = _first_after(reader, end, moment + CLOCK_LAG)
    following = next(_timed(reader.forward(position, end)), None)
    goes_on = following is not None and not _is_the_users(following)
    for placed in _timed(reader.backward(position)):
        if _is_the_users(placed) or position - placed.start > REACH:
            break
        # With nothing more in the turn, it went on only if its last record is a call or very fresh.
        goes_on |= (placed.record.at or 0) >= moment
        for index, entry in reversed(list(enumerate(placed.record.entries))):
            if isinstance(entry, ToolCall):
                return f"{placed.start}.{index}"
            if not goes_on and isinstance(entry, Shown):
                return None
    return None


def _first_after(reader: Reader, end: int, moment: int) -> int:
    low, high = 0, end
    while low < high:
        middle = reader.lines.line_start((low + high) // 2, low)
        placed = next(_timed(reader.forward(middle, high)), None)
        if placed and (placed.record.at or 0) <= moment:
            low = placed.end
        else:
            high = middle
    return low


def _timed(records: Iterator[Placed]) -> Iterator[Placed]:
    """The records of the turns themselves. Bookkeeping is written out of order."""
    for placed in records:
        if placed.record.at and any(isinstance(entry, Shown | ToolResult) for entry in placed.record.entries):
            yield placed


def _is_the_users(placed: Placed) -> bool:
    first = placed.record.entries[0]
    return placed.record.prompts or (isinstance(first, Message) and first.kind == "command")
