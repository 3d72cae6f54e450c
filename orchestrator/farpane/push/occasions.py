"""From what a session does to its occasion for a push, if it has one. Pure.

Times are seconds since the epoch, because a Course is stored and goes on after a restart.
"""

import hashlib
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from farpane.agents.reading import Shown
from farpane.terminal.wrapping import squash
from farpane.wire.hosts import HostState
from farpane.wire.sessions import Session, Status

PROMPT_LAG = 5.0  # how long after a message is sent its turn may be seen to begin


class Wait(Struct, frozen=True):
    """What tells one dialog from the next. Unlike its id, this outlasts restarts, toggles and resizes."""

    stamp: int | None
    gist: str | None  # a digest; None while the screen does not show the whole of it

    @classmethod
    def of(cls, dialog: Shown, stamp: int | None) -> "Wait":
        if dialog.clipped or dialog.kind == "unknown":
            return cls(stamp, None)
        if dialog.kind == "permission":
            words = [dialog.title, dialog.subject, dialog.subagent or ""]
        elif dialog.kind == "question":
            words = [tab.label for tab in dialog.tabs] or [dialog.question or ""]
        else:
            words = []  # these scroll, and never come two at a time
        return cls(stamp, hashlib.sha256(ascii([dialog.kind, *map(squash, words)]).encode()).hexdigest()[:16])

    def continues(self, earlier: "Wait") -> bool:
        pairs = (self.stamp, earlier.stamp), (self.gist, earlier.gist)
        return all(None in pair or pair[0] == pair[1] for pair in pairs)


class Occasion(Struct, frozen=True):
    kind: Literal["dialog", "turn", "offline"]
    at: float  # also names it, among one session's occasions


class Owed(NamedTuple):
    id: str
    about: Session | HostState
    occasion: Occasion
    due: float  # when it may be pushed


class Course(Struct, frozen=True):
    """Where a session is in its turn."""

    occasion: Occasion | None = None
    wait: Wait | None = None
    began: float | None = None  # the turn under way
    prompted: float | None = None  # when the outbox last sent it a message
    reported: int | None = None  # for another machine's session: that machine's name for the occasion

    def after(self, status: Status, wait: Wait | None, now: float, short_turn: float) -> "Course":
        if status == "blocked" and wait:
            if self.wait and wait.continues(self.wait):
                return replace(self, wait=Wait(wait.stamp or self.wait.stamp, wait.gist or self.wait.gist))
            return replace(self, occasion=Occasion("dialog", now), wait=wait)
        if status == "working":
            return Course(began=self.began or now, prompted=self.prompted)
        if status != "idle":
            return self
        if self.wait:
            return Course()  # someone closed the dialog, and the turn with it
        if self.began is None:
            return self
        from_afar = self.prompted is not None and self.prompted >= self.began - PROMPT_LAG
        return Course(Occasion("turn", now) if from_afar or now - self.began >= short_turn else None)
