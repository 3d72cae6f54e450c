"""Pushing each occasion to each recipient that is owed it, once."""

import logging
import math
import time
from collections.abc import Callable, Iterator

import anyio
from anyio.abc import TaskGroup

from farpane.bell import Bell
from farpane.config import Config
from farpane.feed import Cancel, Feed
from farpane.machines.fleet import Fleet
from farpane.push import notices
from farpane.push.afar import Afar
from farpane.push.gateway import Gateway
from farpane.push.notices import Notice
from farpane.push.occasions import Course, Owed
from farpane.push.presence import Presence
from farpane.push.store import Recipient, Store
from farpane.push.trackers import Tracker
from farpane.sessions.roster import Roster
from farpane.sessions.session import LiveSession
from farpane.sessions.writer import Writer
from farpane.state import surviving
from farpane.wire.hosts import HostState
from farpane.wire.messages import MessageChanged
from farpane.wire.push import Occasions, SessionOccasion
from farpane.wire.sessions import Session

log = logging.getLogger(__name__)

NOTICED = 2.0  # how long something must have been on a screen to count as seen
FIRST_RETRY, LONGEST_RETRY = 1.0, 300.0


class Notifier:
    def __init__(self, store: Store, gateway: Gateway, roster: Roster, fleet: Fleet, config: Config) -> None:
        self._store, self._gateway, self._roster, self._config = store, gateway, roster, config
        self.bell = Bell()
        self.presence = Presence(self.bell.ring)
        self._trackers: dict[str, Tracker] = {}
        self._under_way: set[tuple[str, str]] = set()  # by device and tag
        self._retries: dict[str, tuple[float, float]] = {}  # by device: when, and after what pause
        self._afar = Afar(fleet, store, config.push_offline_after)
        self._reports: Feed[Occasions] = Feed()
        self._reported = Occasions([])
        fleet.session_changes.listen(self.bell.ring)
        fleet.occasion_changes.listen(self.bell.ring)
        roster.accompany(self._track, afterwards=self._forget)

    @property
    def badge(self) -> int:
        own = [each.described for each in self._roster.sessions() if each.described]
        return sum(each.status == "blocked" for each in own + self._afar.fleet.sessions())

    async def run(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._gateway.worker.run)
            await self._roster.surveyed()
            tasks.start_soon(self._forget_the_ended)
            while True:
                again = math.inf
                with surviving():
                    again = self._review(tasks)
                with anyio.move_on_after(again - time.time()):
                    await self.bell.sleep()

    def watch(self, listener: Callable[[Occasions], None]) -> tuple[Occasions, Cancel]:
        self.bell.ring()
        return self._reported, self._reports.listen(listener)

    def notice_message(self, event: MessageChanged) -> None:
        if event.message.state in ("sent", "delivered") and (
            tracker := self._trackers.get(event.message.session)
        ):
            tracker.prompted()

    def saw(self, device: str) -> None:
        """The device has just shown the app, so what was on it by then needs no push."""
        seen, before = time.time() - NOTICED, self._store.recipient(device)
        if before.subscription and any(before.seen < each.occasion.at <= seen for each in self._occasions()):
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
        with surviving():
            self._store.forget(session)

    async def _forget_the_ended(self) -> None:
        def absent() -> set[str]:
            return self._store.sessions() - self._roster.ids() - self._afar.courses.keys()

        if absent():
            await self._roster.discovery.heard_from_all()
        for session in absent():
            await self._forget(session)

    def _own_occasions(self) -> Iterator[Owed]:
        for id, tracker in self._trackers.items():
            session, occasion, due = tracker.session.described, tracker.course.occasion, tracker.due
            if session and occasion and due:
                yield Owed(id, session, occasion, due)

    def _occasions(self) -> list[Owed]:
        found = (*self._own_occasions(), *self._afar.occasions())
        return [each for each in found if each.id not in self._store.muted]

    def _review(self, tasks: TaskGroup) -> float:
        """Start what is due. Returns when to look again, if nothing happens sooner."""
        self._allow_for_the_clock()
        recipients, ended = self._store.subscribed(), self._afar.update()
        courses = {id: tracker.course for id, tracker in self._trackers.items()} | self._afar.courses
        # A turn's first dialog is at least one answer of the model away, and the worker starts in that time.
        busy = any(each.began for each in courses.values()) or self._afar.is_busy
        self._gateway.worker.expect(busy and bool(recipients))
        again = min([self._report(), *(self._serve(*each, tasks) for each in recipients.items())])
        for session, course in courses.items() if recipients or self._reports else ():
            self._store.keep(session, course)
        for session in ended:
            self._store.forget(session)
        return again

    def _allow_for_the_clock(self) -> None:
        """Once it is put back, a device would seem to have seen all that happens until it catches up."""
        now = time.time()
        self._retries = {id: (min(at, now + pause), pause) for id, (at, pause) in self._retries.items()}
        for device, recipient in self._store.subscribed().items():
            if recipient.seen > now:
                known = {
                    id: each.at for id, _, each, _ in self._occasions() if now < each.at <= recipient.seen
                }
                self._store.update(device, seen=now - NOTICED, told=recipient.told | known)

    def _report(self) -> float:
        """Tell the machines that push for this one. Returns when a held occasion falls due."""
        now, own = time.time(), list(self._own_occasions()) if self._reports else []
        reported = [
            SessionOccasion(id, "turn" if each.kind == "turn" else "dialog", int(1000 * each.at), due <= now)
            for id, _, each, due in own
        ]
        if reported != self._reported.occasions:
            self._reported = Occasions(reported)
            self._reports.publish(self._reported)
        return min((each.due for each in own if each.due > now), default=math.inf)

    def _serve(self, device: str, recipient: Recipient, tasks: TaskGroup) -> float:
        now, again = time.time(), math.inf
        free = max(self.presence.until(device), self._retries.get(device, (0, 0))[0])
        unseen = [each for each in self._occasions() if each.occasion.at > recipient.seen]
        for id, about, occasion, due in unseen:
            if not recipient.is_owed(id, occasion):
                continue
            if (at := max(due, free)) > now:
                again = min(again, at)
                continue
            covered = {id: occasion.at}
            if isinstance(about, HostState):
                notice = notices.unreachable(about)
            elif occasion.kind == "dialog":
                notice = notices.needs_you(about)
            else:
                # It replaces the last one, so it names that one's sessions too.
                turns = [each for each in unseen if each.occasion.kind == "turn"]
                notice = notices.finished([each.about for each in turns if isinstance(each.about, Session)])
                covered = {each.id: each.occasion.at for each in turns}
            if (device, notice.tag) not in self._under_way:
                self._under_way.add((device, notice.tag))
                tasks.start_soon(self._deliver, device, recipient, notice, covered)
        return again

    async def _deliver(self, device: str, to: Recipient, notice: Notice, covered: dict[str, float]) -> None:
        assert to.subscription
        settled = False
        with surviving():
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
