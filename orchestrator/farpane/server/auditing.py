"""Putting calls in the audit trail. Of a call's params, only what the server itself recognises is kept."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from farpane.access.scribe import Scribe
from farpane.access.trail import Act, recorded
from farpane.machines.scope import is_addressed
from farpane.refusal import Refusal
from farpane.server.calls import Call, Method
from farpane.state import explained
from farpane.wire.access import DeviceParams
from farpane.wire.base import Params, Wire
from farpane.wire.starting import Started

if TYPE_CHECKING:
    from farpane.server.services import Services


def audited(name: str, method: Method, scribe: Scribe) -> Method:
    async def handler(call: Call, params: Params) -> Wire:
        with (
            recorded(describe(call.services, call.device.name, name, params), scribe.record) as act,
            explained(),
        ):
            result = await method.handler(call, params)
            if isinstance(result, Started):
                act.session, act.subject = result.session.id, result.session.project
            return result

    return replace(method, handler=handler) if method.writes else method


def describe(services: "Services", device: str, action: str, params: Params) -> Act:
    """Asked before the call, which may close the session or revoke the device that it names."""
    act = Act(device, action)
    with suppress(Refusal):  # the call will refuse in the same way
        if isinstance(params, DeviceParams):
            act.subject = services.access.devices.with_id(params.device).name
        elif (id := getattr(params, "session", None)) and (session := services.session(id)):
            act.session, act.subject = session.id, session.project
        elif is_addressed(params) and (machine := services.fleet.owner(params)):
            act.subject = machine.name
    return act
