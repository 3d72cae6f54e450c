"""The long-lived parts of the server, put together."""

import os
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import anyio

from farpane.agents.registry import AGENTS
from farpane.config import Config
from farpane.connector.consents import Consents
from farpane.conversations.library import Conversations
from farpane.files import FileEvents
from farpane.history.catalog import Catalog, Outlines
from farpane.history.chronicle import Chronicle
from farpane.history.homes import Homes
from farpane.history.notes import Notes
from farpane.history.search import Search
from farpane.locations import state_folder
from farpane.machines.addresses import Addresses
from farpane.machines.fleet import Fleet
from farpane.messages.outbox import Outbox
from farpane.push.service import Push
from farpane.server.access import Access
from farpane.sessions.expiry import reject_unanswered
from farpane.sessions.roster import Roster
from farpane.starting.launch import Launcher
from farpane.starting.places import Places
from farpane.starting.starter import Starter
from farpane.wire.sessions import Session
from farpane_backends.registry import multiplexers


@dataclass(frozen=True, slots=True)
class Services:
    config: Config
    access: Access
    roster: Roster
    starter: Starter
    outbox: Outbox
    conversations: Conversations
    chronicle: Chronicle
    places: Places
    push: Push
    consents: Consents
    fleet: Fleet

    def session(self, id: str) -> Session | None:
        """On any machine. None until its first look."""
        return self.fleet.session(id) or self.roster.session(id).described


@asynccontextmanager
async def run_services(
    read_ahead: Callable[[], Outlines], config: Config, state: sqlite3.Connection, access: Access
) -> AsyncIterator[Services]:
    agents = list(AGENTS.values())
    async with FileEvents() as files, anyio.create_task_group() as tasks:
        homes = Homes(state, AGENTS, config.profiles.values(), os.environ)
        conversations = Conversations(files, homes.readable)
        roster = Roster(multiplexers(os.environ), agents, conversations, files, tasks)
        outbox = Outbox(state, roster, conversations)
        chronicle = Chronicle(
            homes, Catalog(read_ahead), Notes(state), Search(state_folder() / "search.db"), roster
        )
        launcher = Launcher(roster, state_folder(), os.environ)
        starter = Starter(config, AGENTS, launcher, roster, chronicle, outbox)
        places = Places(state, config.allowed_roots)
        fleet = Fleet(Addresses(state), tasks)
        push = Push(state, roster, fleet, config, os.environ)
        consents = Consents(state, state_folder())
        outbox.changes.listen(push.notifier.notice_message)
        access.revocations.listen(push.notifier.bell.ring)
        if config.reject_unanswered_after:
            roster.accompany(partial(reject_unanswered, config.reject_unanswered_after, access.scribe.record))
        tasks.start_soon(conversations.run)
        tasks.start_soon(roster.run, os.environ)
        tasks.start_soon(outbox.run)
        tasks.start_soon(chronicle.run)
        tasks.start_soon(push.notifier.run)
        try:
            yield Services(
                config,
                access,
                roster,
                starter,
                outbox,
                conversations,
                chronicle,
                places,
                push,
                consents,
                fleet,
            )
        finally:
            tasks.cancel_scope.cancel()
