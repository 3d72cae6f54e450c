"""One tmux server as a Backend."""

import os
import secrets
import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from farpane_backends.protocol import Capture, Guard, Pane, PaneGone, ScreenChanged, Unreachable
from farpane_backends.tmux.captures import Captures
from farpane_backends.tmux.client import Client, Command
from farpane_backends.tmux.guard import TERMINAL, condition

_KEYS = {
    "escape": "Escape", "tab": "Tab", "shift+tab": "BTab", "enter": "Enter", "space": "Space",
    "backspace": "BSpace", "up": "Up", "down": "Down", "left": "Left", "right": "Right",
    "pageup": "PPage", "pagedown": "NPage", "home": "Home", "end": "End",
}  # fmt: skip
_SIZE = ("-x", "120", "-y", "40")
_PASTES_TO_A_CALL = 40  # a tmux command is limited to 16 kB


class TmuxBackend:
    def __init__(self, address: str) -> None:
        self._client = Client(address)
        self._captures = Captures(self._client)
        usual = os.path.realpath(f"/tmp/tmux-{os.getuid()}/default")
        self._command = "tmux" if address == usual else shlex.join(["tmux", "-S", address])

    async def panes(self) -> list[Pane]:
        facts = f"#{{pane_id}} {TERMINAL} #{{pane_pid}} #{{window_activity}} #{{pane_dead}}"
        # Activity is stamped in whole seconds, so this second's stamp may yet cover more output.
        now = int(time.time())
        output = await self._client.run(("list-panes", "-a", "-F", facts))
        if output.error and "no current" not in output.error:  # a server with no sessions
            raise Unreachable(f"tmux could not list its panes: {output.error}")
        panes = {  # by id, because a window linked to two sessions is listed twice
            pane: Pane(pane, terminal, int(pid), activity if int(activity) < now else None)
            for pane, terminal, pid, activity, dead in map(str.split, output.lines)
            if dead == "0"
        }
        return list(panes.values())

    async def follow(self, on_change: Callable[[str | None], None]) -> None:
        """tmux tells only attached clients of changes."""

    async def capture(self, pane: Pane) -> Capture:
        return await self._captures.capture(pane)

    async def write(self, pane: Pane, guard: Guard, pastes: Sequence[str], keys: Sequence[str]) -> None:
        begun = False
        try:
            while len(pastes) > _PASTES_TO_A_CALL:
                await self._write(pane, guard, pastes[:_PASTES_TO_A_CALL], ())
                # From here on the rows change because of what we pasted.
                begun, guard, pastes = True, Guard(guard.foreground), pastes[_PASTES_TO_A_CALL:]
            await self._write(pane, guard, pastes, keys)
        except ScreenChanged:
            if begun:
                raise Unreachable("The pane stopped taking input partway through the text.") from None
            raise

    async def leave_scrollback(self, pane: Pane) -> None:
        if (await self._client.run(("copy-mode", "-q", "-t", pane.id))).error:
            raise PaneGone

    async def open(self, folder: Path, command: Sequence[str]) -> Pane:
        # `new-session -c` would expand the folder as a format. Here it is only ever an argument.
        enter = ("/bin/sh", "-c", 'cd "$0" && exec "$@"', str(folder), *command)
        facts = f"#{{pane_id}} {TERMINAL} #{{pane_pid}} #{{version}}"
        output = await self._client.run(
            ("new-session", "-d", *_SIZE, "-P", "-F", facts, "--", *enter), may_start=True
        )
        if not output.lines:
            raise Unreachable(f"tmux could not open a pane: {output.error}")
        pane, terminal, pid, version = output.lines[-1].split()
        if version == "3.2a":  # it ignores the size of a detached session
            await self._client.run(
                ("resize-window", "-t", pane, *_SIZE),
                ("set-option", "-wu", "-t", pane, "window-size"),  # so that it follows a client again
            )
        return Pane(pane, terminal, int(pid))

    async def close(self, pane: Pane) -> None:
        same = f"#{{==:{TERMINAL},{pane.terminal}}}"
        await self._client.run(("if-shell", "-F", "-t", pane.id, same, f"kill-pane -t {pane.id}"))

    def attach_command(self, pane: Pane) -> str:
        return f"{self._command} attach -t {pane.id}"

    async def _write(self, pane: Pane, guard: Guard, pastes: Sequence[str], keys: Sequence[str]) -> None:
        prefix = f"farpane-{secrets.token_hex(4)}"
        buffers = [f"{prefix}-{n}" for n in range(len(pastes))]
        then = [f"paste-buffer -p -d -b {name} -t {pane.id}" for name in buffers]
        if keys:
            then.append(_pressing(pane, keys))
        otherwise = [f"delete-buffer -b {name}" for name in buffers]
        guarded = (
            *("if-shell", "-F", "-t", pane.id, condition(pane, guard)),
            " ; ".join([*then, "display-message -p written"]),
            " ; ".join([*otherwise, "display-message -p refused"]),
        )
        if pastes:
            with _loading(dict(zip(buffers, pastes, strict=True))) as loads:
                output = await self._client.run(*loads, guarded)
        else:
            output = await self._client.run(guarded)
        if output.lines == ["refused"] or "can't find" in output.error:
            await self.capture(pane)  # raises if the cause is that the pane is gone
            raise ScreenChanged
        if output.lines != ["written"]:
            raise Unreachable(f"tmux did not confirm the keys: {output.error}")


@contextmanager
def _loading(buffers: dict[str, str]) -> Iterator[list[Command]]:
    """libtmux gives tmux no standard input, so text reaches its buffers through short-lived private files."""
    with TemporaryDirectory(prefix="farpane-") as folder:
        for name, text in buffers.items():
            Path(folder, name).write_bytes(text.encode())
        yield [("load-buffer", "-b", name, f"{folder}/{name}") for name in buffers]


def _pressing(pane: Pane, keys: Sequence[str]) -> str:
    """From 3.7, tmux refuses keys if the client that it picks is read-only. From 3.4, we can name none."""
    words = f"-t {pane.id} {' '.join(map(_key, keys))}"
    return f"if-shell -F '#{{m:3.[23]*,#{{version}}}}' 'send-keys {words}' 'send-keys -c nobody {words}'"


def _key(name: str) -> str:
    if name in _KEYS:
        return _KEYS[name]
    if len(name) == 1 and name.isalnum():
        return name
    modifier, _, key = name.partition("+")
    return {"ctrl": "C-", "shift": "S-"}[modifier] + _key(key)
