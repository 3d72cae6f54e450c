"""The agents' config folders: the default ones, those of profiles, and any that a session has shown."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from farpane.agents.history import History
from farpane.agents.protocol import Agent
from farpane.agents.transcripts import Transcripts
from farpane.config import Profile


class Home(NamedTuple):
    agent: Agent
    history: History
    transcripts: Transcripts
    path: Path

    @classmethod
    def of(cls, agent: Agent, path: Path) -> "Home | None":
        """None for an agent whose conversations we cannot read."""
        if agent.history is None or agent.transcripts is None:
            return None
        return cls(agent, agent.history, agent.transcripts, path)


class Homes:
    def __init__(
        self,
        state: sqlite3.Connection,
        agents: Mapping[str, Agent],
        profiles: Iterable[Profile],
        environ: Mapping[str, str],
    ) -> None:
        self._state = state
        self._homes: dict[tuple[str, str], Home] = {}
        self.readable: list[tuple[Transcripts, Path]] = []  # grows as homes are found
        for agent in agents.values():
            self._add(agent, agent.home(environ))
        for profile in profiles:
            agent = agents[profile.agent]
            self._add(agent, agent.home({**environ, **profile.environment}))
        for name, path in state.execute("SELECT agent, path FROM homes").fetchall():
            if name in agents:
                self._add(agents[name], Path(os.fsdecode(path)))

    def __iter__(self) -> Iterator[Home]:
        return iter(list(self._homes.values()))

    def remember(self, agent: Agent, path: Path) -> None:
        """Keep a session's own home in history after the session has ended."""
        if self._add(agent, path):
            self._state.execute("INSERT OR IGNORE INTO homes VALUES (?, ?)", (agent.name, bytes(path)))

    def _add(self, agent: Agent, path: Path) -> bool:
        key = agent.name, os.path.realpath(path)
        if key in self._homes or (home := Home.of(agent, path)) is None:
            return False
        self._homes[key] = home
        self.readable.append((home.transcripts, path))
        return True
