"""Listing, searching and resuming conversations."""

from farpane.server.calls import Call, method
from farpane.wire.base import Done, Params
from farpane.wire.history import ConversationList, IndexProgress, ListParams, ResumeParams
from farpane.wire.starting import Started


@method("conversations.list")
async def list_conversations(call: Call, params: ListParams) -> ConversationList:
    raise NotImplementedError


@method("conversation.resume")
async def resume(call: Call, params: ResumeParams) -> Started:
    raise NotImplementedError


@method("index.watch")
async def watch_index(call: Call, params: Params) -> IndexProgress:
    """Then sends `index.changed`."""
    raise NotImplementedError


@method("index.rebuild")
async def rebuild_index(call: Call, params: Params) -> Done:
    raise NotImplementedError
