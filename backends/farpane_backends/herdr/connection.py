"""A connection to herdr's socket, which is only ever good for one request."""

import resource
import socket
from contextlib import ExitStack

import anyio
from anyio.abc import ByteReceiveStream

_TRIES = 8


def begin(address: str, request: bytes) -> tuple[socket.socket, bytes]:
    """Connect and write at once, for herdr sleeps 100 ms if it finds nothing. Returns what did not fit, too.

    Connecting wakes it, and on a busy machine it then often runs in our place and looks too soon.
    Such a socket is dropped unused, so no request is ever sent twice.
    """
    tries = 0
    while True:
        tries += 1
        with ExitStack() as unused:
            connection = unused.enter_context(socket.socket(socket.AF_UNIX))
            connection.setblocking(False)
            before = _context_switches()
            connection.connect(address)
            if _context_switches() == before or tries == _TRIES:
                sent = connection.send(request)
                unused.pop_all()
                return connection, request[sent:]


class Connection(ByteReceiveStream):
    """anyio's own stream yields to other tasks between connecting and writing."""

    def __init__(self, address: str, request: bytes) -> None:
        self._socket, self._unsent = begin(address, request)

    async def receive(self, max_bytes: int = 65536) -> bytes:
        while self._unsent:
            await anyio.wait_writable(self._socket)
            self._unsent = self._unsent[self._socket.send(self._unsent) :]
        await anyio.wait_readable(self._socket)
        if data := self._socket.recv(max_bytes):
            return data
        raise anyio.EndOfStream

    async def aclose(self) -> None:
        self._socket.close()


def _context_switches() -> int:
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_nvcsw + usage.ru_nivcsw
