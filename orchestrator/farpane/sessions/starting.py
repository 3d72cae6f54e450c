"""Starting an agent in a new pane."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

import anyio

from farpane.agents.protocol import Agent
from farpane.refusal import Refusal
from farpane.sessions.roster import Roster
from farpane.sessions.session import LiveSession
from farpane_backends.protocol import BackendError, NotRunning, PaneGone

STARTED = "FARPANE_STARTED"  # in the environment of an agent that Farpane started
_PATIENCE = 30.0


class Starter:
    def __init__(
        self, roster: Roster, agents: Mapping[str, Agent], roots: Sequence[str], environ: Mapping[str, str]
    ) -> None:
        self._roster, self._agents, self._roots = roster, agents, roots
        self._shell = environ.get("SHELL") or "/bin/sh"

    def agent(self, name: str) -> Agent:
        if name not in self._agents:
            raise Refusal("unknown_agent", f"The agents are {', '.join(self._agents)}.")
        return self._agents[name]

    async def start(self, cwd: str, agent: Agent, backend: str | None) -> LiveSession:
        folder = self._folder(cwd)
        host = self._roster.discovery.host_for_new_panes(backend)
        # An interactive login shell, so that the user's own PATH and proxy apply.
        command = ["env", f"{STARTED}=1", self._shell, "-l", "-i", "-c", f"exec {shlex.join(agent.command)}"]
        try:
            pane = await host.backend.open(folder, command)
            with anyio.move_on_after(_PATIENCE):
                while (session := self._roster.in_pane(pane)) is None:
                    await host.backend.capture(pane)  # raises once the shell has given up
                    await host.rescan(thorough=True).wait()
                    await anyio.sleep(0.05)
                return session
        except BackendError as error:
            if isinstance(error, PaneGone | NotRunning):  # a server ends with its last pane
                missing = (
                    f"{agent.label} did not start. Check that `{agent.command[0]}` runs in a new terminal."
                )
                raise Refusal("agent_missing", missing) from None
            raise Refusal("backend_unreachable", str(error)) from None
        raise Refusal(
            "agent_missing", f"{agent.label} has not started yet in pane {pane.id}. Look at it there."
        )

    def _folder(self, cwd: str) -> Path:
        try:
            if not (folder := Path(cwd).expanduser()).is_absolute():
                raise Refusal("bad_folder", "Give the folder as a whole path, from / or ~.")
            folder = folder.resolve()
        except (ValueError, RuntimeError, OSError):
            raise Refusal("bad_folder", "That is not a folder's name.") from None
        if not any(folder.is_relative_to(Path(root).expanduser().resolve()) for root in self._roots):
            raise Refusal("outside_roots", f"{cwd} is outside the folders in the allowed_roots setting.")
        if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            raise Refusal("bad_folder", f"There is no folder {cwd}.")
        return folder
