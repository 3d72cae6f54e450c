"""One look at a pane: the screen, and the agent's own report just after."""

from msgspec import Struct

from farpane.agents.protocol import Report
from farpane.agents.reading import Reading
from farpane.terminal.screen import Screen
from farpane.wire.dialogs import Obstacle
from farpane_backends.protocol import Capture, Guard, Hindrance

_SUSPENDED = Obstacle("suspended", "The agent is suspended, and its shell has the pane. Type fg at the desk.")
_HINDRANCES: dict[Hindrance, Obstacle] = {
    "scrollback": Obstacle("copy_mode", "The pane is in copy mode at the desk.", "Leave copy mode"),
    "mirrored": Obstacle("synchronized", "The pane is synchronized, so keys would reach other panes too."),
    "locked": Obstacle("input_off", "Input to the pane is switched off at the desk."),
}


class Look(Struct, frozen=True):
    at: float  # monotonic seconds, when the capture was asked for
    capture: Capture
    screen: Screen
    reading: Reading
    report: Report
    suspended: bool
    took: float = 0  # until it came back

    @property
    def barrier(self) -> Obstacle | None:
        """What keeps any key at all from reaching the agent."""
        if self.suspended:
            return _SUSPENDED
        return _HINDRANCES[self.capture.hindrance] if self.capture.hindrance else None

    @property
    def obstacle(self) -> Obstacle | None:
        return self.barrier or self.reading.obstacle

    @property
    def notice(self) -> Obstacle | None:
        """What to tell the user about, whether or not it is in the way."""
        return self.obstacle or self.reading.offer

    @property
    def draft(self) -> str:
        return self.reading.composer.draft if self.reading.composer else ""

    @property
    def stamp(self) -> int | None:
        """Names the wait that the agent reports, if it reports one."""
        return self.report.stamp if self.report.status == "blocked" else None

    @property
    def guard(self) -> Guard:
        return Guard(self.capture.foreground, [line.text for line in self.screen.lines], self.reading.rows)
