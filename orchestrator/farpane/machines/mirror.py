"""What another machine last said of its sessions and messages. Pure."""

import math
from collections.abc import Callable, Iterable
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from farpane.wire.base import Wire
from farpane.wire.messages import Message, MessageChanged, MessageList
from farpane.wire.push import Occasions, SessionOccasion
from farpane.wire.sessions import Session, SessionChanged, SessionList, SessionRemoved

Key = TypeVar("Key")
Held = TypeVar("Held", bound=Wire)

LIMIT = 16_000_000  # bytes of JSON, for its sessions and messages together

_WAS = {"blocked": " It needed you.", "working": " It was working.", "idle": " It was idle.", "unknown": ""}


class Mirror:
    def __init__(self, sessions: Iterable[Session], publish: Callable[[Wire], None]) -> None:
        self._publish = publish
        self.sessions = {session.id: session for session in sessions}
        self.messages: dict[tuple[str, str], Message] = {}  # those that are not finished
        self.occasions: dict[str, SessionOccasion] = {}
        self._size = sum(map(_size, self.sessions.values()))

    def take(self, news: Wire) -> None:
        """A list or a notification. What changes is published, and any other kind is passed over.

        Raises OverflowError past LIMIT.
        """
        match news:
            case SessionList(sessions):
                for id in self.sessions.keys() - {session.id for session in sessions}:
                    self.take(SessionRemoved(id))
                for session in sessions:
                    self.take(SessionChanged(session))
            case SessionChanged(session) if self.sessions.get(session.id) != session:
                self._store(self.sessions, session.id, session)
                self._publish(news)
            case SessionRemoved(id) if id in self.sessions:
                self._store(self.sessions, id, None)
                self._publish(news)
            case MessageList(messages):
                for message in messages:
                    self.take(MessageChanged(message))
            case MessageChanged(message) if (
                self.messages.get(key := (message.session, message.id)) != message
            ):
                is_finished = message.dismissed or message.state == "delivered"
                self._store(self.messages, key, None if is_finished else message)
                self._publish(news)
            case Occasions(occasions):
                self.occasions = {each.session: each for each in occasions}
                self._publish(news)

    def give_up(self, message: Message) -> None:
        """Its machine no longer knows of it."""
        self._store(self.messages, (message.session, message.id), None)
        note = "Its machine has no record of this."
        self._publish(MessageChanged(replace(message, state="unknown", note=note)))

    def go_stale(self, heard: int) -> None:
        self.take(Occasions([]))
        for session in self.stale(heard):
            self._store(self.sessions, session.id, session, limit=math.inf)
            self._publish(SessionChanged(session))

    def stale(self, heard: int) -> list[Session]:
        """Its sessions, with nothing in them that could be acted on or taken for news."""
        return [
            replace(
                session,
                status="unknown",
                since=heard,
                dialog=None,
                obstacle=None,
                identifiable=False,
                note=f"{session.host} is offline.{_WAS[session.status]}",
            )
            for session in self.sessions.values()
        ]

    def clear(self) -> None:
        self.take(SessionList([], []))
        for message in list(self.messages.values()):
            self.take(MessageChanged(replace(message, dismissed=True)))

    def _store(self, table: dict[Key, Held], key: Key, value: Held | None, limit: float = LIMIT) -> None:
        size = self._size + _size(value) - _size(table.get(key))
        if value is None:
            table.pop(key, None)
        elif size > limit:
            raise OverflowError
        else:
            table[key] = value
        self._size = size


def _size(held: Wire | None) -> int:
    return len(msgspec.json.encode(held)) if held else 0
