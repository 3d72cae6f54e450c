"""Reading conversations."""

from farpane.server.calls import Call, method
from farpane.wire.base import Done
from farpane.wire.conversations import ConversationParams, ItemParams, Page, PageParams, WholeItem


@method("conversation.page", writes=False)
async def page(call: Call, params: PageParams) -> Page:
    return await call.services.conversations.page(params)


@method("conversation.watch", writes=False)
async def watch(call: Call, params: PageParams) -> Page:
    latest, cancel = await call.services.conversations.watch(params, call.watcher.notify)
    call.watcher.keep(f"conversation {params.conversation}", cancel)
    return latest


@method("conversation.unwatch", writes=False)
async def unwatch(call: Call, params: ConversationParams) -> Done:
    call.watcher.drop(f"conversation {params.conversation}")
    return Done()


@method("conversation.item", writes=False)
async def whole_item(call: Call, params: ItemParams) -> WholeItem:
    conversations = call.services.conversations
    return WholeItem(await conversations.read(params.conversation, lambda tail: tail.whole_item(params.item)))
