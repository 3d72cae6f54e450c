"""The process that writes the search index: `python -m farpane.history.indexer FILE`.

It takes a Job a line on standard input and prints Reports. When the server dies both pipes close,
and it ends at its next read or report.
"""

import os
import signal
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from farpane.agents.registry import AGENTS
from farpane.agents.transcripts import Message, Reply, Segment
from farpane.conversations.lines import Lines, open_lines
from farpane.conversations.marks import mark_at
from farpane.history.homes import Home
from farpane.history.index import Bookmark, Damaged, Index, open_index
from farpane.history.outline import labels_in

BATCH = 4_000_000  # bytes of transcript to a transaction


class Source(Struct, frozen=True):
    conversation: str
    agent: str
    home: bytes
    stamp: tuple[int, int]
    only_file: bytes | None = None  # saves looking in every folder


class Job(Struct, frozen=True):
    """Bring the index into line with these transcripts, in this order."""

    sources: list[Source]
    gone: list[str] | None = None  # the conversations to drop; by default, every other


class Report(Struct, frozen=True):
    left: int = 0  # bytes still to read
    finished: bool = False
    damaged: bool = False
    problem: str | None = None


def work(index: Index, job: Job) -> Iterator[Report]:
    named = [source.conversation for source in job.sources]
    for gone in index.conversations().difference(named) if job.gone is None else job.gone:
        index.remove(gone)
    bookmarks = index.bookmarks(named)
    marked = ((source, bookmarks.get(source.conversation, Bookmark())) for source in job.sources)
    due = [(source, bookmark) for source, bookmark in marked if bookmark.stamp != source.stamp]
    shares = [max(source.stamp[1] - bookmark.position, 0) for source, bookmark in due]
    left = sum(shares)
    yield Report(left)
    for (source, bookmark), share in zip(due, shares, strict=True):
        for read in _update(index, source, bookmark):
            yield Report(left - min(read, share))
        left -= share
    yield Report(finished=True)


def _update(index: Index, source: Source, bookmark: Bookmark) -> Iterator[int]:
    """Yields how many bytes it has read so far."""
    home = Home.of(AGENTS[source.agent], Path(os.fsdecode(source.home)))
    assert home
    try:
        segments = (
            [Segment(Path(os.fsdecode(source.only_file)))]
            if source.only_file
            else home.transcripts.locate(home.path, source.conversation)
        )
        with open_lines(segments) as lines:
            if (bookmark.files, bookmark.checksum) != (lines.identity, lines.checksum(bookmark.position)):
                index.remove(source.conversation)  # it was cut short, rewritten or rewound to a new file
                bookmark = Bookmark()
            began = bookmark.position
            while True:
                said, later = _read_batch(home, lines, bookmark)
                if ended := later.position - bookmark.position < BATCH:
                    later = msgspec.structs.replace(later, stamp=source.stamp)
                index.add(
                    source.conversation, ((end, mark_at(segments, end), text) for end, text in said), later
                )
                yield later.position - began
                if ended:
                    return
                bookmark = later
    except OSError:
        return  # it has gone or cannot be read, and the catalog will drop it


def _read_batch(home: Home, lines: Lines, bookmark: Bookmark) -> tuple[list[tuple[int, str]], Bookmark]:
    """What was said, each with the end of its record."""
    said, position, labels = [], bookmark.position, bookmark.labels
    for _, end, data in lines.forward(position, lines.size):
        record = home.transcripts.read(data) if data else None
        if record is None and lines.read(end - 1, end) != b"\n":
            break  # it is still being written
        if data and record and not record.aside:
            labels = labels.then(labels_in(home.history, data))
            texts = [
                entry.text if isinstance(entry, Message) else entry.markdown
                for entry in record.entries
                if isinstance(entry, Message | Reply)
            ]
            if texts:
                said.append((end, "\n".join(texts)))
        position = end
        if position - bookmark.position >= BATCH:
            break
    return said, Bookmark(position, lines.checksum(position), lines.identity, labels)


def _serve(path: Path, job: Job) -> Iterator[Report]:
    try:
        with open_index(path, create=True) as index:
            yield from work(index, job)
    except Damaged:
        yield Report(finished=True, damaged=True)
    except (sqlite3.Error, OSError) as error:
        yield Report(finished=True, problem=str(error))


def main() -> None:
    os.nice(19)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for line in sys.stdin.buffer:
        for report in _serve(Path(sys.argv[1]), msgspec.json.decode(line, type=Job)):
            os.write(sys.stdout.fileno(), msgspec.json.encode(report) + b"\n")


if __name__ == "__main__":
    main()
