"""Marks: places in a transcript that compare in the order in which they were written. Pure.

A rewind to a new file shortens a transcript, so later records take positions that earlier ones had.
A mark is therefore a position with its segment's generation in the high bits.
"""

from collections.abc import Sequence

from farpane.agents.transcripts import Segment

_GENERATION = 1 << 40


def mark_at(segments: Sequence[Segment], position: int) -> int:
    """The mark just after the byte before `position`."""
    end = 0
    for segment in segments:
        if segment.length is None or position <= (end := end + segment.length):
            return segment.generation * _GENERATION + position
    return position


def position_of(segments: Sequence[Segment], mark: int) -> int:
    """Where what was written after `mark` begins."""
    generation, position = divmod(mark, _GENERATION)
    start = 0
    for segment in segments:
        if segment.generation > generation:
            break
        if segment.length is None or (segment.generation == generation and position < start + segment.length):
            return max(start, position)
        start += segment.length
    return start
