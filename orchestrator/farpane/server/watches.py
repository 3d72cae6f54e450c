"""What one WebSocket client watches, and the frames that wait to go to it."""

import asyncio
from collections import deque
from collections.abc import Callable

from farpane.feed import Cancel
from farpane.wire.base import Wire

BACKLOG_LIMIT = 8_000_000  # characters


class Backlog:
    """Frames on their way to one client. One that falls too far behind gets no more."""

    def __init__(self, on_overflow: Callable[[], None]) -> None:
        self._on_overflow = on_overflow
        self._frames: deque[str] = deque()
        self._size = 0
        self._ready = asyncio.Event()
        self._finished = False

    def reserve(self, frame: str) -> bool:
        """Count a frame against the limit. Checked before adding, so that one big result still passes."""
        if self._size > BACKLOG_LIMIT:
            self._on_overflow()
            return False
        self._size += len(frame)
        return True

    def put(self, reserved: str) -> None:
        self._frames.append(reserved)
        self._ready.set()

    def finish(self) -> None:
        self._finished = True
        self._ready.set()

    async def take(self) -> str:
        """Raises EOFError once it is finished and empty."""
        while not self._frames:
            if self._finished:
                raise EOFError
            self._ready.clear()
            await self._ready.wait()
        frame = self._frames.popleft()
        self._size -= len(frame)
        return frame


class Watches:
    """Calls run side by side and end in any order, but the last one that the client sent for a key wins."""

    def __init__(self) -> None:
        self._cancels: dict[str, Cancel] = {}
        self._decided_by: dict[str, int] = {}
        self._turns = 0
        self._open_turns = 0
        self._closed = False

    def begin_turn(self) -> int:
        self._turns += 1
        self._open_turns += 1
        return self._turns

    def end_turn(self) -> None:
        self._open_turns -= 1
        if not self._open_turns:
            self._decided_by.clear()

    def set(self, turn: int, key: str, cancel: Cancel | None) -> None:
        """Hold `cancel` as the watch for `key`, or hold none."""
        if self._closed or turn < self._decided_by.get(key, 0):
            unwanted = cancel
        else:
            self._decided_by[key] = turn
            unwanted = self._cancels.pop(key, None)
            if cancel:
                self._cancels[key] = cancel
        if unwanted:
            unwanted()

    def close(self) -> None:
        self._closed = True
        while self._cancels:
            self._cancels.popitem()[1]()


class SocketWatcher:
    """The Watcher of one frame's calls. It holds their notifications back until their response is queued."""

    def __init__(self, watches: Watches, backlog: Backlog, encode: Callable[[Wire], str]) -> None:
        self._watches = watches
        self._backlog = backlog
        self._encode = encode
        self._turn = watches.begin_turn()
        self._held: list[str] | None = []

    def notify(self, event: Wire) -> None:
        self._send(self._encode(event))

    def keep(self, key: str, cancel: Cancel) -> None:
        self._watches.set(self._turn, key, cancel)

    def drop(self, key: str) -> None:
        self._watches.set(self._turn, key, None)

    def respond(self, response: bytes | None) -> None:
        held, self._held = self._held, None
        if response:
            self._send(response.decode())
        for frame in held or ():
            self._backlog.put(frame)
        self._watches.end_turn()

    def _send(self, frame: str) -> None:
        if not self._backlog.reserve(frame):
            return
        if self._held is None:
            self._backlog.put(frame)
        else:
            self._held.append(frame)


class PostWatcher:
    """The Watcher of a POST, which has nowhere to receive notifications."""

    def notify(self, event: Wire) -> None:
        pass

    def keep(self, key: str, cancel: Cancel) -> None:
        cancel()

    def drop(self, key: str) -> None:
        pass
