"""Listing, searching and resuming conversations."""

from farpane.server.calls import Call, method
from farpane.wire.base import Done, Params
from farpane.wire.history import ConversationList, IndexProgress, ListParams, ResumeParams
from farpane.wire.starting import Started


@method("conversations.list", writes=False)
async def list_conversations(call: Call, params: ListParams) -> ConversationList:
    return await call.services.chronicle.list(params)


@method("conversation.resume")
async def resume(call: Call, params: ResumeParams) -> Started:
    return Started(await call.services.starter.resume(params))


@method("index.watch", writes=False)
async def watch_index(call: Call, params: Params) -> IndexProgress:
    """Then sends `index.changed`."""
    chronicle = call.services.chronicle
    await chronicle.survey()
    call.watcher.keep("index", chronicle.search.changes.listen(call.watcher.notify))
    return chronicle.search.progress


@method("index.rebuild")
async def rebuild_index(call: Call, params: Params) -> Done:
    await call.services.chronicle.survey()
    call.services.chronicle.search.rebuild()
    return Done()
