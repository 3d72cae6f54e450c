"""Following a server's events. Each is only a cue to look again, so a lost or repeated one does no harm."""

import contextlib
from collections.abc import Callable

import anyio

from farpane_backends.herdr.client import Client
from farpane_backends.herdr.terminals import Terminals
from farpane_backends.protocol import BackendError, PaneGone

RETRY = 2.0  # the least time from one attempt to the next
# A tab or workspace that closes sends no event for its panes.
_COMINGS_AND_GOINGS = [
    {"type": event}
    for event in (
        "pane.created", "pane.closed", "pane.exited", "pane.moved", "pane.agent_detected",
        "tab.closed", "workspace.closed",
    )
]  # fmt: skip


class Follower:
    """Two subscriptions, because herdr 0.8 replays its history to the first kind, ten events a second.

    That one stays open. Status can only be had pane by pane, so the other is made anew as agents come and go.
    """

    def __init__(self, client: Client, terminals: Terminals, on_change: Callable[[str | None], None]) -> None:
        self._client, self._terminals, self._on_change = client, terminals, on_change

    async def run(self) -> None:
        while True:
            began = anyio.current_time()
            try:
                await self._follow()
            except* BackendError:
                pass
            await anyio.sleep_until(began + RETRY)

    async def _follow(self) -> None:
        async with self._client.subscribe(_COMINGS_AND_GOINGS) as next_event:
            await self._terminals.refresh()
            try:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(self._keep_subscribed)
                    while True:
                        await next_event()
                        await self._terminals.refresh()
            except* BackendError:
                self._on_change(None)
                raise

    async def _keep_subscribed(self) -> None:
        while True:
            changed = self._terminals.changed
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._relay_statuses)
                await changed.wait()
                tasks.cancel_scope.cancel()

    async def _relay_statuses(self) -> None:
        agents = {each.info.pane_id: name for name, each in self._terminals.known.items() if each.info.agent}
        if not agents:
            self._on_change(None)
            return
        entries = [{"type": "pane.agent_status_changed", "pane_id": pane} for pane in agents]
        # A pane that has just closed fails the whole subscription, and the news of it brings another.
        with contextlib.suppress(PaneGone):
            async with self._client.subscribe(entries) as next_event:
                for missed in (None, *agents.values()):
                    self._on_change(missed)
                while True:
                    if (pane := await next_event()) in agents:
                        self._on_change(agents[pane])
