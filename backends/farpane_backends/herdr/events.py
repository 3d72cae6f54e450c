"""Following a server's events. Each is only a cue to look again, so a lost or repeated one does no harm."""

import contextlib
from collections.abc import Callable

import anyio
from anyio.abc import TaskGroup

from farpane_backends.herdr.client import Client
from farpane_backends.herdr.terminals import Terminals
from farpane_backends.protocol import BackendError, PaneGone

_RETRY = 2.0  # the least time from one attempt to the next
# herdr polls each pane whose status is subscribed to, at 0.3% of a core. With more agents than these, the
# silent ones are left out until they print, which we check about as often as herdr reads their screens.
_FEW = 3
_CHECK = 0.25
# A tab or workspace that closes sends no event for its panes.
_COMINGS_AND_GOINGS = [
    {"type": event}
    for event in (
        "pane.created", "pane.closed", "pane.exited", "pane.moved", "pane.agent_detected",
        "tab.closed", "workspace.closed",
    )
]  # fmt: skip


class Follower:
    """One subscription for the list of panes, and one for each agent's status, which has no global event.

    The first stays open, because herdr 0.8 replays its history to a new one at ten events a second.
    """

    def __init__(self, client: Client, terminals: Terminals, on_change: Callable[[str | None], None]) -> None:
        self._client, self._terminals, self._on_change = client, terminals, on_change

    async def run(self) -> None:
        while True:
            began = anyio.current_time()
            with contextlib.suppress(BackendError):
                await self._follow()
            await anyio.sleep_until(began + _RETRY)

    async def _follow(self) -> None:
        async with self._client.subscribe(_COMINGS_AND_GOINGS) as next_event:
            await self._terminals.refresh()
            try:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(self._keep_subscribed, tasks)
                    while True:
                        await next_event()
                        await self._terminals.refresh()
            except* BackendError:
                self._on_change(None)

    async def _keep_subscribed(self, tasks: TaskGroup) -> None:
        relays: dict[tuple[str, str], anyio.CancelScope] = {}  # by terminal and pane id
        while True:
            changed = self._terminals.changed
            self._on_change(None)
            while not changed.is_set():
                agents = [each for each in self._terminals.known.values() if each.info.agent]
                few = len(agents) <= _FEW
                wanted = {(each.name, each.info.pane_id) for each in agents if few or not each.silent}
                for key in relays.keys() - wanted:
                    relays.pop(key).cancel()
                for key in wanted - relays.keys():
                    relays[key] = anyio.CancelScope()
                    tasks.start_soon(self._relay_status, *key, relays[key])
                with anyio.move_on_after(None if few else _CHECK):
                    await changed.wait()

    async def _relay_status(self, terminal: str, pane: str, scope: anyio.CancelScope) -> None:
        entry = {"type": "pane.agent_status_changed", "pane_id": pane}
        with scope, contextlib.suppress(PaneGone):  # its closing is an event of the other kind
            async with self._client.subscribe([entry]) as next_event:
                while True:
                    self._on_change(terminal)  # the first time, for whatever came before the subscription
                    await next_event()
