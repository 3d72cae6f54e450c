"""Listing sessions, answering their dialogs and setting their controls."""

from farpane.server.calls import Call, method
from farpane.wire.base import Done, Params, SessionParams
from farpane.wire.dialogs import AnswerParams, DialogParams
from farpane.wire.sessions import ModeParams, PickerParams, SessionList, Stopped


@method("sessions.list", writes=False)
async def list_sessions(call: Call, params: Params) -> SessionList:
    return await call.services.roster.list()


@method("sessions.watch", writes=False)
async def watch_sessions(call: Call, params: Params) -> SessionList:
    roster = call.services.roster
    listing = await roster.list()
    call.watcher.keep("sessions", roster.watch(call.watcher.notify))
    return listing


@method("dialog.answer")
async def answer(call: Call, params: AnswerParams) -> Done:
    await call.services.roster.writer(params.session).answer(params.dialog, params.option, params.text)
    return Done()


@method("dialog.cancel")
async def cancel(call: Call, params: DialogParams) -> Done:
    await call.services.roster.writer(params.session).cancel(params.dialog)
    return Done()


@method("session.stop")
async def stop(call: Call, params: SessionParams) -> Stopped:
    return Stopped(await call.services.roster.writer(params.session).stop())


@method("session.unblock")
async def unblock(call: Call, params: SessionParams) -> Done:
    await call.services.roster.writer(params.session).unblock()
    return Done()


@method("session.identify")
async def identify(call: Call, params: SessionParams) -> Done:
    await call.services.roster.writer(params.session).identify()
    return Done()


@method("session.mode")
async def switch_mode(call: Call, params: ModeParams) -> Done:
    await call.services.roster.writer(params.session).switch_mode(params.mode)
    return Done()


@method("session.picker")
async def open_picker(call: Call, params: PickerParams) -> Done:
    await call.services.roster.writer(params.session).open_picker(params.picker)
    return Done()
