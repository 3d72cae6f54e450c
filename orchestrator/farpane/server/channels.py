"""The two ways that frames travel between a client and its Connection."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Protocol, cast

import anyio
from anyio.abc import ByteStream
from anyio.streams.buffered import BufferedByteReceiveStream
from litestar import WebSocket
from litestar.exceptions import WebSocketDisconnect

from farpane.server.rpc import READ_LIMIT


class Farewell(NamedTuple):
    """Why the server ends a connection, as a WebSocket's close frame gives it."""

    code: int
    reason: str


class Channel(Protocol):
    """`receive` and `send` raise EOFError once the client has gone."""

    async def receive(self) -> bytes: ...

    async def send(self, frame: str) -> None: ...

    async def close(self, farewell: Farewell) -> None: ...


class WebSocketChannel:
    # uvicorn raises OSError on a lost socket, and RuntimeError on one that its keepalive has just closed.
    _GONE = (WebSocketDisconnect, OSError, RuntimeError)

    def __init__(self, accepted: WebSocket[Any, Any, Any]) -> None:
        self._socket = accepted

    async def receive(self) -> bytes:
        event = cast(dict[str, Any], await self._socket.receive())
        if event["type"] != "websocket.receive":
            raise EOFError
        return event.get("bytes") or (event.get("text") or "").encode()

    async def send(self, frame: str) -> None:
        with _as_eof(self._GONE):
            await self._socket.send_text(frame)

    async def close(self, farewell: Farewell) -> None:
        with suppress(*self._GONE):
            await self._socket.close(*farewell)


class LineChannel:
    """One frame to a line. Encoded JSON holds no newline of its own."""

    _GONE = (anyio.IncompleteRead, anyio.BrokenResourceError)

    def __init__(self, stream: ByteStream) -> None:
        self._stream = stream
        self._lines = BufferedByteReceiveStream(stream)
        self._overrun = False

    async def receive(self) -> bytes:
        """A line that is too long to read is the last. Its start is passed on, to be refused."""
        if self._overrun:
            raise EOFError
        try:
            with _as_eof(self._GONE):
                return await self._lines.receive_until(b"\n", READ_LIMIT)
        except anyio.DelimiterNotFound:
            self._overrun = True
            return self._lines.buffer

    async def send(self, frame: str) -> None:
        with _as_eof(self._GONE):
            await self._stream.send(f"{frame}\n".encode())

    async def close(self, farewell: Farewell) -> None:
        await self._stream.aclose()


@contextmanager
def _as_eof(errors: tuple[type[Exception], ...]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise EOFError from error
