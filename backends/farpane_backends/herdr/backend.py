"""One herdr server as a Backend."""

import contextlib
import os
import re
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from farpane_backends.herdr.client import Client
from farpane_backends.herdr.events import Follower
from farpane_backends.herdr.keys import inputs
from farpane_backends.herdr.replies import Applied, Done, PaneInfo, Read, Workspace
from farpane_backends.herdr.terminals import Terminals, herdr_id
from farpane_backends.protocol import (
    BackendError,
    Capture,
    Guard,
    NotRunning,
    Pane,
    PaneGone,
    ScreenChanged,
    Unreachable,
)

_STYLE = re.compile(r"\x1b\[[0-9;:]*m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")  # SGR, and OSC 8 links


class HerdrBackend:
    def __init__(self, address: str) -> None:
        self._client = Client(address)
        self._terminals = Terminals(self._client)
        usual = os.path.realpath(Path.home() / ".config/herdr/herdr.sock")
        self._command = "herdr" if address == usual else f"env HERDR_SOCKET_PATH={shlex.quote(address)} herdr"

    async def panes(self) -> list[Pane]:
        return [terminal.pane() for terminal in await self._terminals.refresh()]

    async def follow(self, on_change: Callable[[str | None], None]) -> None:
        await Follower(self._client, self._terminals, on_change).run()

    async def capture(self, pane: Pane) -> Capture:
        terminal, processes = await self._terminals.find(pane)
        info = terminal.info
        ansi = await self._screen(info)
        return Capture(
            ansi, terminal.columns, info.terminal_title or "", processes.foreground, None, info.occupant
        )

    async def write(self, pane: Pane, guard: Guard, pastes: Sequence[str], keys: Sequence[str]) -> None:
        begun = False
        try:
            for method, params in inputs(pastes, keys):
                await self._client.call(method, Done, pane_id=await self._last_look(pane, guard), **params)
                # From here on the rows change because of what we sent.
                begun, guard = True, Guard(guard.foreground)
        except ScreenChanged:
            if begun:
                raise Unreachable("Another program took the pane partway through the text.") from None
            raise

    async def leave_scrollback(self, pane: Pane) -> None:
        """Scrolling hinders nothing here: we read the live screen, and keys go straight to the program."""

    async def open(self, folder: Path, command: Sequence[str]) -> Pane:
        try:
            workspace = await self._client.call("workspace.create", Workspace, cwd=str(folder), focus=False)
        except NotRunning:
            raise BackendError("herdr is not running. Start it, then try again.") from None
        # A workspace begins with the user's shell. Only a layout takes a command, so one replaces that tab.
        # herdr would start it in $HOME if the folder were missing.
        enter = ["/bin/sh", "-c", 'cd "$0" && exec "$@"', str(folder), *command]
        shell = workspace.root_pane
        try:
            applied = await self._client.call(
                "layout.apply",
                Applied,
                tab_id=shell.tab_id,
                root={"type": "pane", "command": enter},
                focus=False,
            )
        except BackendError:
            with contextlib.suppress(BackendError):
                await self._client.call("pane.close", Done, pane_id=shell.pane_id)
            raise
        for pane in await self.panes():
            if pane.id == applied.layout.focused_pane_id:
                return pane
        raise PaneGone

    async def close(self, pane: Pane) -> None:
        with contextlib.suppress(PaneGone):
            terminal, _ = await self._terminals.find(pane)
            await self._client.call("pane.close", Done, pane_id=terminal.info.pane_id)

    def attach_command(self, pane: Pane) -> str:
        return f"{self._command} terminal attach {shlex.quote(herdr_id(pane.terminal))}"

    async def _last_look(self, pane: Pane, guard: Guard) -> str:
        """The pane's present id, if it passes `guard`. The screen is read last, to be the freshest."""
        terminal, processes = await self._terminals.find(pane)
        if processes.foreground != guard.foreground:
            raise ScreenChanged
        if guard.rows:
            lines = dict(enumerate(_STYLE.sub("", await self._screen(terminal.info)).split("\n")))
            if any(lines.get(row, "").rstrip(" ") != guard.lines[row].rstrip(" ") for row in guard.rows):
                raise ScreenChanged
        return terminal.info.pane_id

    async def _screen(self, info: PaneInfo) -> str:
        rows = info.scroll.viewport_rows if info.scroll else None  # herdr may leave it out
        # "visible" follows the user's scrolling, and "detection" has no styles.
        # As text, "recent" can make herdr scroll the user's pane. As ANSI it never does.
        reply = await self._client.ask(
            "pane.read",
            Read,
            pane_id=info.pane_id,
            source="recent" if rows else "detection",
            format="ansi",
            lines=rows,
        )
        ansi = reply.read.text.replace("\r\n", "\n")
        return ansi + "\n" * ((rows or 0) - 1 - ansi.count("\n"))  # it leaves out blank rows at the bottom
