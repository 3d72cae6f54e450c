"""Looking at one agent's pane: on a cue, at the pace that someone asks for, or on demand."""

import time
from collections.abc import Callable

import anyio
import psutil

from farpane.agents.protocol import Agent, Report, Witness
from farpane.bell import Bell
from farpane.feed import Feed
from farpane.refusal import Refusal
from farpane.sessions.foreground import Foreground
from farpane.sessions.looks import Look
from farpane.terminal.screen import parse
from farpane_backends.protocol import Backend, BackendError, Capture, NotRunning, Pane, PaneGone

Pace = Callable[[], float | None]  # seconds between looks, or None for no wish
_RETRY = 1.0
_EXPECTANT = 0.03


def session_ended() -> Refusal:
    return Refusal("session_ended", "That session has ended.")


class Lookout:
    def __init__(self, backend: Backend, pane: Pane, agent: Agent, witness: Witness) -> None:
        self.backend, self.pane, self.agent, self.witness = backend, pane, agent, witness
        self.looks: Feed[Look] = Feed()
        self.troubles: Feed[str] = Feed()
        self.latest: Look | None = None
        self.ended = False
        self._bell = Bell()
        self._paces: list[Pace] = [self._own_pace]
        self._alerted = 0.0
        self._foreground = Foreground(witness.process.pid)

    async def run(self) -> None:
        """Returns when the agent or its pane is gone."""
        while not self.ended:
            try:
                await self.look()
                wishes = [period for pace in self._paces if (period := pace())]
            except Refusal:
                wishes = [_RETRY]
            if not self.ended:
                await self._bell.sleep(min(wishes, default=None))

    def cue(self) -> None:
        self._bell.ring()

    def alert(self) -> None:
        """A file has changed, and the screen may be about to."""
        self._alerted = time.monotonic()
        self.cue()

    def end(self) -> None:
        self.ended = True
        self.cue()

    def keep_pace(self, pace: Pace) -> None:
        """`pace` is asked after each look, so `cue` when its answer has quickened."""
        self._paces.append(pace)

    async def look(self) -> Look:
        asked = anyio.current_time()
        try:
            capture = await self.backend.capture(self.pane)
        except BackendError as error:
            raise self.refusal(error) from None
        last = self.latest
        if last and (last.capture.ansi, last.capture.columns) == (capture.ansi, capture.columns):
            screen, reading = last.screen, last.reading
        else:
            screen = parse(capture.ansi, capture.columns)
            reading = self.agent.read(screen)
        self.witness.saw(reading)
        report = await self._report(capture)
        # What we know of a foreign agent is its pane's shell.
        in_front = reading.foreign or await self._foreground.is_held(capture.foreground)
        state = self.process_state()
        if state is None:
            self.end()
        if self.ended:
            raise session_ended()
        if self.latest and self.latest.at > asked:
            return self.latest  # one that began later came back sooner
        suspended = state == psutil.STATUS_STOPPED or not in_front
        self.latest = Look(asked, capture, screen, reading, report, suspended, anyio.current_time() - asked)
        self.looks.publish(self.latest)
        return self.latest

    async def until(self, test: Callable[[Look], bool], seconds: float) -> Look:
        """The first look that passes `test`, or the last before time is up."""
        began = anyio.current_time()
        while True:
            look = await self.look()
            if test(look) or look.at - began >= seconds:
                return look
            await anyio.sleep(min((look.at - began) / 4, 0.05))

    def refusal(self, error: BackendError) -> Refusal:
        if isinstance(error, PaneGone | NotRunning):
            self.end()
            return session_ended()
        self.troubles.publish(str(error))
        return Refusal("backend_unreachable", str(error))

    def process_state(self) -> str | None:
        """psutil's word for the agent's state; None once it has exited."""
        try:
            state = self.witness.process.status()
        except psutil.Error:
            return None
        return None if state in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD) else state

    def _own_pace(self) -> float | None:
        expectant = time.monotonic() - self._alerted < self.agent.habits.draw_lag
        return _EXPECTANT if expectant or (self.latest and self.latest.report.pending) else None

    async def _report(self, capture: Capture) -> Report:
        rumour = capture.occupant.conversation if capture.occupant else None
        for pause in (0.001, 0.004, 0.02):
            if not (report := self.witness.report(capture.title, rumour)).torn:
                break
            await anyio.sleep(pause)
        return report
