"""One connected client, from its first frame to the end of its last call."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import anyio
from anyio.abc import TaskGroup
from anyio.lowlevel import checkpoint

from farpane.feed import Feed
from farpane.server.calls import Watcher
from farpane.server.channels import Channel, Farewell
from farpane.server.watches import Backlog, SocketWatcher, Watches
from farpane.wire.base import Wire

TOO_SLOW = Farewell(1013, "This client fell too far behind. Connect again.")
CLOSE_SECONDS = 1


class Connection:
    def __init__(
        self,
        channel: Channel,
        answer: Callable[[bytes, Watcher], Awaitable[bytes | None]],
        encode: Callable[[Wire], str],
        unwelcome: Callable[[], Farewell | None],
    ) -> None:
        self._channel = channel
        self._answer = answer
        self._encode = encode
        self._unwelcome = unwelcome
        self._watches = Watches()
        self._backlog = Backlog(lambda: self._end(TOO_SLOW))
        self._traffic = anyio.create_task_group()
        self._farewell: Farewell | None = None

    async def serve(self, *doubts: Feed[None]) -> None:
        """Asks whether the client is still welcome before each frame, and on any news from `doubts`."""
        # Calls have a group of their own and outlive the traffic: one may be halfway through typing.
        async with anyio.create_task_group() as calls:
            listening = [feed.listen(self._end_if_unwelcome) for feed in doubts]
            try:
                async with self._traffic:
                    self._traffic.start_soon(self._read, calls)
                    self._traffic.start_soon(self._write)
                    self._end_if_unwelcome()  # during the handshake
            finally:
                for stop_listening in listening:
                    stop_listening()
                self._watches.close()
            if self._farewell:
                with anyio.move_on_after(CLOSE_SECONDS):
                    await self._channel.close(self._farewell)

    def _end(self, farewell: Farewell | None = None) -> None:
        self._farewell = self._farewell or farewell
        self._traffic.cancel_scope.cancel()

    async def _read(self, calls: TaskGroup) -> None:
        with suppress(EOFError):
            while True:
                frame = await self._channel.receive()
                if farewell := self._unwelcome():
                    return self._end(farewell)
                calls.start_soon(self._call, frame, SocketWatcher(self._watches, self._backlog, self._encode))
                await checkpoint()  # so that a burst of quick calls is answered as it is read
        return self._end()

    async def _call(self, frame: bytes, watcher: SocketWatcher) -> None:
        watcher.respond(await self._answer(frame, watcher))

    async def _write(self) -> None:
        with suppress(EOFError):
            while True:
                await self._channel.send(await self._backlog.take())
        self._end()

    def _end_if_unwelcome(self, _: None = None) -> None:
        if farewell := self._unwelcome():
            self._end(farewell)
