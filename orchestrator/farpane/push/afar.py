"""Other machines' occasions. Each machine decides what is worth a push and when, and this one sends it."""

import math
import time
from collections.abc import Iterator

from farpane.machines.fleet import Fleet
from farpane.machines.machine import Machine
from farpane.push.occasions import Course, Occasion, Owed
from farpane.push.store import Store


class Afar:
    def __init__(self, fleet: Fleet, store: Store, offline_after: float) -> None:
        self.fleet, self._offline_after = fleet, offline_after
        # For each session and each machine. Unlike a report, one of these outlasts a broken link.
        self.courses: dict[str, Course] = {id: store.courses.get(id, Course()) for id in store.sessions()}
        self.update()

    @property
    def is_busy(self) -> bool:
        return any(session.status == "working" for session in self.fleet.sessions())

    def update(self) -> set[str]:
        """Returns the ids of what has ended."""
        before, self.courses = self.courses, {}
        for machine in self.fleet:
            lost = machine.lost and Occasion("offline", machine.lost + self._offline_after)
            if machine.state.state != "online":  # only it can say that a session has ended
                self.courses |= {
                    id: course for id, course in before.items() if id.startswith(_id_of(machine))
                }
            self.courses[_id_of(machine)] = Course(lost or None)
            for id in machine.mirror.sessions:
                course, report = before.get(id, Course()), machine.mirror.occasions.get(id)
                if report and report.at != course.reported:
                    # Dated by this clock, since a phone cannot have seen it before this machine had.
                    # A session that comes with its turn already finished may have been so for days.
                    is_news = report.kind == "dialog" or id in before
                    course = Course(
                        Occasion(report.kind, time.time()) if is_news else None, reported=report.at
                    )
                self.courses[id] = course
        return before.keys() - self.courses.keys()

    def occasions(self) -> Iterator[Owed]:
        for machine in self.fleet:
            id = _id_of(machine)
            if machine.state.state == "offline" and (lost := self.courses.get(id, Course()).occasion):
                yield Owed(id, machine.state, lost, lost.at)
            for id, report in machine.mirror.occasions.items() if machine.state.state == "online" else ():
                session, course = machine.mirror.sessions.get(id), self.courses.get(id)
                if session and course and course.occasion and course.reported == report.at:
                    yield Owed(id, session, course.occasion, course.occasion.at if report.due else math.inf)


def _id_of(machine: Machine) -> str:
    return f"{machine.name}:"
