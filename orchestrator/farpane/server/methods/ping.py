"""Telling a live socket from one that only looks open."""

from farpane.server.calls import Call, method
from farpane.wire.base import Done, Params


@method("ping", writes=False)
async def ping(call: Call, params: Params) -> Done:
    """The app sends these only while it is on screen, so they are what keeps its lock open."""
    call.services.access.locks.prolong(call.device.id)
    return Done()
