"""Records, taken in order, as the blocks of a conversation. Pure.

A call's result is the first that names it before its turn ends, not counting one that says it is
still running. That depends only on the records after the call, so a projection may begin at any
record and give the same blocks from there on.
"""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from farpane.agents.transcripts import Shown, ToolCall, ToolResult
from farpane.conversations.reader import Placed


class Block(Struct, frozen=True):
    """An item before it is rendered."""

    start: int  # of its record
    index: int  # among that record's entries
    at: int | None
    entry: Shown
    result: ToolResult | None = None
    answered: int = 0  # the start of the result's record

    @property
    def id(self) -> str:
        return f"{self.start}.{self.index}"


class Projection:
    def __init__(self) -> None:
        self.running: dict[str, Block] = {}  # calls with no result yet, by block id

    def calls(self) -> list[ToolCall]:
        blocks = sorted(self.running.values(), key=lambda block: (block.start, block.index))
        return [block.entry for block in blocks if isinstance(block.entry, ToolCall)]

    def take(self, records: Iterable[Placed]) -> dict[str, Block]:
        """The blocks that these records add or change, by id, each as it ends up."""
        blocks: dict[str, Block] = {}
        for placed in records:
            blocks |= self.settle(placed)
            for index, entry in enumerate(placed.record.entries):
                if isinstance(entry, Shown):
                    block = Block(placed.start, index, placed.record.at, entry)
                    blocks[block.id] = block
                    if isinstance(entry, ToolCall):
                        self.running[block.id] = block
        return blocks

    def settle(self, placed: Placed) -> dict[str, Block]:
        """The running calls that this record ends or adds to."""
        results = {entry.call: entry for entry in placed.record.entries if isinstance(entry, ToolResult)}
        if not results and not placed.record.ends_turn:
            return {}
        changed = {}
        for key, block in list(self.running.items()):
            call = block.entry
            assert isinstance(call, ToolCall)
            result = results.get(call.id) or (results.get(call.alias) if call.alias else None)
            if result and result.state == "running" and call.alias:
                changed[key] = self.running[key] = replace(block, result=result, answered=placed.start)
            elif result or placed.record.ends_turn:
                answered = placed.start if result else block.answered
                last = _last(call, result or block.result)
                changed[key] = replace(self.running.pop(key), result=last, answered=answered)
        return changed


def _last(call: ToolCall, result: ToolResult | None) -> ToolResult:
    """How a call is left when nothing more will be heard of it."""
    if result is None:
        return ToolResult(call.id, "failed", "The turn ended before this call had a result.")
    if result.state == "running":
        return replace(result, state="done", output=f"Left running in the background.\n{result.output}")
    return result
