"""The stored messages. Every change is on disk before anyone hears of it or a key is pressed.

    queued ──▶ typing ──▶ entered ──▶ accepted ──▶ delivered
       │          └──────────┴───────────┴──▶ unknown ──▶ delivered, if the transcript shows it after all
       └──▶ failed

One that proves to be still in the composer goes back to `typing`, and one of which nothing was typed to
`queued`. Only the user moves a message back from `unknown` or `failed`.
"""

import sqlite3
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple, replace

from farpane.agents.texts import Wording
from farpane.feed import Feed
from farpane.state import explained
from farpane.uploads import IMAGE_LINE, find_upload
from farpane.wire.messages import Message, MessageChanged, MessageState, Receipt

# typing: some or all of it may be in the pane. entered: Enter took it. accepted: it is in the agent's queue.
Stage = Literal["queued", "typing", "entered", "accepted", "delivered", "unknown", "failed"]
UNDER_WAY: tuple[Stage, ...] = ("typing", "entered", "accepted")

_STATES: dict[Stage, MessageState] = {
    "queued": "queued",
    "typing": "queued",
    "entered": "sent",
    "accepted": "sent",
    "delivered": "delivered",
    "unknown": "unknown",
    "failed": "failed",
}
_KEPT_MS = 30 * 86_400_000  # how long a finished message's id still guards against a repeat


class Letter(Struct):
    id: str
    session: str
    project: str
    text: str
    at: int
    stage: Stage = "queued"
    note: str | None = None
    dismissed: bool = False
    # Where to look for it in a transcript, once it has been typed.
    agent: str | None = None
    home: str | None = None
    conversation: str | None = None
    mark: int | None = None
    steer: bool = False
    attachments: str = ""  # upload ids, with spaces between

    @property
    def is_finished(self) -> bool:
        return self.dismissed or self.stage == "delivered"

    def wording(self) -> Wording:
        """Every upload goes by its path, and an image as an image too. Refuses if one has been deleted."""
        uploads = [find_upload(id) for id in self.attachments.split()]
        lines = [self.text.rstrip(), *(f"{IMAGE_LINE * each.is_image}{each.path}" for each in uploads)]
        return Wording("\n".join(filter(None, lines)), tuple(each.path for each in uploads if each.is_image))

    def receipt(self) -> Receipt:
        return Receipt(_STATES[self.stage], self.note)

    def message(self) -> Message:
        state = _STATES[self.stage]
        return Message(
            self.id,
            self.session,
            self.project,
            self.text,
            state,
            self.at,
            self.note,
            bool(self.steer),
            tuple(self.attachments.split()),
            bool(self.dismissed),
        )


_COLUMNS = ", ".join(Letter.__struct_fields__)
_FINISHED = "(dismissed OR stage = 'delivered')"


class Letters:
    def __init__(self, state: sqlite3.Connection, now: int) -> None:
        self._state = state
        self.changes: Feed[MessageChanged] = Feed()
        state.execute(f"DELETE FROM messages WHERE {_FINISHED} AND at < ?", (now - _KEPT_MS,))
        rows = state.execute(f"SELECT {_COLUMNS} FROM messages WHERE NOT {_FINISHED} ORDER BY rowid")
        self._open = {(letter.session, letter.id): letter for letter in (Letter(*row) for row in rows)}

    def open(self, session: str | None = None) -> list[Letter]:
        """Those not yet finished, oldest first."""
        return [letter for letter in self._open.values() if session in (None, letter.session)]

    def find(self, session: str, id: str) -> Letter | None:
        if letter := self._open.get((session, id)):
            return letter
        query = f"SELECT {_COLUMNS} FROM messages WHERE session = ? AND id = ?"
        return next((Letter(*row) for row in self._state.execute(query, (session, id))), None)

    def add(self, letter: Letter) -> None:
        values = astuple(letter)
        with explained():
            self._state.execute(
                f"INSERT INTO messages ({_COLUMNS}) VALUES ({', '.join('?' * len(values))})", values
            )
        self._open[letter.session, letter.id] = letter
        self.changes.publish(MessageChanged(letter.message()))

    def remark(self, letter: Letter, note: str) -> None:
        """Give it a note that is not stored, for when nothing can be."""
        letter.note = note
        self.changes.publish(MessageChanged(letter.message()))

    def update(self, letter: Letter, **changes: object) -> None:
        before = letter.message()
        if replace(letter, **changes).is_finished:
            changes["text"] = ""
        changes = {name: value for name, value in changes.items() if getattr(letter, name) != value}
        if not changes:
            return
        columns = ", ".join(f"{name} = ?" for name in changes)
        with explained():
            self._state.execute(
                f"UPDATE messages SET {columns} WHERE session = ? AND id = ?",
                (*changes.values(), letter.session, letter.id),
            )
        for name, value in changes.items():
            setattr(letter, name, value)
        if letter.is_finished:
            self._open.pop((letter.session, letter.id), None)
        if (message := letter.message()) != before:
            self.changes.publish(MessageChanged(message))
