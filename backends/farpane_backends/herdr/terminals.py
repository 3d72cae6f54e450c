"""One server's terminals, by names that outlast a move and that a restart never reuses, unlike pane ids."""

import contextlib
import time
from pathlib import Path

import anyio
import psutil
from msgspec import Struct

from farpane_backends.herdr import devices
from farpane_backends.herdr.client import Client
from farpane_backends.herdr.replies import OnePane, PaneInfo, PaneList, Pong, Processes, ProcessInfo
from farpane_backends.protocol import Pane, PaneGone, Unreachable

_OLDEST_PROTOCOL = 20
_BACKSTOP = 60  # seconds between looks at a pane in which nothing seems to happen


class Terminal(Struct, frozen=True):
    info: PaneInfo
    pid: int
    device: Path | None

    @property
    def name(self) -> str:
        """With the pid, because herdr can start a new shell in a terminal whose program has exited."""
        return f"{self.info.terminal_id}-{self.pid}"

    @property
    def columns(self) -> int:
        return devices.columns(self.device) if self.device else 0

    @property
    def silent(self) -> bool:
        return self.device is not None and devices.last_output(self.device) is not None

    def pane(self) -> Pane:
        occupant = self.info.occupant
        output = devices.last_output(self.device) if self.device else 0
        signs = output, occupant, self.info.terminal_title, int(time.time()) // _BACKSTOP
        stirring = output is None or (occupant is not None and occupant.status == "working")
        return Pane(self.info.pane_id, self.name, self.pid, None if stirring else repr(signs), occupant)


def herdr_id(name: str) -> str:
    """The terminal's id in herdr, from our name for it."""
    return name.rpartition("-")[0]


class Terminals:
    def __init__(self, client: Client) -> None:
        self.known: dict[str, Terminal] = {}  # by name
        self.changed = anyio.Event()  # set, and replaced, when one comes, goes, moves or changes its agent
        self._client = client
        self._listing = anyio.Lock(fast_acquire=True)  # or an older list could replace a newer

    async def refresh(self) -> list[Terminal]:
        async with self._listing:
            if not self.known:
                await self._check_version()
            listed = (await self._client.ask("pane.list", PaneList)).panes
            old = {each.info.terminal_id: each for each in self.known.values() if psutil.pid_exists(each.pid)}
            old |= await self._meet([info for info in listed if info.terminal_id not in old])
            terminals = [
                Terminal(info, was.pid, was.device) for info in listed if (was := old.get(info.terminal_id))
            ]
            before = self._cast()
            self.known = {each.name: each for each in terminals}
            if self._cast() != before:
                self.changed.set()
                self.changed = anyio.Event()
            return terminals

    async def find(self, pane: Pane) -> tuple[Terminal, ProcessInfo]:
        """`pane` as it is now, wherever it has been moved to. Raises PaneGone."""
        with contextlib.suppress(PaneGone):
            return await self._confirm(pane.terminal)
        await self.refresh()
        return await self._confirm(pane.terminal)

    async def _confirm(self, name: str) -> tuple[Terminal, ProcessInfo]:
        if (known := self.known.get(name)) is None:
            raise PaneGone
        info = (await self._client.ask("pane.get", OnePane, pane_id=known.info.pane_id)).pane
        processes = await self._processes(info)
        if (info.terminal_id, processes.shell_pid) != (known.info.terminal_id, known.pid):
            raise PaneGone
        return Terminal(info, known.pid, known.device), processes

    async def _meet(self, strangers: list[PaneInfo]) -> dict[str, Terminal]:
        """Leaves out those with no process, such as one that herdr has yet to restore."""
        running = []
        for info in strangers:
            with contextlib.suppress(PaneGone):
                if pid := (await self._processes(info)).shell_pid:
                    running.append((info, pid))
        paths = await devices.devices([pid for _, pid in running]) if running else {}
        return {info.terminal_id: Terminal(info, pid, paths.get(pid)) for info, pid in running}

    async def _processes(self, info: PaneInfo) -> ProcessInfo:
        return (await self._client.ask("pane.process_info", Processes, pane_id=info.pane_id)).process_info

    async def _check_version(self) -> None:
        pong = await self._client.ask("ping", Pong)
        if pong.protocol < _OLDEST_PROTOCOL:
            raise Unreachable(f"herdr {pong.version[:20]} is too old. Farpane needs 0.8.2 or later.")

    def _cast(self) -> set[tuple[str, str, str | None]]:
        return {(name, each.info.pane_id, each.info.agent) for name, each in self.known.items()}
