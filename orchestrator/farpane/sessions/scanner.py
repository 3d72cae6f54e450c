"""One backend server: finding the agents in its panes. A hung one holds up no other."""

from collections.abc import Callable, Sequence
from pathlib import Path

import anyio
import anyio.to_thread
import psutil

from farpane.agents.protocol import Agent, Witness
from farpane.bell import Bell
from farpane.sessions.lookout import Lookout
from farpane.sessions.processes import Processes
from farpane_backends.protocol import BackendError, Multiplexer, NotRunning, Pane

Claim = tuple[Agent, Witness]


def claim(family: list[psutil.Process], agents: Sequence[Agent]) -> Claim | None:
    """The agent among a pane's processes. One agent can run another, and the outer one has the pane."""
    found = [(agent, witness) for agent in agents if (witness := agent.claim(family))]
    return min(found, key=lambda each: family.index(each[1].process), default=None)


class Scanner:
    def __init__(
        self,
        multiplexer: Multiplexer,
        address: str,
        agents: Sequence[Agent],
        processes: Processes,
        found: Callable[["Scanner", Lookout], None],
    ) -> None:
        self.multiplexer, self.address = multiplexer, address
        self.backend = multiplexer.connect(address)
        self.error: BackendError | None = None
        self.closed = False
        self._agents, self._processes, self._found = agents, processes, found
        self._lookouts: dict[str, Lookout] = {}  # by terminal
        self._revisions: dict[str, str | None] = {}
        self._bell = Bell()
        self._scanned = anyio.Event()

    async def run(self, on_scan: Callable[[], None]) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self.backend.follow, self._changed)
            while not self.closed:
                scanned, self._scanned = self._scanned, anyio.Event()
                await self._scan()
                scanned.set()
                on_scan()
                await self._bell.sleep()
            tasks.cancel_scope.cancel()
        self._keep(set())

    def rescan(self, *, thorough: bool = False) -> anyio.Event:
        """Returns an event that is set once it is done. Unless `thorough`, silent panes are passed over."""
        if thorough:
            self._revisions = {terminal: self._revisions.get(terminal) for terminal in self._bound()}
        self._bell.ring()
        return self._scanned

    def close(self) -> None:
        self.closed = True
        self._bell.ring()

    def _changed(self, terminal: str | None) -> None:
        if lookout := self._lookouts.get(terminal or ""):
            lookout.alert()
        if terminal not in self._bound():
            self.rescan(thorough=True)

    async def _scan(self) -> None:
        try:
            panes = await self.backend.panes()
        except BackendError as error:
            self.error, self._revisions = error, {}
            if isinstance(error, NotRunning):
                self._keep(set())
            for lookout in self._lookouts.values():
                lookout.refusal(error)
            return
        self.error = None
        self._keep({pane.terminal for pane in panes})
        stirred = [
            pane
            for pane in panes
            if pane.revision is None or pane.revision != self._revisions.get(pane.terminal)
        ]
        self._revisions = {pane.terminal: pane.revision for pane in panes}
        for pane in stirred:
            if pane.terminal in self._lookouts:
                self._lookouts[pane.terminal].pane = pane  # a pane that is moved can change its id
                self._lookouts[pane.terminal].cue()
        bound = self._bound()
        if unsure := [pane for pane in stirred if pane.terminal not in bound]:
            for pane, found in zip(unsure, await anyio.to_thread.run_sync(self._claim, unsure), strict=True):
                self._adopt(pane, found)

    def _keep(self, terminals: set[str]) -> None:
        for terminal, lookout in list(self._lookouts.items()):
            if terminal not in terminals or lookout.ended or lookout.process_state() is None:
                self._lookouts.pop(terminal).end()
                self._revisions.pop(terminal, None)

    def _bound(self) -> set[str]:
        """Where the agent has vouched for itself and has the pane. Elsewhere another may yet turn up."""
        return {
            terminal
            for terminal, lookout in self._lookouts.items()
            if (look := lookout.latest)
            and look.report.conversation
            and not look.suspended
            and not lookout.ended
        }

    def _claim(self, panes: list[Pane]) -> list[Claim | None]:
        families = zip(panes, self._processes.families(pane.pid for pane in panes), strict=True)
        return [claim(family, self._agents) or self._foreign(pane, family) for pane, family in families]

    def _foreign(self, pane: Pane, family: list[psutil.Process]) -> Claim | None:
        """An agent that only the backend knows."""
        if not pane.occupant or not family or any(each.name == pane.occupant.kind for each in self._agents):
            return None
        return Agent(pane.occupant.kind, pane.occupant.kind.capitalize()), Witness(family[0], Path())

    def _adopt(self, pane: Pane, found: Claim | None) -> None:
        if known := self._lookouts.get(pane.terminal):
            if found and (known.agent.name, known.witness.process.pid) == (
                found[0].name,
                found[1].process.pid,
            ):
                return
            self._lookouts.pop(pane.terminal).end()
        if found is None:
            return
        lookout = self._lookouts[pane.terminal] = Lookout(self.backend, pane, *found)
        self._found(self, lookout)
