"""The other machines, and what one asks of another."""

from farpane.server.calls import Call, method
from farpane.wire.base import Params
from farpane.wire.hosts import Greeting, HostList, RetryParams


@method("hosts.retry", writes=False)
async def retry(call: Call, params: RetryParams) -> HostList:
    """Takes up what `farpane host` has changed. Returns once each host that was offline has been tried."""
    await call.services.fleet.retry(params.name)
    return HostList(call.services.fleet.states())


@method("hosts.greet", writes=False)
async def greet(call: Call, params: Params) -> Greeting:
    return call.services.fleet.greeting
