"""Telling a live socket from one that only looks open."""

from farpane.server.calls import Call, method
from farpane.wire.base import Done, Params


@method("ping", writes=False)
async def ping(call: Call, params: Params) -> Done:
    return Done()
