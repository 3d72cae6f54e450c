"""Conversations on real file events, on a loop in another thread, with no server around them."""

from contextlib import asynccontextmanager, contextmanager

from anyio import create_task_group
from anyio.from_thread import start_blocking_portal

from farpane.conversations.library import Conversations
from farpane.files import FileEvents
from farpane.wire.conversations import PageParams
from integration.rig.waiting import wait
from tests.conversations.kit import state, words


@contextmanager
def open_library(transcripts, home):
    @asynccontextmanager
    async def running():
        async with FileEvents() as files, create_task_group() as tasks:
            conversations = Conversations(files, [(transcripts, home)])
            tasks.start_soon(conversations.run)
            yield conversations
            tasks.cancel_scope.cancel()

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(running()) as conversations:
        yield Library(portal.call, conversations, transcripts)


class Library:
    def __init__(self, call, conversations, transcripts):
        self.call, self.conversations, self.transcripts = call, conversations, transcripts

    def attach(self, home, conversation="c", on_change=lambda: None, cwd=None):
        return self.call(self.conversations.attach, self.transcripts, home, conversation, on_change, cwd)

    def page(self, conversation="c", before=None):
        return self.call(self.conversations.page, PageParams(conversation, before))

    def watch(self, conversation="c"):
        watcher = Watcher()

        async def begin():
            page, watcher.cancel = await self.conversations.watch(PageParams(conversation), watcher.hear)
            watcher.items = {item.id: item for item in page.items}

        self.call(begin)
        return watcher


class Watcher:
    def __init__(self):
        self.items, self.changes = {}, []

    def hear(self, change):
        self.changes.append(change)
        self.items = ({} if change.reset else self.items) | {item.id: item for item in change.items}

    def shown(self, kind=None):
        return [words(item) for item in self.items.values() if kind in (None, item.kind)]

    def wait_for(self, shown, kind=None):
        wait(lambda: self.shown(kind) == shown, str(shown), explain=self.shown)

    def wait_states(self, states):
        def tools():
            return [state(item) for item in self.items.values() if item.kind == "tool"]

        wait(lambda: tools() == states, str(states), explain=self.shown)
