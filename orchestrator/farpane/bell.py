"""Waking a task that sleeps until there may be work."""

import math

import anyio


class Bell:
    """For one sleeper. A ring while it is awake ends its next sleep at once."""

    def __init__(self) -> None:
        self._rung = anyio.Event()

    def ring(self, _: object = None) -> None:
        self._rung.set()

    async def sleep(self, period: float | None = None) -> None:
        """Until rung, or until the clock's next multiple of `period`, so that sleepers wake together."""
        deadline = (anyio.current_time() // period + 1) * period if period else math.inf
        with anyio.CancelScope(deadline=deadline):
            await self._rung.wait()
            self._rung = anyio.Event()
