"""Pushing each occasion to each recipient that is owed it, once."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

import anyio
from anyio.abc import TaskGroup

from farpane.config import Config
from farpane.push import notices
from farpane.push.gateway import Gateway
from farpane.push.notices import Notice
from farpane.push.occasions import Course, Occasion
from farpane.push.presence import Presence
from farpane.push.store import Recipient, Store
from farpane.push.trackers import Tracker
from farpane.refusal import Refusal
from farpane.sessions.bell import Bell
from farpane.sessions.roster import Roster
from farpane.sessions.session import LiveSession
from farpane.sessions.writer import Writer
from farpane.state import explained
from farpane.wire.messages import MessageChanged
from farpane.wire.sessions import Session

log = logging.getLogger(__name__)

NOTICED = 2.0  # how long something must have been on a screen to count as seen
FIRST_RETRY, LONGEST_RETRY = 1.0, 300.0


class Notifier:
    def __init__(self, store: Store, gateway: Gateway, roster: Roster, config: Config) -> None:
        self._store, self._gateway, self._roster, self._config = store, gateway, roster, config
        self.bell = Bell()
        self.presence = Presence(self.bell.ring)
        self._trackers: dict[str, Tracker] = {}
        self._under_way: set[tuple[str, str]] = set()  # by device and tag
        self._retries: dict[str, tuple[float, float]] = {}  # by device: when, and after what pause
        roster.accompany(self._track, afterwards=self._forget)

    @property
    def badge(self) -> int:
        return sum(each.described.status == "blocked" for each in self._roster.sessions() if each.described)

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._gateway.worker.run)
            await self._roster.surveyed()
            tasks.start_soon(self._forget_the_ended)
            while True:
                again = math.inf
                with _surviving_storage():
                    again = self._review(tasks)
                with anyio.move_on_after(again - time.time()):
                    await self.bell.sleep()

    def notice_message(self, event: MessageChanged) -> None:
        if event.message.state in ("sent", "delivered") and (
            tracker := self._trackers.get(event.message.session)
        ):
            tracker.prompted()

    def saw(self, device: str) -> None:
        """The device has just shown the app, so what was on it by then needs no push."""
        seen, before = time.time() - NOTICED, self._store.recipient(device)
        if before.subscription and any(before.seen < each.at <= seen for _, each, _ in self._occasions()):
            self._store.update(device, seen=seen)

    def resubscribed(self, device: str) -> None:
        self._retries.pop(device, None)
        self.bell.ring()

    async def _track(self, session: LiveSession, _: Writer) -> None:
        course = self._store.courses.get(session.id, Course())
        tracker = self._trackers[session.id] = Tracker(session, course, self._config, self.bell.ring)
        session.stirs.listen(tracker.see)
        tracker.see()

    async def _forget(self, session: str) -> None:
        self._trackers.pop(session, None)
        self.bell.ring()
        with _surviving_storage():
            self._store.forget(session)

    async def _forget_the_ended(self) -> None:
        if self._store.sessions() - self._roster.ids():
            await self._roster.discovery.heard_from_all()
        for session in self._store.sessions() - self._roster.ids():
            await self._forget(session)

    def _occasions(self) -> Iterator[tuple[Session, Occasion, float]]:
        """Each with the time from which it may be pushed."""
        for id, tracker in self._trackers.items():
            session, occasion, due = tracker.session.described, tracker.course.occasion, tracker.due
            if session and occasion and due and id not in self._store.muted:
                yield session, occasion, due

    def _review(self, tasks: TaskGroup) -> float:
        """Start what is due. Returns when to look again, if nothing happens sooner."""
        recipients = self._store.subscribed()
        courses = {id: tracker.course for id, tracker in self._trackers.items()} if recipients else {}
        # A turn's first dialog is at least one answer of the model away, and the worker starts in that time.
        self._gateway.worker.expect(any(each.began for each in courses.values()))
        again = min((self._serve(*each, tasks) for each in recipients.items()), default=math.inf)
        for session, course in courses.items():
            self._store.keep(session, course)
        return again

    def _serve(self, device: str, recipient: Recipient, tasks: TaskGroup) -> float:
        now, again = time.time(), math.inf
        free = max(self.presence.until(device), self._retries.get(device, (0, 0))[0])
        unseen = [each for each in self._occasions() if each[1].at > recipient.seen]
        for session, occasion, due in unseen:
            if not recipient.is_owed(session.id, occasion):
                continue
            if (at := max(due, free)) > now:
                again = min(again, at)
                continue
            if occasion.kind == "dialog":
                notice, covered = notices.needs_you(session), {session.id: occasion.at}
            else:
                # It replaces the last one, so it names that one's sessions too.
                turns = [each for each in unseen if each[1].kind == "turn"]
                notice = notices.finished([each for each, _, _ in turns])
                covered = {each.id: turn.at for each, turn, _ in turns}
            if (device, notice.tag) not in self._under_way:
                self._under_way.add((device, notice.tag))
                tasks.start_soon(self._deliver, device, recipient, notice, covered)
        return again

    async def _deliver(self, device: str, to: Recipient, notice: Notice, covered: dict[str, float]) -> None:
        assert to.subscription
        settled = False
        with _surviving_storage():
            outcome = await self._gateway.push(device, to.subscription, notice, self.badge)
            if outcome.state != "accepted":
                log.warning("A push failed. %s", outcome.message)
            if outcome.state != "unreachable":
                told, known = self._store.recipient(device).told, self._store.sessions()
                self._store.update(device, told={id: at for id, at in told.items() if id in known} | covered)
                settled = True
        _, pause = self._retries.pop(device, (0, 0))
        if not settled:
            pause = min(2 * pause or FIRST_RETRY, LONGEST_RETRY)
            self._retries[device] = time.time() + pause, pause
        self._under_way.remove((device, notice.tag))
        self.bell.ring()


@contextmanager
def _surviving_storage() -> Iterator[None]:
    """A full disk must not stop the server."""
    try:
        with explained():
            yield
    except Refusal as refusal:
        log.warning("%s", refusal.message)
