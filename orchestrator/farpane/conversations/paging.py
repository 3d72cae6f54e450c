"""Pages, chosen backwards from a position and then projected forwards, or read onwards from one."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from farpane.agents.transcripts import Notice, Shown, ToolCall, ToolResult
from farpane.conversations.items import item_of
from farpane.conversations.projection import Block, Projection
from farpane.conversations.reader import Placed, Reader
from farpane.refusal import Refusal
from farpane.render.items import cost, render
from farpane.render.media import Place
from farpane.wire.conversations import Item, Page

MIN_ITEMS = 4
MAX_ITEMS = 50
# Estimated microseconds. A page is as long as this allows, and the app asks again until its screen is full.
BUDGET = 3_500
# Past this a page ends with any item at all, even one.
HARD_BUDGET = 20_000
COST_PER_RECORD = 12
COST_PER_BYTE = 0.0006

_CURSOR = re.compile(r"([0-9]{1,15})-([0-9a-f]{8})")
_ITEM_ID = re.compile(r"([0-9]{1,15})\.[0-9]{1,9}")
_UNKNOWN_FORMAT = Notice("This transcript's format is unknown. A newer Farpane may read it.", "warning")
_REWOUND = Notice("The conversation was rewound here. The agent no longer knows some of what is above.")


class Built(NamedTuple):
    page: Page
    start: int  # no item of the page lies before this position
    running: dict[str, Block]


def build_page(reader: Reader, conversation: str, end: int, before: str | None = None) -> Built:
    """The page before a cursor, or the last one, of the transcript as it stood at `end`."""
    if before is None and (unknown := reader.unknown_from(end)) is not None:
        notice = Item("format", *render(_UNKNOWN_FORMAT, place=Place(conversation, "format")))
        return Built(Page([notice], _cursor(reader, unknown)), end, {})
    return _page_before(reader, conversation, end, end if before is None else _position(reader, before, end))


def page_around(reader: Reader, conversation: str, end: int, position: int) -> Built:
    """The page that ends with the record which holds the byte before `position`."""
    start = reader.lines.line_start(max(0, min(position, end) - 1))
    top = next((line_end for _, line_end, _ in reader.lines.forward(start, end)), end)
    built = _page_before(reader, conversation, end, top)
    items = built.page.items
    page = replace(built.page, after=_onward(reader, top, end), focus=items[-1].id if items else None)
    return built._replace(page=page)


def page_after(reader: Reader, conversation: str, end: int, after: str) -> Built:
    """The client already holds what a rewind would hide, so a rewind is shown as a notice."""
    start = _position(reader, after, end)
    budget, projection = _Budget(), Projection()
    blocks: dict[str, Block] = {}
    top = end
    for placed in reader.forward(start, end):
        if not budget.admits(placed, backward=False):
            top = placed.start
            break
        if reader.rewinds_to(placed) is not None:
            notice = Block(placed.start, len(placed.record.entries), placed.record.at, _REWOUND)
            blocks[notice.id] = notice
        blocks |= projection.take([placed])
    blocks |= _settle(reader, projection, top, end)
    items = [item_of(reader, conversation, block) for block in blocks.values()]
    return Built(Page(items, _cursor(reader, start), _onward(reader, top, end)), start, projection.running)


def _page_before(reader: Reader, conversation: str, end: int, top: int) -> Built:
    stretches, start = _choose(reader, top)
    blocks: dict[str, Block] = {}
    running: dict[str, Block] = {}
    for stretch in filter(None, stretches):
        projection = Projection()
        blocks |= projection.take(stretch)
        blocks |= _settle(reader, projection, stretch[-1].end, end)
        running |= projection.running
    items = [item_of(reader, conversation, block) for block in blocks.values()]
    return Built(Page(items, _cursor(reader, start)), start, running)


def find_block(reader: Reader, end: int, item: str) -> Block:
    found = _ITEM_ID.fullmatch(item)
    start = int(found[1]) if found else end
    if start < end and reader.lines.read(start - 1, start) in (b"", b"\n"):
        placed = next(reader.forward(start, end), None)
        projection = Projection()
        if placed and item in (blocks := projection.take([placed])):
            return (blocks | _settle(reader, projection, placed.end, end))[item]
    raise Refusal("unknown_item", "That item is not in this conversation.")


def _choose(reader: Reader, top: int) -> tuple[list[list[Placed]], int]:
    """A page's records, in stretches that no rewind interrupts, and where the page before it ends."""
    stretches: list[list[Placed]] = []
    budget = _Budget()
    position = top
    while position:
        stretch: list[Placed] = []
        stretches.insert(0, stretch)
        for placed in reader.backward(position):
            if not budget.admits(placed):
                return stretches, placed.end
            # What goes by before the first item is not kept without limit; `_settle` can read it again.
            if not budget.items and budget.spent > HARD_BUDGET:
                stretch.clear()
            elif placed.record.entries:
                stretch.insert(0, placed)
            searched = reader.lines.bytes_searched
            rewound = reader.rewinds_to(placed)
            budget.spent += (reader.lines.bytes_searched - searched) * COST_PER_BYTE
            if rewound is not None:
                position = rewound
                break
        else:
            position = 0
    return stretches, 0


class _Budget:
    """Decides, for records offered in turn, which is the first that the page has no room for."""

    def __init__(self) -> None:
        self.items = 0
        self.spent = 0.0
        self._answered: set[str] = set()

    def admits(self, placed: Placed, *, backward: bool = True) -> bool:
        entries = placed.record.entries
        shown = [entry for entry in entries if isinstance(entry, Shown)]
        self.spent += COST_PER_RECORD + (placed.end - placed.start) * COST_PER_BYTE + sum(map(cost, shown))
        if self.items and self.spent > HARD_BUDGET:
            return False
        is_full = self.items >= MAX_ITEMS or (self.items >= MIN_ITEMS and self.spent > BUDGET)
        # Parallel calls that are still running stay on one page, so that a watcher holds each as it ends.
        may_run = any(isinstance(entry, ToolCall) and entry.id not in self._answered for entry in shown)
        if shown and is_full and not (backward and may_run):
            return False
        if self.spent <= HARD_BUDGET:
            self._answered.update(entry.call for entry in entries if isinstance(entry, ToolResult))
        self.items += len(shown)
        return True


def _settle(reader: Reader, projection: Projection, start: int, end: int) -> dict[str, Block]:
    """Read on from `start` for as long as any call lacks its result."""
    ended: dict[str, Block] = {}
    records = reader.forward(start, end)
    while projection.running and (placed := next(records, None)):
        ended |= projection.settle(placed)
    return ended


def _cursor(reader: Reader, position: int) -> str | None:
    return f"{position}-{reader.lines.checksum(position):08x}" if position else None


def _onward(reader: Reader, position: int, end: int) -> str | None:
    return _cursor(reader, position) if position < end else None


def _position(reader: Reader, cursor: str, end: int) -> int:
    found = _CURSOR.fullmatch(cursor)
    if not found or int(found[1]) > end or _cursor(reader, int(found[1])) != cursor:
        raise Refusal("bad_cursor", "That is not a place in this conversation. Open it again from its end.")
    return int(found[1])
