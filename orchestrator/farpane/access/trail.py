"""The audit trail: who changed what, and how it ended. An entry has no room for what was said or typed."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec.structs import astuple

from farpane.refusal import Refusal
from farpane.state import transaction
from farpane.wire.access import AuditEntry

LIMIT = 10_000
# Counted apart, so that a stranger's failed attempts cannot push out what devices did.
STRANGER_LIMIT = 1_000


@dataclass(slots=True)
class Act:
    """An entry in the making, for whoever learns more of it on the way."""

    device: str | None
    action: str
    session: str | None = None
    subject: str | None = None


@contextmanager
def recorded(act: Act, record: Callable[[AuditEntry], None]) -> Iterator[Act]:
    """Record `act` with however this block ends."""
    at, outcome = time.time_ns() // 1_000_000, "interrupted"
    try:
        yield act
        outcome = "ok"
    except Exception as error:
        outcome = error.reason if isinstance(error, Refusal) else "failed"
        raise
    finally:
        record(AuditEntry(at, act.device, act.action, act.session, act.subject, outcome))


class Trail:
    def __init__(self, state: sqlite3.Connection) -> None:
        self._state = state

    def latest(self, limit: int) -> list[AuditEntry]:
        """Newest first."""
        rows = self._state.execute(
            "SELECT at, device, action, session, subject, outcome FROM audit "
            "ORDER BY at DESC, number DESC LIMIT ?",
            (limit,),
        )
        return [AuditEntry(*row) for row in rows]

    def extend(self, entries: Iterable[AuditEntry]) -> None:
        with transaction(self._state):
            for entry in entries:
                stranger = entry.device is None
                (number,) = self._state.execute(
                    "SELECT coalesce(max(number), 0) + 1 FROM audit WHERE stranger = ?", (stranger,)
                ).fetchone()
                self._state.execute(
                    "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (stranger, number, *astuple(entry))
                )
                self._state.execute(
                    "DELETE FROM audit WHERE stranger = ? AND number <= ?",
                    (stranger, number - (STRANGER_LIMIT if stranger else LIMIT)),
                )
