"""Starting, naming and closing sessions."""

from farpane.server.calls import Call, method
from farpane.sessions.writer import check_length
from farpane.wire.base import Done, Params, SessionParams
from farpane.wire.starting import (
    BrowseParams,
    PinParams,
    RenameParams,
    Started,
    StartOptions,
    StartParams,
    Subfolders,
)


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


@method("session.rename")
async def rename(call: Call, params: RenameParams) -> Done:
    raise NotImplementedError


@method("session.close")
async def close(call: Call, params: SessionParams) -> Done:
    """Returns once the agent has ended. Its conversation stays in history."""
    raise NotImplementedError


@method("start.options")
async def options(call: Call, params: Params) -> StartOptions:
    raise NotImplementedError


@method("folders.list")
async def browse(call: Call, params: BrowseParams) -> Subfolders:
    raise NotImplementedError


@method("project.pin")
async def pin(call: Call, params: PinParams) -> Done:
    raise NotImplementedError
