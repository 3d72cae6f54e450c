"""Which devices are looking at the app."""

import time
from collections.abc import Callable

from farpane.feed import Cancel

# The app says so every 10 s. A phone that is locked may leave its socket open and say nothing more.
LEASE = 15.0


class Presence:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._leases: dict[object, tuple[str, float]] = {}  # one for each window

    def begin(self, device: str) -> Cancel:
        key = object()
        self._leases[key] = device, time.time() + LEASE

        def end() -> None:
            self._leases.pop(key, None)
            self._on_change()

        return end

    def is_looking(self, device: str) -> bool:
        return time.time() < self.until(device)

    def until(self, device: str) -> float:
        return max((end for holder, end in self._leases.values() if holder == device), default=0.0)
