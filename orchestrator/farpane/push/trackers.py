"""Following each session for its occasions, and for signs of someone at its desk."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from farpane.config import Config
from farpane.push.occasions import Course, Wait
from farpane.sessions.looks import Look
from farpane.sessions.session import LiveSession
from farpane.sessions.verdict import Showing

GATHER = 3.0  # how long a finished turn waits for others to merge with, or for its own next message


class Tracker:
    def __init__(
        self, session: LiveSession, course: Course, config: Config, on_change: Callable[[], None]
    ) -> None:
        self.session, self.course = session, course
        self._config, self._on_change = config, on_change
        self._sure = False  # whether the course rests on the last look
        self._last: Look | None = None
        self._shown: tuple[str, int, int] | None = None  # the last showing, and its pane's size
        self._touched = 0.0  # the last key that the backend saw
        self._edited = 0.0  # the last change to a draft or a selection

    @property
    def due(self) -> float | None:
        """When its occasion may be pushed. One from before a restart waits for a look that bears it out."""
        if (occasion := self.course.occasion) is None or not self._sure:
            return None
        return occasion.at + GATHER if occasion.kind == "turn" else max(occasion.at, self._quiet_from)

    @property
    def _quiet_from(self) -> float:
        now = time.time()  # a later time is from before the clock was put back
        return max(at for at in (0, self._touched, self._edited) if at <= now) + self._config.push_hold

    def prompted(self) -> None:
        self._edited = 0.0  # that draft was the outbox's own
        self.course = replace(self.course, prompted=time.time())
        self._on_change()

    def see(self, _: None = None) -> None:
        session, now = self.session, time.time()
        look, described, showing = session.lookout.latest, session.described, session.verdict.showing
        if look is None or described is None:
            return
        self._heed_desk(look, now)
        course = self.course
        published = (described.dialog and described.dialog.id) == (showing and showing.id)
        sure = published and described.status != "unknown" and session.verdict.doubted_for(look.at) is None
        if sure:
            wait = Wait.of(showing.dialog, showing.stamp) if showing else None
            if (
                wait
                and self._replaced(showing, look)
                and not (wait.gist and course.wait and course.wait.gist)
            ):
                course = replace(course, wait=None)  # with either one clipped, only the showing tells
            self._shown = (showing.id, len(look.screen.lines), look.screen.columns) if showing else None
            course = course.after(described.status, wait, now, self._config.push_short_turn)
        if course.occasion and course.occasion.kind == "turn" and now < self._quiet_from:
            course = replace(course, occasion=None)  # whoever is typing there has seen it end
        if (course, sure) != (self.course, self._sure):
            self.course, self._sure = course, sure
            self._on_change()

    def _replaced(self, showing: Showing | None, look: Look) -> bool:
        """Whether one permission has given way to another since the last look, with no resize between."""
        if showing is None or self._shown is None or showing.dialog.kind != "permission" or showing.stamp:
            return False
        id, *size = self._shown
        return not showing.is_named(id) and size == [len(look.screen.lines), look.screen.columns]

    def _heed_desk(self, look: Look, now: float) -> None:
        last, self._last = self._last, look
        self._touched = look.capture.touched or self._touched
        if last is None or last.capture.columns != look.capture.columns:
            return
        drafted = look.draft and last.reading.composer and look.draft != last.draft
        was, dialog = last.reading.dialog, look.reading.dialog
        moved = was and dialog and (was.selected, was.field) != (dialog.selected, dialog.field)
        # An answer from a phone moves the selection too, so that only prolongs a hold.
        if drafted or (moved and now < self._quiet_from):
            self._edited = now
