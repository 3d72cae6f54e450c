"""Answering a client that asks to use the connector."""

from farpane.server.calls import Call, method
from farpane.wire.base import Done, Params
from farpane.wire.connector import ConsentParams, ConsentRequests


@method("consents.watch", writes=False)
async def watch_consents(call: Call, params: Params) -> ConsentRequests:
    """Then sends `consents.changed`."""
    consents = call.services.consents
    call.watcher.keep("consents", consents.changes.listen(call.watcher.notify))
    return consents.waiting()


@method("consent.answer")
async def answer_consent(call: Call, params: ConsentParams) -> Done:
    call.services.consents.answer(params.request, approve=params.approve)
    return Done()
