"""The long-lived parts of the server, put together."""

import os
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import anyio

from farpane.agents.registry import AGENTS
from farpane.config import Config
from farpane.conversations.library import Conversations
from farpane.files import FileEvents
from farpane.messages.outbox import Outbox
from farpane.sessions.roster import Roster
from farpane_backends.registry import multiplexers


@dataclass(frozen=True, slots=True)
class Services:
    roster: Roster
    outbox: Outbox
    conversations: Conversations


@asynccontextmanager
async def run_services(config: Config, state: sqlite3.Connection) -> AsyncIterator[Services]:
    agents = list(AGENTS.values())
    async with FileEvents() as files, anyio.create_task_group() as tasks:
        conversations = Conversations(
            files, [(agent.transcripts, agent.home(os.environ)) for agent in agents]
        )
        roster = Roster(multiplexers(os.environ), agents, conversations, files, tasks)
        outbox = Outbox(state, roster, conversations)
        tasks.start_soon(conversations.run)
        tasks.start_soon(roster.run, os.environ)
        tasks.start_soon(outbox.run)
        try:
            yield Services(roster, outbox, conversations)
        finally:
            tasks.cancel_scope.cancel()
