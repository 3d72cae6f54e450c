"""Every session on this machine."""

import hashlib
import logging
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from functools import partial
from pathlib import Path

import anyio
from anyio.abc import TaskGroup

from farpane.agents.protocol import Agent
from farpane.conversations.library import Conversations
from farpane.feed import Cancel, Feed
from farpane.files import FileEvents
from farpane.refusal import Refusal
from farpane.sessions.discovery import ATTENTIVE, Discovery
from farpane.sessions.lookout import Lookout
from farpane.sessions.scanner import Scanner
from farpane.sessions.session import LiveSession
from farpane.sessions.writer import Writer
from farpane.wire.base import Wire
from farpane.wire.sessions import Session, SessionChanged, SessionList, SessionRemoved
from farpane_backends.protocol import Multiplexer, Pane

log = logging.getLogger(__name__)

Companion = Callable[[LiveSession, Writer], Coroutine[None, None, None]]
Farewell = Callable[[str], Awaitable[None]]

_SCAN_PATIENCE = 1.0  # a list does not wait longer than this for a hung backend
_ORDER = ("blocked", "working", "idle", "unknown")


def urgency(session: Session) -> tuple[int, int]:
    return _ORDER.index(session.status), -session.since


class Roster:
    def __init__(
        self,
        multiplexers: Sequence[Multiplexer],
        agents: Sequence[Agent],
        conversations: Conversations,
        files: FileEvents,
        tasks: TaskGroup,
    ) -> None:
        self.discovery = Discovery(multiplexers, agents, self._found, tasks)
        self._agents, self._conversations, self._files, self._tasks = agents, conversations, files, tasks
        self._sessions: dict[str, tuple[LiveSession, Writer]] = {}
        self._companions: list[Companion] = []
        self._farewells: list[Farewell] = []
        self._changes: Feed[Wire] = Feed()
        self._cue_folders: set[Path] = set()
        self._surveyed = anyio.Event()
        self.discovery.changes.listen(self._changes.publish)

    async def run(self, environ: Mapping[str, str]) -> None:
        for agent in self._agents:
            self._take_cues(agent, agent.home(environ))
        await self.survey()
        self._surveyed.set()
        await self.discovery.run(attentive=lambda: bool(self._sessions or self._changes))

    def accompany(self, companion: Companion, afterwards: Farewell | None = None) -> None:
        """Run `companion` for as long as each session lasts, and `afterwards` with its id once it ends."""
        self._companions.append(companion)
        self._farewells += [afterwards] if afterwards else []

    async def surveyed(self) -> None:
        """Wait until the sessions that were running at the start are known."""
        if not self._surveyed.is_set():
            await self._surveyed.wait()

    async def survey(self) -> None:
        """Scan now, and take a first look at whatever is new."""
        with anyio.move_on_after(_SCAN_PATIENCE):
            for scanned in self.discovery.rescan(thorough=True):
                await scanned.wait()
            for session, _ in list(self._sessions.values()):
                await session.seen.wait()

    async def list(self) -> SessionList:
        await self.surveyed()
        if anyio.current_time() - self.discovery.last_scan > ATTENTIVE * 1.5:
            await self.survey()
        sessions = [session.described for session in self.sessions() if session.described]
        return SessionList(sorted(sessions, key=urgency), self.discovery.states, polling=self._files.trouble)

    def watch(self, listener: Callable[[Wire], None]) -> Cancel:
        self.discovery.bell.ring()
        return self._changes.listen(listener)

    def sessions(self) -> Sequence[LiveSession]:
        """Those that clients have been told of, and that have not ended."""
        return [each for each, _ in self._sessions.values() if each.described and not each.lookout.ended]

    def ids(self) -> set[str]:
        return set(self._sessions)

    def session(self, id: str) -> LiveSession:
        return self._find(id)[0]

    def writer(self, id: str) -> Writer:
        return self._find(id)[1]

    def in_pane(self, pane: Pane) -> LiveSession | None:
        return next((each for each in self.sessions() if each.lookout.pane.terminal == pane.terminal), None)

    def _find(self, id: str) -> tuple[LiveSession, Writer]:
        if id not in self._sessions:
            raise Refusal("unknown_session", "There is no such session. It may have ended.")
        return self._sessions[id]

    def _found(self, scanner: Scanner, lookout: Lookout) -> None:
        # The same after a restart of Farpane, so that stored messages find their session again.
        origin = (
            f"{scanner.address} {lookout.pane.terminal} {lookout.agent.name} {lookout.witness.process.pid}"
        )
        id = hashlib.sha256(origin.encode(errors="surrogateescape")).hexdigest()[:12]
        session = LiveSession(id, scanner.multiplexer.name, lookout, self._conversations)
        session.changes.listen(lambda described: self._changes.publish(SessionChanged(described)))
        writer = Writer(session)
        if not self._sessions:
            self.discovery.bell.ring()
        self._sessions[id] = session, writer
        self._take_cues(lookout.agent, lookout.witness.home)
        self._tasks.start_soon(self._live, session, writer)

    async def _live(self, session: LiveSession, writer: Writer) -> None:
        try:
            async with anyio.create_task_group() as tasks:
                for companion in self._companions:
                    tasks.start_soon(companion, session, writer)
                await session.run()
                tasks.cancel_scope.cancel()
        except Exception:  # one session must not stop the rest; the next scan finds it afresh
            log.exception("Session %s failed.", session.id)
        session.close()
        if self._sessions.get(session.id) == (session, writer):
            del self._sessions[session.id]
            self._changes.publish(SessionRemoved(session.id))
            for farewell in self._farewells:
                await farewell(session.id)

    def _take_cues(self, agent: Agent, home: Path) -> None:
        for folder in set(agent.cue_folders(home)) - self._cue_folders:
            self._cue_folders.add(folder)
            self._files.watch(folder, partial(self._cued, agent))

    def _cued(self, agent: Agent, path: Path) -> None:
        lookouts = (session.lookout for session, _ in self._sessions.values())
        concerned = [lookout for lookout in lookouts if lookout.witness.concerns(path)]
        for lookout in concerned:
            lookout.alert()
        if not concerned and agent.announces(path):
            self.discovery.cue()
