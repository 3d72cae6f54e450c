"""Sending messages, and what becomes of them."""

from farpane.server.calls import Call, method
from farpane.wire.base import Params
from farpane.wire.messages import EditParams, MessageChanged, MessageList, MessageParams, Receipt, SendParams


@method("message.send")
async def send(call: Call, params: SendParams) -> Receipt:
    return await call.services.outbox.send(
        params.session, params.id, params.text, steer=params.steer, attachments=params.attachments
    )


@method("message.edit")
async def edit(call: Call, params: EditParams) -> Receipt:
    return call.services.outbox.edit(params.session, params.id, params.text)


@method("message.steer")
async def steer(call: Call, params: MessageParams) -> Receipt:
    return call.services.outbox.steer(params.session, params.id)


@method("message.retry")
async def retry(call: Call, params: MessageParams) -> Receipt:
    return await call.services.outbox.retry(params.session, params.id)


@method("message.dismiss")
async def dismiss(call: Call, params: MessageParams) -> Receipt:
    return call.services.outbox.dismiss(params.session, params.id)


@method("message.get", writes=False)
async def get(call: Call, params: MessageParams) -> MessageChanged:
    return MessageChanged(call.services.outbox.message(params.session, params.id))


@method("messages.watch", writes=False)
async def watch_messages(call: Call, params: Params) -> MessageList:
    outbox = call.services.outbox
    call.watcher.keep("messages", outbox.changes.listen(call.watcher.notify))
    return MessageList(outbox.undelivered())
