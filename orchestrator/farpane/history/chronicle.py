"""Every conversation as one list: titled, searchable, and with where each is live."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import anyio
import psutil
from anyio.to_thread import run_sync
from msgspec.structs import replace

from farpane.bell import Bell
from farpane.history.catalog import Catalog, Entry
from farpane.history.homes import Homes
from farpane.history.index import Index
from farpane.history.notes import Notes
from farpane.history.rows import Rows, Selection, Sources
from farpane.history.search import Search
from farpane.refusal import Refusal
from farpane.sessions.provenance import provenance
from farpane.sessions.roster import Roster
from farpane.sessions.session import LiveSession
from farpane.sessions.writer import Writer
from farpane.state import surviving
from farpane.wire.history import Conversation, ConversationList, ListParams

T = TypeVar("T")

FIRST_SWEEP = 5.0  # seconds after the start, so that the index is built before anyone searches


class Survey(NamedTuple):
    entries: Mapping[str, Entry]  # newest first
    names: Sequence[Mapping[str, str]]  # those that agents keep outside their transcripts, by home
    live: set[str]


class Chronicle:
    """Keep `run()` going in a task."""

    def __init__(self, homes: Homes, catalog: Catalog, notes: Notes, search: Search, roster: Roster) -> None:
        self.notes, self.search = notes, search
        self._homes, self._roster = homes, roster
        self._catalog = catalog
        self._sweeping = anyio.CapacityLimiter(1)
        self._rows = Rows()
        roster.accompany(self._follow)

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self.search.run)
            await anyio.sleep(FIRST_SWEEP)
            await self.survey()

    async def survey(self) -> Survey:
        """Look at the disk, and have the index follow."""
        survey, _ = await self._survey_and(lambda _: None)
        return survey

    async def list(self, params: ListParams) -> ConversationList:
        query = (params.query or "").strip()
        matches: dict[str, int] = {}
        if query:
            await self.survey()
            await self.search.catch_up()
            matches = await self.search.ask(lambda index: index.matches(query)) or {}
        survey, (rows, total) = await self._survey_and(partial(self._select, params, matches))
        if query:
            rows = await self.search.ask(partial(_with_hits, rows, query, matches)) or rows
        sessions = {each.binding.conversation: each.id for each in self._roster.sessions()}
        if live := survey.live | sessions.keys():
            rows = [
                replace(row, session=sessions.get(row.id), elsewhere=row.id not in sessions)
                if row.id in live
                else row
                for row in rows
            ]
        return ConversationList(rows, total, self.search.progress)

    async def find(self, conversation: str) -> Entry | LiveSession:
        """A conversation that nothing is writing, or else the session that is."""
        await self._roster.survey()
        survey = await self.survey()
        if session := next((each for each in self._roster.sessions() if _holds(each, conversation)), None):
            return session
        if (entry := survey.entries.get(conversation)) is None:
            raise Refusal("unknown_conversation", "There is no conversation with that id on this machine.")
        if conversation in survey.live:
            raise Refusal(
                "conversation_live",
                f"{entry.home.agent.label} still has this conversation open, in an IDE, another terminal "
                "or the background. You can follow it here, and resume it once it has ended there.",
            )
        return entry

    def rename(self, session: str, name: str) -> None:
        self.notes.rename(self._roster.session(session), name)
        for each in self._roster.sessions():  # two can show one conversation
            each.publish()

    async def _survey_and(self, work: Callable[[Survey], T]) -> tuple[Survey, T]:
        """In one visit to a thread, which takes as long as a warm list does."""
        await self._roster.surveyed()  # a running session may show a home that we did not know
        survey, done = await run_sync(lambda: (now := self._survey(), work(now)), limiter=self._sweeping)
        self.search.want(survey.entries)
        return survey, done

    def _select(self, params: ListParams, matches: Mapping[str, int], survey: Survey) -> Selection:
        sources = Sources(survey.entries, (self.notes.names, *survey.names), self.search.labels)
        return self._rows.select(sources, params, matches)

    def _survey(self) -> Survey:
        homes = list(self._homes)
        names = [names for home in homes if (names := home.history.names(home.path))]
        live = {id for home in homes for id in home.history.live(home.path)}
        return Survey(self._catalog.sweep(homes), names, live)

    async def _follow(self, session: LiveSession, writer: Writer) -> None:
        session.given_name = partial(self.notes.name_of, session)
        with surviving():
            self._homes.remember(session.agent, session.lookout.witness.home)
        origin, noted = provenance(session), None
        bell = Bell()
        session.changes.listen(bell.ring)
        while True:
            if (conversation := session.binding.conversation) and conversation != noted:
                with surviving():
                    self.notes.bound(session.id, conversation, origin.profile if origin else None)
                noted = conversation
            await bell.sleep()


def _with_hits(
    rows: Sequence[Conversation], query: str, matches: Mapping[str, int], index: Index
) -> list[Conversation]:
    hits = index.hits(query, [matches[row.id] for row in rows if row.id in matches])
    return [replace(row, hit=hits.get(matches.get(row.id, 0))) for row in rows]


def _holds(session: LiveSession, conversation: str) -> bool:
    if session.binding.conversation:
        return session.binding.conversation == conversation
    # It may have been told to resume it, and be waiting at a dialog first.
    with contextlib.suppress(psutil.Error):
        return conversation in session.lookout.witness.process.cmdline()
    return False
