"""A session's hold on its conversation."""

from functools import partial

from farpane.agents.transcripts import ToolCall
from farpane.conversations.digest import Summary
from farpane.conversations.follower import Follower
from farpane.conversations.tail import Prompt
from farpane.feed import Cancel


class Attachment:
    """Its coroutines read to the end first, and raise Refusal if the file is there but cannot be read."""

    def __init__(self, follower: Follower, close: Cancel) -> None:
        self._follower, self._tail = follower, follower.tail
        self.close = close

    @property
    def exists(self) -> bool:
        return self._tail.path is not None

    @property
    def summary(self) -> Summary:
        return self._tail.digest.summary

    @property
    def results(self) -> int:
        """Rises whenever a tool result is read."""
        return self._tail.digest.results

    def mark(self) -> int:
        """The end now, for `prompts`. It still holds after a restart, a move or a rewind."""
        return self._tail.mark()

    async def catch_up(self) -> None:
        """Read to the end without waiting for an event. One stat when nothing is new."""
        await self._follower.catch_up()

    async def prompts(self, since: int) -> list[Prompt]:
        """What the agent has received since a mark, in order."""
        return await self._follower.read(partial(self._tail.prompts, since))

    async def open_calls(self) -> list[ToolCall]:
        """This turn's calls that have no result yet, in order, then those of running subagents."""
        return await self._follower.read(self._tail.open_calls)
