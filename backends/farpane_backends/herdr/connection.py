"""A connection to herdr's socket, which is only ever good for one request.

herdr sleeps for 100 ms if it finds a new connection empty. Connecting wakes it, and on a busy machine it then
often runs in our place and looks before we can write. Such a socket is dropped unused, so nothing goes twice.
"""

import resource
import socket
from contextlib import ExitStack

import anyio
from anyio.abc import ByteReceiveStream

_PAUSES = (0, 0.001, 0.002, 0.003, 0.004)  # a thread that has rested is less likely to be displaced
_OURSELVES = getattr(resource, "RUSAGE_THREAD", resource.RUSAGE_SELF)


class Connection(ByteReceiveStream):
    """anyio's own stream would let other tasks run between connecting and writing."""

    def __init__(self, connected: socket.socket, request: bytes) -> None:
        self._socket = connected
        self._unsent = request[connected.send(request) :]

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


async def connect(address: str, request: bytes) -> Connection:
    pauses = list(_PAUSES)
    while True:
        with ExitStack() as unused:
            candidate = unused.enter_context(socket.socket(socket.AF_UNIX))
            candidate.setblocking(False)
            before = _context_switches()
            candidate.connect(address)
            if _context_switches() == before or not pauses:
                connection = Connection(candidate, request)
                unused.pop_all()
                return connection
        await anyio.sleep(pauses.pop(0))


def _context_switches() -> int:
    usage = resource.getrusage(_OURSELVES)
    return usage.ru_nvcsw + usage.ru_nivcsw
