"""Keeping a busy thread from starving the event loop."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

PAUSE_EVERY = 0.005


class Pacer:
    """For a loop of quick system calls.

    Each drops the GIL and takes it straight back, which restarts the wait after which Python would hand
    it over. Only a real sleep lets another thread in.
    """

    def __init__(self) -> None:
        self._paused = time.monotonic()

    def pause(self) -> None:
        if time.monotonic() - self._paused > PAUSE_EVERY:
            time.sleep(0.0001)
            self._paused = time.monotonic()


def paced(items: Iterable[T]) -> Iterator[T]:
    pacer = Pacer()
    for item in items:
        pacer.pause()
        yield item
