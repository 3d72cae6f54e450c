"""The lines of a transcript, in constant memory whatever their length."""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from farpane.agents.transcripts import Segment
from farpane.pacing import Pacer

MAX_LINE = 32_000_000
CHUNK = 64 * 1024
CHECKED = 4096

# Its start, its end, and its bytes unless there are more than MAX_LINE.
Line = tuple[int, int, bytes | None]


@contextmanager
def open_lines(segments: Sequence[Segment]) -> Iterator["Lines"]:
    with ExitStack() as stack:
        files = [stack.enter_context(segment.path.open("rb", buffering=0)).fileno() for segment in segments]
        yield Lines(files, segments)


class Lines:
    """Segments laid end to end, as long as they were when opened.

    Not mmap: a file truncated under a mapping ends the process.
    """

    def __init__(self, files: Sequence[int], segments: Sequence[Segment]) -> None:
        stats = [os.fstat(file) for file in files]
        self.identity = tuple((stat.st_dev, stat.st_ino) for stat in stats)
        self._segments = [
            (file, each.skip, max(0, stat.st_size - each.skip) if each.length is None else each.length)
            for file, stat, each in zip(files, stats, segments, strict=True)
        ]
        self.size = sum(length for _, _, length in self._segments)
        self.bytes_searched = 0
        self._pacer = Pacer()

    def read(self, start: int, end: int) -> bytes:
        self._pacer.pause()
        pieces = []
        for file, skip, length in self._segments:
            if (count := min(end, length) - max(start, 0)) > 0:
                pieces.append(os.pread(file, count, skip + max(start, 0)))
            start, end = start - length, end - length
        return b"".join(pieces)

    def checksum(self, position: int) -> int:
        """Tells whether `position` still means what it did."""
        return zlib.crc32(self.read(position - CHECKED, position))

    def line(self, start: int, end: int) -> Line:
        return start, end, self.read(start, end) if end - start <= MAX_LINE else None

    def forward(self, start: int, end: int) -> Iterator[Line]:
        for base in range(start, end, CHUNK):
            chunk = self.read(base, min(base + CHUNK, end))
            cut = 0
            while cut := chunk.find(b"\n", cut) + 1:
                whole = start >= base
                yield (
                    (start, base + cut, chunk[start - base : cut]) if whole else self.line(start, base + cut)
                )
                start = base + cut
        if start < end:
            yield self.line(start, end)

    def backward(self, end: int) -> Iterator[Line]:
        for top in range(end, 0, -CHUNK):
            base = max(0, top - CHUNK)
            chunk = self.read(base, top)
            while cut := chunk.rfind(b"\n", 0, end - base - 1) + 1:
                start = base + cut
                yield (start, end, chunk[cut : end - base]) if end <= top else self.line(start, end)
                end = start
        if end:
            yield self.line(0, end)

    def find_last(self, needle: bytes, start: int, end: int) -> int | None:
        for top in range(end, start, -CHUNK):
            base = max(start, top - CHUNK)
            self.bytes_searched += top - base
            if (found := self.read(base, min(end, top + len(needle) - 1)).rfind(needle)) >= 0:
                return base + found
        return None

    def line_start(self, position: int, floor: int = 0) -> int:
        """Where the line that holds `position` begins, given that a line begins at `floor`."""
        newline = self.find_last(b"\n", floor, position)
        return floor if newline is None else newline + 1
