"""The app lock. A device that has turned it on is refused until it shows its passkey.

Who is unlocked is kept in memory, so a restart locks them all.
"""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from typing import NamedTuple

from farpane.feed import Feed
from farpane.refusal import Refusal

AWAY_SECONDS = 300


class _Lease(NamedTuple):
    # By the wall clock, because the timer's stands still while this machine sleeps.
    until: float
    timer: asyncio.TimerHandle


class Locks:
    def __init__(
        self, state: sqlite3.Connection, seconds: float = AWAY_SECONDS, clock: Callable[[], float] = time.time
    ) -> None:
        self._state = state
        self._seconds = seconds
        self._clock = clock
        self._leases: dict[str, _Lease] = {}
        self.lockings: Feed[None] = Feed()

    def is_on(self, device: str) -> bool:
        found = self._state.execute("SELECT 1 FROM passkeys WHERE device = ? AND locks", (device,))
        return bool(found.fetchone())

    def is_locked(self, device: str) -> bool:
        return not self._is_leased(device) and self.is_on(device)

    def turn(self, device: str, *, on: bool) -> None:
        if not self._state.execute("UPDATE passkeys SET locks = ? WHERE device = ?", (on, device)).rowcount:
            raise Refusal("no_passkey", "Add a passkey to this device first.")
        self.unlock(device)

    def unlock(self, device: str) -> None:
        self._end_lease(device)
        timer = asyncio.get_running_loop().call_later(self._seconds, self.lock, device)
        self._leases[device] = _Lease(self._clock() + self._seconds, timer)

    def prolong(self, device: str) -> None:
        if self._is_leased(device):
            self.unlock(device)

    def lock(self, device: str) -> None:
        self._end_lease(device)
        self.lockings.publish(None)

    def _is_leased(self, device: str) -> bool:
        return device in self._leases and self._clock() < self._leases[device].until

    def _end_lease(self, device: str) -> None:
        if lease := self._leases.pop(device, None):
            lease.timer.cancel()
