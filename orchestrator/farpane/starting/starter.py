"""Starting and resuming: each request starts one agent or none, however often it is made."""

import contextlib
import hashlib
import secrets
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from weakref import WeakValueDictionary

import anyio

from farpane.agents.protocol import Agent
from farpane.config import Config, Profile
from farpane.history.catalog import Entry
from farpane.history.chronicle import Chronicle
from farpane.messages.outbox import Outbox
from farpane.refusal import Refusal
from farpane.roots import allowed_folder
from farpane.sessions.provenance import PROFILE, START_ID, provenance
from farpane.sessions.roster import Roster
from farpane.sessions.session import LiveSession
from farpane.sessions.writer import check_length
from farpane.starting.launch import Launcher, Order
from farpane.starting.worktrees import new_worktree
from farpane.wire.history import ResumeParams
from farpane.wire.sessions import Session
from farpane.wire.starting import StartParams

FIRST_MESSAGE = "first"  # its id in the outbox


class Starter:
    def __init__(
        self,
        config: Config,
        agents: Mapping[str, Agent],
        launcher: Launcher,
        roster: Roster,
        chronicle: Chronicle,
        outbox: Outbox,
    ) -> None:
        self._config, self._agents, self._launcher = config, agents, launcher
        self._roster, self._chronicle, self._outbox = roster, chronicle, outbox
        self._turns = WeakValueDictionary[str, anyio.Lock]()
        self._started: dict[str, Session] = {}  # by the client's id; it answers after the session has ended

    async def start(self, params: StartParams) -> Session:
        if params.id is None:
            return await self._greeted(await self._start(params, ""), params.message)
        start = hashlib.sha256(params.id.encode()).hexdigest()[:24]
        async with self._turn(start):
            await self._roster.surveyed()
            session = next((each for each in self._roster.sessions() if _start_of(each) == start), None)
            if session or start not in self._started:
                session = session or await self._start(params, start)
                self._started[start] = await self._greeted(session, params.message)
            return self._started[start]

    async def resume(self, params: ResumeParams) -> Session:
        async with self._turn(params.conversation):
            found = await self._chronicle.find(params.conversation)
            session = found if isinstance(found, LiveSession) else await self._resume(found, params)
            return await self._greeted(session, params.message, params.id or secrets.token_hex(12))

    async def _start(self, params: StartParams, start: str) -> LiveSession:
        if (agent := self._agents.get(params.agent)) is None:
            raise Refusal("unknown_agent", f"The agents are {', '.join(self._agents)}.")
        _check_message(agent, params.message)
        order = self._order(agent, params.profile, start)
        folder = allowed_folder(params.cwd, self._config.allowed_roots)
        scanner = self._roster.discovery.scanner_for_new_panes(params.backend)
        async with self._workplace(folder, params.worktree) as place:
            return await self._launcher.launch(scanner, place, order)

    async def _resume(self, entry: Entry, params: ResumeParams) -> LiveSession:
        home = entry.home
        _check_message(home.agent, params.message)
        order = self._order(
            home.agent, self._profile_for(entry) if params.profile is None else params.profile
        )
        order = order._replace(
            arguments=[*order.arguments, *home.history.resume_arguments(entry.id)], home=home
        )
        if not entry.outline.cwd:
            raise Refusal("bad_folder", "This conversation does not say which folder it was in.")
        folder = allowed_folder(entry.outline.cwd, self._config.allowed_roots)
        return await self._launcher.launch(
            self._roster.discovery.scanner_for_new_panes(params.backend), folder, order
        )

    def _profile_for(self, entry: Entry) -> str:
        """The one that it last ran with, or else the one that names its config folder."""
        if (last := self._chronicle.notes.profile_of(entry.id)) is not None:
            return last
        agent = entry.home.agent
        owners = (
            name
            for name, profile in self._config.profiles.items()
            if profile.agent == agent.name
            and agent.home(profile.environment) == entry.home.path != agent.home({})
        )
        return next(owners, "")

    def _order(self, agent: Agent, name: str | None, start: str = "") -> Order:
        profile = self._config.profiles.get(name) if name else Profile(agent.name)
        if profile is None:
            raise Refusal("unknown_profile", f"There is no profile {name!r} in config.toml.")
        if profile.agent != agent.name:
            raise Refusal("wrong_profile", f"The profile {name!r} is for {profile.agent}, not {agent.name}.")
        return Order(agent, profile.args, {**profile.environment, START_ID: start, PROFILE: name or ""})

    def _workplace(self, folder: Path, branch: str | None) -> contextlib.AbstractAsyncContextManager[Path]:
        if branch is None:
            return contextlib.nullcontext(folder)
        return new_worktree(folder, branch, self._config.allowed_roots)

    async def _greeted(self, session: LiveSession, message: str | None, id: str = FIRST_MESSAGE) -> Session:
        if message:
            await self._outbox.send(session.id, id, message)
        assert session.described
        return session.described

    @contextlib.asynccontextmanager
    async def _turn(self, key: str) -> AsyncIterator[None]:
        lock = self._turns.setdefault(key, anyio.Lock())
        async with lock:
            yield


def _check_message(agent: Agent, message: str | None) -> None:
    if message:
        check_length(message)
        agent.check(message)


def _start_of(session: LiveSession) -> str | None:
    origin = provenance(session)
    return origin.start if origin else None
