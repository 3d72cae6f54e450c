"""Running an agent in a new pane, through the user's login shell."""

import contextlib
import json
import os
import pwd
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import anyio

from farpane.agents.protocol import Agent
from farpane.history.homes import Home
from farpane.refusal import Refusal
from farpane.sessions.provenance import PANE_PID
from farpane.sessions.roster import Roster
from farpane.sessions.scanner import Scanner
from farpane.sessions.session import LiveSession
from farpane.starting import usher
from farpane.terminal.screen import parse
from farpane_backends.protocol import BackendError, NotRunning, Pane, PaneGone

PATIENCE = 30.0
# An agent that dislikes its arguments exits before it draws anything. One that has lasted this long
# with a screen that we cannot read is a session all the same.
_PROBATION = 3.0
# Every shell reads single quotes alike, but not variables, so those are left to sh.
_HAND_OVER = f"""exec /bin/sh -c 'exec "${usher.PYTHON}" -I -S "${usher.SCRIPT}"'"""


class Order(NamedTuple):
    agent: Agent
    arguments: Sequence[str]
    environment: Mapping[str, str]
    home: Home | None = None  # the config folder that it must have, whatever the shell says


class Launcher:
    def __init__(self, roster: Roster, private_folder: Path, environ: Mapping[str, str]) -> None:
        self._roster, self._private_folder, self._environ = roster, private_folder, environ

    async def launch(self, scanner: Scanner, folder: Path, order: Order) -> LiveSession:
        """Returns once the agent is up. After a Refusal its pane is closed."""
        pane = None
        with self._order_file(self._written(folder, order)) as file:
            try:
                pane = await scanner.backend.open(folder, self._command(file))
                with anyio.move_on_after(PATIENCE):
                    return await self._arrival(scanner, pane)
                refusal = await _stalled(scanner, pane, order.agent, file)
            except (PaneGone, NotRunning):  # a server ends with its last pane
                refusal = _exited(order.agent, file)
            except BackendError as error:
                refusal = Refusal("backend_unreachable", str(error))
        if pane:
            with contextlib.suppress(BackendError):
                await scanner.backend.close(pane)
        raise refusal

    @contextlib.contextmanager
    def _order_file(self, text: str) -> Iterator[Path]:
        with contextlib.ExitStack() as cleanup:
            try:
                scratch = cleanup.enter_context(TemporaryDirectory(prefix="start-", dir=self._private_folder))
                (file := Path(scratch, "order")).write_text(text)
            except OSError as error:
                raise Refusal(
                    "storage", f"Farpane cannot use {self._private_folder}: {error.strerror}."
                ) from error
            yield file

    def _command(self, order: Path) -> list[str]:
        shell = self._environ.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell
        # Interactive too, since many set their PATH only then. csh takes -l only as its sole option.
        options = ["-i"] if shell.endswith("csh") else ["-l", "-i"]
        told = {usher.ORDER: order, usher.PYTHON: sys.executable, usher.SCRIPT: usher.__file__}
        return [
            "env",
            *(f"{name}={value}" for name, value in told.items()),
            shell,
            *options,
            "-c",
            _HAND_OVER,
        ]

    def _written(self, folder: Path, order: Order) -> str:
        home = order.home and {
            "variable": order.home.history.home_variable,
            "wanted": str(order.home.path),
            "usual": str(order.agent.home({})),
        }
        return json.dumps(
            {
                "folder": str(folder),
                "command": [*order.agent.command, *order.arguments],
                "environment": order.environment,
                "pid_variable": PANE_PID,
                "home": home,
            }
        )

    async def _arrival(self, scanner: Scanner, pane: Pane) -> LiveSession:
        while True:
            await scanner.rescan(thorough=True).wait()
            if session := self._roster.in_pane(pane):
                with contextlib.suppress(Refusal):
                    look = await session.lookout.look()
                    if look.reading.status != "unknown" or look.at - session.began > _PROBATION:
                        return session
            elif all(each.terminal != pane.terminal for each in await scanner.backend.panes()):
                raise PaneGone
            await anyio.sleep(0.05)


def _exited(agent: Agent, order: Path) -> Refusal:
    """The pane's last words are never quoted: an agent's complaint may repeat a profile's arguments."""
    check = f"Check that `{agent.command[0]}` runs in a new terminal"
    if order.exists():
        return Refusal(
            "shell_failed", "Your login shell ended before it ran the agent. Check its start-up files."
        )
    if (failure := order.with_name(usher.FAILURE)).exists():
        return Refusal("agent_missing", f"{agent.label} could not be run: {failure.read_text()}. {check}.")
    return Refusal(
        "agent_failed", f"{agent.label} ended as soon as it began. {check}, with any profile's settings."
    )


async def _stalled(scanner: Scanner, pane: Pane, agent: Agent, order: Path) -> Refusal:
    capture = await scanner.backend.capture(pane)
    late = f"{agent.label} did not start within {PATIENCE:.0f} seconds."
    if not await anyio.Path(order).exists():
        return Refusal("agent_failed", f"{late} Check that `{agent.command[0]}` runs in a new terminal.")
    shown = [line.text.strip() for line in parse(capture.ansi, capture.columns).lines if line.text]
    stuck = f" It is waiting at “{shown[-1]}”." if shown else ""
    return Refusal("shell_failed", f"{late} Your login shell has not finished its start-up files.{stuck}")
