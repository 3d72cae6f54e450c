"""The lists that span machines. A merge gets the call, its params, and a way to this machine's list."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import anyio
from msgspec.structs import replace

from farpane.machines.machine import Machine
from farpane.refusal import Refusal
from farpane.server.calls import Call
from farpane.sessions.roster import urgency
from farpane.wire.base import Params, Wire
from farpane.wire.composing import UploadList
from farpane.wire.history import ConversationList, IndexProgress, ListParams
from farpane.wire.messages import MessageList
from farpane.wire.sessions import SessionList

Listing = TypeVar("Listing", bound=Wire)
Here = Callable[[], Awaitable[Listing]]


async def _list_sessions(call: Call, _: Params, here: Here[SessionList]) -> SessionList:
    own, fleet = await here(), call.services.fleet
    return replace(own, sessions=sorted(own.sessions + fleet.sessions(), key=urgency), hosts=fleet.states())


async def _watch_sessions(call: Call, params: Params, here: Here[SessionList]) -> SessionList:
    listing = await _list_sessions(call, params, here)
    call.watcher.keep("sessions afar", call.services.fleet.session_changes.listen(call.watcher.notify))
    return listing


async def _watch_messages(call: Call, _: Params, here: Here[MessageList]) -> MessageList:
    own, fleet = await here(), call.services.fleet
    call.watcher.keep("messages afar", fleet.message_changes.listen(call.watcher.notify))
    return MessageList(own.messages + fleet.messages())


async def _list_conversations(
    call: Call, params: ListParams, here: Here[ConversationList]
) -> ConversationList:
    lists, unreached = await _gather(call, "conversations.list", params, ConversationList, here)
    if len(lists) == 1:
        return replace(lists[0], unreached=unreached)
    rows = sorted((row for each in lists for row in each.conversations), key=lambda row: -row.at)
    indexes = [each.index for each in lists]
    index = IndexProgress(
        any(each.building for each in indexes), min(each.percent for each in indexes), indexes[0].problem
    )
    return ConversationList(rows[: params.limit], sum(each.total for each in lists), index, unreached)


async def _list_uploads(call: Call, params: Params, here: Here[UploadList]) -> UploadList:
    lists, unreached = await _gather(call, "uploads.list", params, UploadList, here)
    projects = (project for each in lists for project in each.projects)
    return UploadList(sorted(projects, key=lambda project: -project.size), unreached)


async def _gather(
    call: Call, method: str, params: Params, result: type[Listing], here: Here[Listing]
) -> tuple[list[Listing], tuple[str, ...]]:
    """This machine's list, then those of the others that answer in time; and the names of the rest."""
    machines, answers = list(call.services.fleet), {}
    own: Listing | Refusal

    async def ask(machine: Machine) -> None:
        if answer := await machine.poll(method, params, result, call.device.name):
            answers[machine] = answer

    async with anyio.create_task_group() as tasks:
        for machine in machines:
            tasks.start_soon(ask, machine)
        try:
            own = await here()
        except Refusal as refusal:  # a task group would wrap it
            own = refusal
    if isinstance(own, Refusal):
        raise own
    return [own, *answers.values()], tuple(each.name for each in machines if each not in answers)


MERGES: dict[str, Callable[[Call, Any, Here[Any]], Awaitable[Wire]]] = {
    "sessions.list": _list_sessions,
    "sessions.watch": _watch_sessions,
    "messages.watch": _watch_messages,
    "conversations.list": _list_conversations,
    "uploads.list": _list_uploads,
}
