"""Finding backend servers, and deciding when to scan them. File events lead; polling is the backstop."""

from collections.abc import Callable, Sequence

import anyio
from anyio.abc import TaskGroup

from farpane.agents.protocol import Agent
from farpane.bell import Bell
from farpane.feed import Feed
from farpane.refusal import Refusal
from farpane.sessions.lookout import Lookout
from farpane.sessions.processes import Processes
from farpane.sessions.scanner import Scanner
from farpane.wire.sessions import BackendsChanged, BackendState
from farpane_backends.protocol import Multiplexer, NotRunning, Unreachable

ATTENTIVE = 2.0  # seconds between scans
DORMANT = 15.0  # and with no session and no watcher


class Discovery:
    def __init__(
        self,
        multiplexers: Sequence[Multiplexer],
        agents: Sequence[Agent],
        found: Callable[[Scanner, Lookout], None],
        tasks: TaskGroup,
    ) -> None:
        self.changes: Feed[BackendsChanged] = Feed()
        self.states: list[BackendState] = []
        self.last_scan = 0.0
        self.bell = Bell()
        self._multiplexers, self._agents, self._found, self._tasks = multiplexers, agents, found, tasks
        self._cued = False
        self._processes = Processes()
        self._scanners: dict[tuple[str, str], Scanner] = {}

    async def run(self, attentive: Callable[[], bool]) -> None:
        while True:
            await self.bell.sleep(ATTENTIVE if attentive() else DORMANT)
            thorough, self._cued = self._cued, False
            self.rescan(thorough=thorough)

    async def heard_from_all(self) -> None:
        """Wait until every server has listed its panes or proved not to be running."""
        while True:
            for scanned in self.rescan(thorough=True):
                await scanned.wait()
            if not any(isinstance(scanner.error, Unreachable) for scanner in self._scanners.values()):
                return
            await anyio.sleep(ATTENTIVE)

    def cue(self) -> None:
        """An agent may have started, in a pane that looks no different."""
        self._cued = True
        self.bell.ring()

    def rescan(self, *, thorough: bool = False) -> list[anyio.Event]:
        """Returns an event for each scanner, set once it has been scanned."""
        self.last_scan = anyio.current_time()
        wanted = {(each.name, address): each for each in self._multiplexers for address in each.addresses()}
        for key in self._scanners.keys() - wanted.keys():
            self._scanners.pop(key).close()
        for key, multiplexer in wanted.items():
            if key not in self._scanners:
                scanner = self._scanners[key] = Scanner(
                    multiplexer, key[1], self._agents, self._processes, self._found
                )
                self._tasks.start_soon(scanner.run, self._restate)
        self._restate()
        return [scanner.rescan(thorough=thorough) for scanner in self._scanners.values()]

    def scanner_for_new_panes(self, backend: str | None) -> Scanner:
        """The default server of the named backend, or else of the first that can be used."""
        self.rescan()
        usable = [each for each in self._multiplexers if backend in (None, each.name) and each.installed()]
        scanners = [self._scanners[each.name, address] for each in usable for address in each.addresses()[:1]]
        if not scanners:
            names = backend or " or ".join(each.name for each in self._multiplexers)
            raise Refusal("no_backend", f"There is no {names} to start an agent in.")
        return min(scanners, key=lambda scanner: scanner.error is not None)

    def _restate(self) -> None:
        states = [self._state(multiplexer) for multiplexer in self._multiplexers]
        if states != self.states:
            self.states = states
            self.changes.publish(BackendsChanged(states))

    def _state(self, multiplexer: Multiplexer) -> BackendState:
        name = multiplexer.name
        errors = [scanner.error for scanner in self._scanners.values() if scanner.multiplexer is multiplexer]
        trouble = next((str(error) for error in errors if error and not isinstance(error, NotRunning)), None)
        if None in errors:
            return BackendState(name, "online", trouble)
        if not multiplexer.installed():
            return BackendState(
                name, "missing", f"{name} is not installed. Farpane will pick it up once it is."
            )
        return BackendState(
            name, "offline", trouble or f"{name} is not running. Start it, and Farpane will pick it up."
        )
