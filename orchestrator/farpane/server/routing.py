"""The one place where a call goes to the machine that it names. No method knows of any but its own."""

from dataclasses import replace
from functools import partial

from farpane.machines.follows import SUBJECTS, Watched
from farpane.machines.scope import ids_in, is_addressed
from farpane.server.calls import Call, Method
from farpane.server.merging import MERGES
from farpane.wire.base import Params, Wire

# These name another machine's session or conversation, but are about this server's own clients.
_KEPT_HERE = {"push.mute", *(f"{subject}.unwatch" for subject in SUBJECTS)}


def routed(name: str, method: Method) -> Method:
    return method if name in _KEPT_HERE else replace(method, handler=partial(_route, name, method))


async def _route(name: str, method: Method, call: Call, params: Params) -> Wire:
    names_a_machine = is_addressed(params)
    # A relayed call goes no further, so two machines that have added each other do not loop.
    if call.relayed or not (names_a_machine or name in MERGES):
        return await method.handler(call, params)
    if not names_a_machine:
        return await MERGES[name](call, params, partial(method.handler, call, params))
    if not (machine := call.services.fleet.owner(params)):
        return await method.handler(call, params)
    subject, _, verb = name.partition(".")
    if verb != "watch":
        return await machine.call(name, params, method.result, call.device.name)
    (id,) = ids_in(params)
    state, cancel = await machine.watch(Watched(subject, id), params, call.device.name, call.watcher.notify)
    call.watcher.keep(f"{subject} {id}", cancel)
    return state
