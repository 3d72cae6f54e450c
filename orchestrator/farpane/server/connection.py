"""One WebSocket client, from its handshake to the end of its last call."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, cast

import anyio
from anyio.abc import TaskGroup
from anyio.lowlevel import checkpoint
from litestar import WebSocket
from litestar.exceptions import WebSocketDisconnect

from farpane.feed import Feed
from farpane.server.calls import Watcher
from farpane.server.watches import Backlog, SocketWatcher, Watches
from farpane.wire.base import Wire

REVOKED = (4401, "This device was revoked.")
TOO_SLOW = (1013, "This client fell too far behind. Connect again.")
CLOSE_SECONDS = 1

# uvicorn raises OSError on a lost socket, and RuntimeError on one that its keepalive has just closed.
_GONE = (WebSocketDisconnect, OSError, RuntimeError)


class Connection:
    def __init__(
        self,
        socket: WebSocket[Any, Any, Any],
        answer: Callable[[bytes, Watcher], Awaitable[bytes | None]],
        encode: Callable[[Wire], str],
        is_revoked: Callable[[], bool],
    ) -> None:
        self._socket = socket
        self._answer = answer
        self._encode = encode
        self._is_revoked = is_revoked
        self._watches = Watches()
        self._backlog = Backlog(lambda: self._end(TOO_SLOW))
        self._traffic = anyio.create_task_group()
        self._close_with: tuple[int, str] | None = None

    async def serve(self, revocations: Feed[None]) -> None:
        await self._socket.accept()
        # Calls have a group of their own and outlive the traffic: one may be halfway through typing.
        async with anyio.create_task_group() as calls:
            stop_listening = revocations.listen(self._end_if_revoked)
            try:
                async with self._traffic:
                    self._traffic.start_soon(self._read, calls)
                    self._traffic.start_soon(self._write)
                    self._end_if_revoked()  # during the handshake
            finally:
                stop_listening()
                self._watches.close()
            if self._close_with:
                with anyio.move_on_after(CLOSE_SECONDS), suppress(*_GONE):
                    await self._socket.close(*self._close_with)

    def _end(self, close_with: tuple[int, str] | None = None) -> None:
        self._close_with = self._close_with or close_with
        self._traffic.cancel_scope.cancel()

    async def _read(self, calls: TaskGroup) -> None:
        while (event := await self._socket.receive())["type"] == "websocket.receive":
            if self._is_revoked():
                return self._end(REVOKED)
            data = cast(dict[str, Any], event)
            frame = data.get("bytes") or (data.get("text") or "").encode()
            calls.start_soon(self._call, frame, SocketWatcher(self._watches, self._backlog, self._encode))
            await checkpoint()  # so that a burst of quick calls is answered as it is read
        return self._end()

    async def _call(self, frame: bytes, watcher: SocketWatcher) -> None:
        watcher.respond(await self._answer(frame, watcher))

    async def _write(self) -> None:
        with suppress(*_GONE):
            while True:
                await self._socket.send_text(await self._backlog.take())
        self._end()

    def _end_if_revoked(self, _: None = None) -> None:
        if self._is_revoked():
            self._end(REVOKED)
