"""Every conversation on disk, by id."""

import asyncio
import logging
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import anyio
from anyio.to_thread import run_sync

from farpane.agents.transcripts import Transcripts
from farpane.conversations.attachment import Attachment
from farpane.conversations.follower import Follower
from farpane.conversations.tail import Tail
from farpane.feed import Cancel
from farpane.files import FileEvents
from farpane.refusal import Refusal
from farpane.render.items import warm_up
from farpane.render.media import RUN
from farpane.wire.conversations import ConversationChanged, Page, PageParams

log = logging.getLogger(__name__)
T = TypeVar("T")
Homes = Sequence[tuple[Transcripts, Path]]

# Long enough for the server to begin listening, and to answer those who were waiting for it.
WARM_UP_DELAY = 0.1

_ID = re.compile(r"[A-Za-z0-9_-]{1,128}")


class Conversations:
    """Keep `run()` going in a task. `homes` are the agents' default config folders."""

    def __init__(self, files: FileEvents, homes: Homes) -> None:
        self._files, self._homes = files, homes
        self._followers: set[Follower] = set()
        self._due = asyncio.Queue[Follower]()

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_warm_up)
            while True:
                tasks.start_soon(_refresh, await self._due.get())

    async def page(self, asked: PageParams) -> Page:
        return await self.read(asked.conversation, lambda tail: _page(tail, asked, watched=False))

    async def watch(
        self, asked: PageParams, listener: Callable[[ConversationChanged], None]
    ) -> tuple[Page, Cancel]:
        """A page, and from then on every change. The first is sent only after the caller next awaits."""
        if not (follower := self._followed(asked.conversation)):
            tail = await run_sync(_opened, asked.conversation, self._homes_of(asked.conversation))
            follower = self._follower(tail)
        page = await follower.read(partial(_page, follower.tail, asked, watched=True))
        return page, self._hold(follower, follower.watchers.listen(listener))

    async def read(self, conversation: str, work: Callable[[Tail], T]) -> T:
        """Run `work` in a thread, on a tail that has been read to its end."""
        if follower := self._followed(conversation):
            return await follower.read(partial(work, follower.tail))
        homes = self._homes_of(conversation)
        return await run_sync(lambda: work(_opened(conversation, homes)))

    def attach(
        self,
        transcripts: Transcripts,
        home: Path,
        conversation: str,
        on_change: Callable[[], None],
        cwd: str | None = None,
    ) -> Attachment:
        """Follow a session's conversation, which need not be on disk yet. `on_change` must not block.

        The session's `cwd` says where the transcript is likely to appear, which saves watching everywhere.
        """
        _check(conversation)
        follower = next((each for each in self._following(conversation) if each.tail.home == home), None)
        if follower is None:
            follower = self._follower(Tail(transcripts, home, conversation))
            follower.cwd = cwd
            follower.tail.locate()
        return Attachment(follower, self._hold(follower, follower.sessions.listen(lambda _: on_change())))

    def _followed(self, conversation: str) -> Follower | None:
        for part in conversation.split(RUN):
            _check(part)
        followers = self._following(conversation)
        return max(followers, key=lambda each: (bool(each.sessions), bool(each.tail.path)), default=None)

    def _homes_of(self, conversation: str) -> Homes:
        # A session may have a config folder of its own, in which its subagents' runs are too.
        own = (each.tail for each in self._following(conversation.partition(RUN)[0]))
        return [*((tail.transcripts, tail.home) for tail in own), *self._homes]

    def _following(self, conversation: str) -> list[Follower]:
        return [follower for follower in self._followers if follower.tail.conversation == conversation]

    def _follower(self, tail: Tail) -> Follower:
        return Follower(tail, self._files, self._due.put_nowait)

    def _hold(self, follower: Follower, stop_listening: Cancel) -> Cancel:
        self._followers.add(follower)
        follower.wake()

        def release() -> None:
            stop_listening()
            follower.wake()
            if not follower.is_followed:
                self._followers.discard(follower)

        return release


def _opened(conversation: str, homes: Homes) -> Tail:
    """Blocks. A tail at the end of the first transcript that is found."""
    for transcripts, home in homes:
        tail = Tail(transcripts, home, conversation)
        tail.locate()
        if tail.path:
            tail.step(render=False, digest=False)
            return tail
    if RUN in conversation:
        raise Refusal("unknown_conversation", "This subagent has recorded nothing yet.")
    raise _unknown()


def _page(tail: Tail, asked: PageParams, *, watched: bool) -> Page:
    if [asked.before, asked.after, asked.around].count(None) < 2:
        raise Refusal("invalid_params", "Give only one of before, after and around.")
    return tail.page(asked.before, watched=watched, after=asked.after, around=asked.around)


async def _warm_up() -> None:
    await anyio.sleep(WARM_UP_DELAY)
    await run_sync(warm_up)


async def _refresh(follower: Follower) -> None:
    try:
        await follower.refresh()
    except Exception:  # one transcript must not stop the rest
        log.exception("Conversation %s could not be followed.", follower.tail.conversation)


def _check(conversation: str) -> None:
    if not _ID.fullmatch(conversation):
        raise _unknown()


def _unknown() -> Refusal:
    return Refusal("unknown_conversation", "There is no conversation with that id on this machine.")
