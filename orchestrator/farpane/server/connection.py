"""One connected client, from its first frame to the end of its last call."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import anyio
from anyio.abc import TaskGroup
from anyio.lowlevel import checkpoint

from farpane.access.devices import Device
from farpane.feed import Feed
from farpane.refusal import Refusal
from farpane.server.calls import Watcher
from farpane.server.channels import Channel, Farewell
from farpane.server.watches import Backlog, SocketWatcher, Watches
from farpane.wire.base import Wire

TOO_SLOW = Farewell(1013, "This client fell too far behind. Connect again.")
CLOSE_CODES = {"unpaired": 4401, "locked": 4423}
CLOSE_SECONDS = 1


class Connection:
    def __init__(
        self,
        channel: Channel,
        admit: Callable[[], Device],
        answer: Callable[[bytes, Watcher, Device], Awaitable[bytes | None]],
        encode: Callable[[Wire], str],
    ) -> None:
        self._channel = channel
        self._answer = answer
        self._encode = encode
        self._admit = admit
        self._watches = Watches()
        self._backlog = Backlog(lambda: self._end(TOO_SLOW))
        self._traffic = anyio.create_task_group()
        self._farewell: Farewell | None = None
        self._sources = 1  # of frames to send: each call in flight, and the reader

    async def serve(self, *doubts: Feed[None]) -> None:
        """The client is admitted anew for each frame, and on any news from `doubts`."""
        # Calls have a group of their own and outlive the traffic: one may be halfway through typing.
        async with anyio.create_task_group() as calls:
            listening = [feed.listen(self._doubt) for feed in doubts]
            try:
                async with self._traffic:
                    self._traffic.start_soon(self._read, calls)
                    self._traffic.start_soon(self._write)
                    self._admit_or_end()  # during the handshake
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
                if not (device := self._admit_or_end()):
                    break
                watcher = SocketWatcher(self._watches, self._backlog, self._encode)
                self._sources += 1
                calls.start_soon(self._call, frame, watcher, device)
                await checkpoint()  # so that a burst of quick calls is answered as it is read
        # A client that has only shut its sending side is still owed its answers.
        self._watches.close()
        self._dry_up()

    async def _call(self, frame: bytes, watcher: SocketWatcher, device: Device) -> None:
        watcher.respond(await self._answer(frame, watcher, device))
        self._dry_up()

    def _dry_up(self) -> None:
        self._sources -= 1
        if not self._sources:
            self._backlog.finish()

    async def _write(self) -> None:
        with suppress(EOFError):
            while True:
                await self._channel.send(await self._backlog.take())
        self._end()

    def _doubt(self, _: None) -> None:
        self._admit_or_end()

    def _admit_or_end(self) -> Device | None:
        try:
            return self._admit()
        except Refusal as refusal:
            self._end(Farewell(CLOSE_CODES[refusal.reason], refusal.message))
            return None
