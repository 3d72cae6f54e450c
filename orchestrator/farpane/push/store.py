"""What push remembers. Recipients are read afresh each time, since revoking a device deletes its row."""

import sqlite3

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from farpane.push.jobs import Keys
from farpane.push.occasions import Course, Occasion
from farpane.state import transaction
from farpane.wire.push import PushOutcome, SubscribeParams


class Recipient(Struct, frozen=True):
    subscription: SubscribeParams | None = None
    gone: str | None = None  # an endpoint that its service has ended
    dialogs: bool = True
    turns: bool = True
    seen: float = 0  # it knows of every occasion up to this time
    told: dict[str, float] = {}  # and, by session, of the occasion at this one
    outcome: PushOutcome | None = None

    def is_owed(self, session: str, occasion: Occasion) -> bool:
        wanted = self.turns if occasion.kind == "turn" else self.dialogs
        return wanted and occasion.at > self.seen and self.told.get(session) != occasion.at


class Store:
    def __init__(self, state: sqlite3.Connection) -> None:
        self._state = state
        rows = state.execute("SELECT session, course FROM push_courses")
        self.courses = {session: msgspec.json.decode(course, type=Course) for session, course in rows}
        self.muted: set[str] = {session for (session,) in state.execute("SELECT session FROM push_mutes")}

    def keys(self) -> Keys | None:
        return next(
            (Keys(*row) for row in self._state.execute("SELECT private, public FROM push_keys")), None
        )

    def set_keys(self, keys: Keys) -> None:
        """A subscription works only with the key that it was made for."""
        with transaction(self._state):
            self._state.execute("INSERT INTO push_keys VALUES (?, ?)", (keys.private, keys.public))
            for device in self.subscribed():
                self.update(device, subscription=None)

    def recipients(self) -> dict[str, Recipient]:
        rows = self._state.execute("SELECT device, recipient FROM push_recipients")
        return {device: msgspec.json.decode(recipient, type=Recipient) for device, recipient in rows}

    def subscribed(self) -> dict[str, Recipient]:
        return {device: each for device, each in self.recipients().items() if each.subscription}

    def recipient(self, device: str) -> Recipient:
        return self.recipients().get(device, Recipient())

    def update(self, device: str, **changes: object) -> None:
        """Does nothing for a device that has been revoked meanwhile."""
        before = self.recipient(device)
        if (after := replace(before, **changes)) != before:
            self._state.execute(
                "INSERT OR REPLACE INTO push_recipients SELECT id, ? FROM devices WHERE id = ?",
                (msgspec.json.encode(after), device),
            )

    def keep(self, session: str, course: Course) -> None:
        if self.courses.get(session, Course()) != course:
            row = session, msgspec.json.encode(course)
            self._state.execute("INSERT OR REPLACE INTO push_courses VALUES (?, ?)", row)
            self.courses[session] = course

    def mute(self, session: str, muted: bool) -> None:
        if muted:
            self._state.execute("INSERT OR IGNORE INTO push_mutes VALUES (?)", (session,))
            self.muted.add(session)
        elif session in self.muted:
            self._state.execute("DELETE FROM push_mutes WHERE session = ?", (session,))
            self.muted.remove(session)

    def sessions(self) -> set[str]:
        return self.muted | self.courses.keys()

    def forget(self, session: str) -> None:
        self.mute(session, False)
        if self.courses.pop(session, None):
            self._state.execute("DELETE FROM push_courses WHERE session = ?", (session,))
