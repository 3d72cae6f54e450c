"""Starting, naming and closing sessions."""

from anyio.to_thread import run_sync

from farpane.agents.registry import AGENTS
from farpane.server.calls import Call, method
from farpane.wire.base import Done, SessionParams
from farpane.wire.hosts import HostParams
from farpane.wire.starting import (
    AgentChoice,
    BrowseParams,
    PinParams,
    ProfileChoice,
    RenameParams,
    Started,
    StartOptions,
    StartParams,
    Subfolders,
)


@method("session.start")
async def start(call: Call, params: StartParams) -> Started:
    return Started(await call.services.starter.start(params))


@method("session.rename")
async def rename(call: Call, params: RenameParams) -> Done:
    call.services.chronicle.rename(params.session, params.name)
    return Done()


@method("session.close")
async def close(call: Call, params: SessionParams) -> Done:
    """Returns once the agent has ended. Its conversation stays in history."""
    await call.services.roster.writer(params.session).close()
    return Done()


@method("start.options", writes=False)
async def options(call: Call, params: HostParams) -> StartOptions:
    services = call.services
    live, survey = await services.roster.list(), await services.chronicle.survey()
    latest = [each.cwd for each in live.sessions] + [each.outline.cwd for each in survey.entries.values()]
    return StartOptions(
        [AgentChoice(agent.name, agent.label) for agent in AGENTS.values()],
        live.backends,
        [ProfileChoice(name, profile.agent) for name, profile in services.config.profiles.items()],
        *await services.places.offer(latest),
    )


@method("folders.list", writes=False)
async def browse(call: Call, params: BrowseParams) -> Subfolders:
    return await run_sync(call.services.places.browse, params.path, params.prefix)


@method("project.pin")
async def pin(call: Call, params: PinParams) -> Done:
    await call.services.places.pin(params.path, pinned=params.pinned)
    return Done()
