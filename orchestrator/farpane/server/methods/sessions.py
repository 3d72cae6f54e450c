"""Listing sessions, answering their dialogs and setting their controls."""

from farpane.server.calls import Call, method
from farpane.sessions.writer import check_length
from farpane.wire.base import Done, Params, SessionParams
from farpane.wire.dialogs import AnswerParams, DialogParams
from farpane.wire.sessions import ModeParams, PickerParams, SessionList, Started, StartParams, Stopped


@method("sessions.list")
async def list_sessions(call: Call, params: Params) -> SessionList:
    return await call.services.roster.list()


@method("sessions.watch")
async def watch_sessions(call: Call, params: Params) -> SessionList:
    roster = call.services.roster
    listing = await roster.list()
    call.watcher.keep("sessions", roster.watch(call.watcher.notify))
    return listing


@method("session.start")
async def start(call: Call, params: StartParams) -> Started:
    services = call.services
    agent = services.starter.agent(params.agent)
    if params.message:
        check_length(params.message)
        agent.check(params.message)
    session = await services.starter.start(params.cwd, agent, params.backend)
    assert session.described
    if params.message:
        await services.outbox.send(session.id, "first", params.message)
    return Started(session.described)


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
