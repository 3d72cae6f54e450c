"""How far one transcript has been read, and what that showed. Every method may block on the disk."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from farpane.agents.transcripts import Message, Receipt, Segment, ToolCall, Transcripts
from farpane.conversations import marks
from farpane.conversations.digest import Digest
from farpane.conversations.items import item_of
from farpane.conversations.moments import call_at
from farpane.conversations.paging import Built, build_page, find_block, page_after, page_around
from farpane.conversations.projection import Projection
from farpane.conversations.reader import Placed, Reader, open_reader
from farpane.refusal import Refusal
from farpane.render.clip import WHOLE
from farpane.render.media import RUN
from farpane.wire.conversations import Item, Page

# One step reads at most this much, which bounds memory and the size of a notification.
STEP_RECORDS = 100
STEP_BYTES = 4_000_000
# Growth beyond this is not followed record by record: the transcript is opened afresh at its end.
LEAP = 40_000_000
# A summary begins from this many of the last bytes, or from the last turn if that is longer.
RECENT = 512_000
# No more than this many bytes of records are held at once, beyond a single record.
MAX_KEPT = 8_000_000


class Prompt(NamedTuple):
    position: int  # the mark just after its record
    text: str
    kind: Literal["taken", "queued", "command", "rejected"]
    at: int | None = None


class Step(NamedTuple):
    moved: bool  # anything was read, or the transcript was replaced
    items: list[Item]
    reset: Page | None  # watchers must start again from this page
    more: bool


class Tail:
    def __init__(self, transcripts: Transcripts, home: Path, conversation: str) -> None:
        self.transcripts, self.home, self.conversation = transcripts, home, conversation
        self.segments: Sequence[Segment] = ()
        self.digest = Digest()
        self._position = 0
        self._checksum = 0
        self._identity: object = None
        self._seen: object = None
        self._unknown = False
        self._digested = False
        self._projection = Projection()
        self._floor = 0  # every watcher holds the items from here on
        self._prompts: list[tuple[int, Prompt]] = []  # each with the start of its record
        self._prompts_span = (0, 0)

    @property
    def path(self) -> Path | None:
        return self.segments[-1].path if self.segments else None

    def locate(self) -> None:
        root, *calls = self.conversation.split(RUN)
        segments = self.transcripts.locate(self.home, root)
        try:
            for call in calls:
                segments = segments and self.transcripts.run(self.home, segments, call)
        except OSError:
            segments = ()
        self.segments = segments

    def mark(self) -> int:
        stat = self._find()
        size = sum(segment.length or 0 for segment in self.segments) + (stat[0] if stat else 0)
        return marks.mark_at(self.segments, size)

    def is_current(self, *, digest: bool) -> bool:
        """By one stat."""
        return self._seen is not None and self._stat() == self._seen and (self._digested or not digest)

    def step(self, *, render: bool, digest: bool) -> Step:
        """Read on. Items are made only if `render`, and a summary is begun only if `digest`."""
        stat = self._find()
        with self._open() as reader:
            before = self._position
            replaced = self._is_replaced(reader)
            end = reader.end(0 if replaced else self._position)
            if replaced or end - self._position > LEAP or not (render or self._digested):
                self._restart(reader, end)
                reset, items = True, list[Item]()
            else:
                reset, items = self._read_on(reader, end, render)
            unknown = reader.unknown_from(self._position) is not None
            reset |= unknown != self._unknown
            self._unknown, self._identity = unknown, reader.lines.identity
            self._checksum = reader.lines.checksum(self._position)
            if begun := digest and not self._digested:
                self._begin_digest(reader)
            self._seen = stat if self._position == end else None
            if reset:
                self._floor = 0
            page = self._last_page(reader) if reset and render else None
            return Step(replaced or begun or self._position != before, items, page, self._position < end)

    def page(
        self, before: str | None, *, watched: bool, after: str | None = None, around: str | None = None
    ) -> Page:
        with self._open() as reader:
            if around is not None:
                built = page_around(reader, self.conversation, self._position, self._marked(around))
            elif after is not None:
                built = page_after(reader, self.conversation, self._position, after)
            else:
                built = build_page(reader, self.conversation, self._position, before)
        return self._handed_out(built, watched=watched)

    def whole_item(self, item: str) -> Item:
        with self._open() as reader:
            block = find_block(reader, self._position, item)
            result = block.result
            if result and result.stored and self.path:
                file = self.transcripts.stored_output(self.path, result.stored)
                if file:
                    with file.open(encoding="utf-8", errors="replace") as stored:
                        output = stored.read(WHOLE.characters + 2)
                    block = replace(block, result=replace(result, output=output, stored=None))
            return item_of(reader, self.conversation, block, whole=True)

    def images(self, item: str) -> Sequence[str]:
        """In base64. A message's may be in one of the lines just before its own."""
        with self._open() as reader:
            block = find_block(reader, self._position, item)
            call = block.result.call if block.result else None
            own = next(reader.lines.forward(block.answered if call else block.start, self._position))
            has_some = isinstance(block.entry, Message) and block.entry.images
            lines = chain([own], islice(reader.lines.backward(block.start), 3 if has_some else 0))
            return next(
                filter(None, (self.transcripts.images(data or b"", call) for _, _, data in lines)), ()
            )

    def calls_at(self, moments: Iterable[int]) -> dict[int, str | None]:
        with self._open() as reader:
            return {moment: call_at(reader, self._position, moment) for moment in moments}

    def prompts(self, mark: int) -> list[Prompt]:
        since = marks.position_of(self.segments, mark)
        first, last = self._prompts_span
        if not first <= since <= last or since - first > MAX_KEPT:
            self._prompts, first, last = [], since, since
        with self._open() as reader:
            for placed in reader.forward(last, self._position):
                self._prompts += ((placed.start, prompt) for prompt in _prompts_in(placed, self.segments))
        self._prompts_span = (first, max(last, self._position))
        return [prompt for start, prompt in self._prompts if start >= since]

    def open_calls(self) -> list[ToolCall]:
        calls = self._projection.calls()
        for subagent in self.transcripts.subagents(self.path) if self.path else ():
            projection = Projection()
            segments = [Segment(subagent.path)]
            with suppress(OSError), open_reader(self.transcripts, segments, subagent=True) as reader:
                projection.take(_recent(reader, reader.end(), at_least=0))
            calls += [replace(call, subagent=subagent.kind) for call in projection.calls()]
        return calls

    def _stat(self) -> tuple[int, int, int] | None:
        try:
            stat = self.path.stat() if self.path else None
        except OSError:
            return None
        return stat and (stat.st_size, stat.st_mtime_ns, stat.st_ino)

    def _find(self) -> tuple[int, int, int] | None:
        """A stat of the file, looking for it again if it is not where it was."""
        if self._stat() is None:
            self.locate()
        return self._stat()

    @contextmanager
    def _open(self) -> Iterator[Reader]:
        try:
            with open_reader(self.transcripts, self.segments, subagent=RUN in self.conversation) as reader:
                yield reader
        except OSError as error:
            raise Refusal("unreadable", f"The transcript cannot be read: {error.strerror}.") from error

    def _is_replaced(self, reader: Reader) -> bool:
        lines = reader.lines
        return self._position > 0 and (
            lines.identity != self._identity or lines.checksum(self._position) != self._checksum
        )

    def _restart(self, reader: Reader, end: int) -> None:
        self._position, self._projection = end, Projection()
        self._prompts, self._prompts_span = [], (0, 0)
        if self._digested:
            self._begin_digest(reader)

    def _read_on(self, reader: Reader, end: int, render: bool) -> tuple[bool, list[Item]]:
        """Whether watchers must start again and, if not, the items that changed."""
        records: list[Placed] = []
        start, self._position = self._position, end
        for placed in reader.forward(start, end):
            if len(records) == STEP_RECORDS or placed.start - start > STEP_BYTES:
                self._position = placed.start
                break
            if placed.record.entries or placed.record.parent or placed.record.undoes:
                records.append(placed)
                self.digest.take(placed.record)
        blocks = self._projection.take(records).values()
        if not render:
            return False, []
        # A watcher would put an item that it does not hold at the end, which is wrong for an old call.
        if any(block.start < self._floor for block in blocks) or any(
            reader.rewinds_to(placed) is not None for placed in records
        ):
            return True, []
        return False, [item_of(reader, self.conversation, block) for block in blocks]

    def _marked(self, mark: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,20}", mark):
            raise Refusal("bad_cursor", "That is not a place in this conversation. Search again.")
        return marks.position_of(self.segments, int(mark))

    def _last_page(self, reader: Reader) -> Page:
        return self._handed_out(build_page(reader, self.conversation, self._position), watched=True)

    def _handed_out(self, built: Built, *, watched: bool) -> Page:
        self._projection.running |= built.running
        if watched:
            self._floor = max(self._floor, built.start)
        return built.page

    def _begin_digest(self, reader: Reader) -> None:
        records = _recent(reader, self._position, at_least=RECENT)
        digest, projection = Digest(), Projection()
        digest.results = self.digest.results
        # A title may have been written only once, after the first turn.
        for placed in reader.forward(0, RECENT) if self._position > RECENT else ():
            digest.take_titles(placed.record)
        for placed in records:
            digest.take(placed.record)
        projection.take(records)
        self._projection.running |= projection.running
        self.digest, self._digested = digest, True


def _recent(reader: Reader, end: int, at_least: int) -> list[Placed]:
    """The last turn and the last `at_least` bytes, oldest first, without their bookkeeping."""
    records: list[Placed] = []
    kept, has_turn = 0, False
    for placed in reader.backward(end):
        if placed.record.entries:
            records.append(placed)
            kept += placed.end - placed.start
        has_turn |= placed.record.prompts
        if kept > MAX_KEPT or end - placed.start > (at_least if has_turn else LEAP):
            break
    return records[::-1]


def _prompts_in(placed: Placed, segments: Sequence[Segment]) -> Iterator[Prompt]:
    for entry in placed.record.entries:
        if isinstance(entry, Receipt):
            yield Prompt(marks.mark_at(segments, placed.end), entry.text, entry.kind, placed.record.at)
        elif isinstance(entry, Message) and entry.kind != "feedback":
            kind: Literal["command", "taken"] = "command" if entry.kind == "command" else "taken"
            yield Prompt(marks.mark_at(segments, placed.end), entry.text, kind, placed.record.at)
