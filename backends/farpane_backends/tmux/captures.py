"""Captures asked for at the same moment share one tmux process: ten cost about as much as one."""

import secrets
from dataclasses import dataclass, field

import anyio
import anyio.lowlevel

from farpane_backends.protocol import BackendError, Capture, Hindrance, Pane, PaneGone, Unreachable
from farpane_backends.tmux.client import Client
from farpane_backends.tmux.guard import TERMINAL

_FLAGS: dict[str, Hindrance] = {
    "#{pane_in_mode}": "scrollback",
    "#{pane_synchronized}": "mirrored",
    "#{pane_input_off}": "locked",
}
# tmux fills in the most recently used client of the pane's session, or of any session if that has none.
_TOUCHED = "#{?#{&&:#{session_attached},#{&&:#{window_active},#{pane_active}}},#{client_activity},}"
_FACTS = [
    TERMINAL,
    "#{pane_dead}",
    "#{pane_width}",
    "#{pane_current_command}",
    "#{pane_title}",
    _TOUCHED,
    *_FLAGS,
]
_MOST = 24  # to a call: a tmux command is limited to 16 kB


@dataclass
class _Batch:
    panes: list[Pane] = field(default_factory=list)
    captures: dict[str, Capture] = field(default_factory=dict)
    error: BackendError | None = None
    done: anyio.Event = field(default_factory=anyio.Event)


class Captures:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._filling: _Batch | None = None

    async def capture(self, pane: Pane) -> Capture:
        if (batch := self._filling) and len(batch.panes) < _MOST:
            batch.panes.append(pane)
            await batch.done.wait()
        else:
            batch = self._filling = _Batch([pane])
            with anyio.CancelScope(shield=True):  # others wait on this task
                await self._run(batch)
        if batch.error:
            raise batch.error
        if pane.terminal not in batch.captures:
            raise PaneGone
        return batch.captures[pane.terminal]

    async def _run(self, batch: _Batch) -> None:
        await anyio.lowlevel.checkpoint()
        if self._filling is batch:
            self._filling = None
        try:
            left = batch.panes
            while left:
                left = left[await self._read(left, batch.captures) :]
        except BackendError as error:
            batch.error = error
        finally:
            batch.done.set()

    async def _read(self, panes: list[Pane], captures: dict[str, Capture]) -> int:
        """Capture panes in order, up to the first that is gone. Returns how many were dealt with."""
        mark = secrets.token_hex(6)  # no screen can imitate it
        trailer = "".join(mark + fact for fact in _FACTS)
        output = await self._client.run(
            *(
                command
                for pane in panes
                for command in (
                    ("capture-pane", "-p", "-e", "-t", pane.id),
                    ("display-message", "-p", "-t", pane.id, trailer),
                )
            )
        )
        rows: list[str] = []
        read = 0
        for line in output.lines:
            if not line.startswith(mark):
                rows.append(line)
                continue
            _, terminal, dead, width, foreground, title, touched, *flags = line.split(mark)
            if dead == "0":
                raised = (name for name, flag in zip(_FLAGS.values(), flags, strict=True) if flag != "0")
                captures[terminal] = Capture(
                    "\n".join(rows),
                    int(width),
                    title,
                    foreground,
                    next(raised, None),
                    touched=int(touched or 0) or None,
                )
            rows = []
            read += 1
        if read < len(panes) and "can't find" not in output.error and "no current" not in output.error:
            raise Unreachable(f"tmux could not read the pane: {output.error}")
        return read + 1
