"""The long-lived parts of the server, put together."""

import os
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import anyio

from farpane.agents.registry import AGENTS
from farpane.config import Config
from farpane.conversations.library import Conversations
from farpane.files import FileEvents
from farpane.messages.outbox import Outbox
from farpane.sessions.expiry import reject_unanswered
from farpane.sessions.roster import Roster
from farpane.sessions.starting import Starter
from farpane_backends.registry import multiplexers


@dataclass(frozen=True, slots=True)
class Services:
    config: Config
    roster: Roster
    starter: Starter
    outbox: Outbox
    conversations: Conversations


@asynccontextmanager
async def run_services(config: Config, state: sqlite3.Connection) -> AsyncIterator[Services]:
    agents = list(AGENTS.values())
    async with FileEvents() as files, anyio.create_task_group() as tasks:
        homes = [(agent.transcripts, agent.home(os.environ)) for agent in agents if agent.transcripts]
        conversations = Conversations(files, homes)
        roster = Roster(multiplexers(os.environ), agents, conversations, files, tasks)
        outbox = Outbox(state, roster, conversations)
        starter = Starter(roster, AGENTS, config.allowed_roots, os.environ)
        if config.reject_unanswered_after:
            roster.accompany(partial(reject_unanswered, config.reject_unanswered_after))
        tasks.start_soon(conversations.run)
        tasks.start_soon(roster.run, os.environ)
        tasks.start_soon(outbox.run)
        try:
            yield Services(config, roster, starter, outbox, conversations)
        finally:
            tasks.cancel_scope.cancel()
