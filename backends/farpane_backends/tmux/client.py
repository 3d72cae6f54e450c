"""Running tmux commands, several to a process, off the event loop."""

import socket
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import anyio
import anyio.to_thread
from libtmux import Server
from libtmux.exc import TmuxCommandNotFound

from farpane_backends.protocol import NotRunning, Unreachable

Command = Sequence[str]

PATIENCE = 4.0
_HUNG = "tmux is not answering. Its sessions return when it does."
_ABSENT = "tmux is not running."


class Output(NamedTuple):
    """tmux stops at the first command that fails, so `lines` is what those before it printed."""

    lines: list[str]
    error: str


class Client:
    def __init__(self, address: str) -> None:
        self._address = address
        self._server = Server(socket_path=address)
        # Threads of its own, so that a hung server cannot starve another.
        self._threads = anyio.CapacityLimiter(4)
        self._overdue: threading.Event | None = None
        self._answered = False

    async def run(self, *commands: Command, may_start: bool = False) -> Output:
        """With `may_start`, the commands are ones that start a server if there is none."""
        # libtmux cannot time out, so a hung call keeps its thread. Start no more until it is back.
        if self._overdue and not self._overdue.is_set():
            raise Unreachable(_HUNG)
        # An argument that ends in ";" would end its command.
        quoted = ([word[:-1] + "\\;" if word.endswith(";") else word for word in each] for each in commands)
        words = [word for command in quoted for word in (";", *command)][1:]
        returned = threading.Event()

        def call() -> Output:
            try:
                return self._call(words, may_start)
            finally:
                returned.set()

        async with self._threads:
            with anyio.move_on_after(PATIENCE):
                return await anyio.to_thread.run_sync(
                    call, abandon_on_cancel=True, limiter=anyio.CapacityLimiter(1)
                )
        self._overdue = returned
        raise Unreachable(_HUNG)

    def _call(self, words: list[str], may_start: bool) -> Output:
        # Dead servers leave their sockets behind, and knocking is far cheaper than starting a client.
        if not (self._answered or may_start or self._listening()):
            raise NotRunning(_ABSENT)
        try:
            if may_start:  # tmux makes this folder only for a socket that it names itself
                Path(self._address).parent.mkdir(mode=0o700, exist_ok=True)
            # Without -u, tmux prints "_" for every non-ASCII character unless the locale is UTF-8.
            done = self._server.cmd("-u", *words)
        except TmuxCommandNotFound:
            raise NotRunning("tmux is not installed.") from None
        except OSError as error:
            raise Unreachable(f"tmux could not be run: {error.strerror}.") from None
        self._answered = not done.stderr or self._listening()
        if not self._answered:
            raise NotRunning(_ABSENT)
        return Output(done.stdout, " ".join(done.stderr))

    def _listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as knock:
            try:
                knock.connect(self._address)
            except OSError:
                return False
        return True
