"""Requests for consent. The connector opens them, and a paired device or a code from the terminal answers."""

import secrets
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from farpane.access.codes import MISSES_PER_MINUTE, Quota, code_digest, new_code, spaced
from farpane.access.devices import digest
from farpane.connector.projects import Project, Projects
from farpane.feed import Feed
from farpane.refusal import Refusal
from farpane.state import transaction
from farpane.wire.connector import ConsentRequest, ConsentRequests, OfferedFolder

LIFETIME = 600
WAITING_LIMIT = 20
MISSES_PER_REQUEST = 5
# Made anew in the state folder after each change, which wakes the main server to tell its devices.
CONSENT_FILE = "last-consent"

Verdict = Literal["waiting", "approved", "denied"]


class Consent(NamedTuple):
    request: ConsentRequest
    verdict: Verdict
    client_id: str
    params: str  # what the client asked for, as JSON
    expires: int


def authorization_code(browser: str) -> str:
    """Only the browser that asked can work it out, and a reload of the page gives the same one."""
    return digest(f"code {browser}")


class Consents:
    """A request's id is the digest of a secret that the asking browser keeps in a cookie."""

    def __init__(
        self, state: sqlite3.Connection, folder: Path, clock: Callable[[], float] = time.time
    ) -> None:
        self._state = state
        self._marker = folder / CONSENT_FILE
        self._clock = clock
        self._misses = Quota(MISSES_PER_MINUTE, "wrong codes")
        self.changes: Feed[ConsentRequests] = Feed()

    def open(self, browser: str, client_id: str, client: str, host: str, params: str) -> ConsentRequest:
        """At the limit the oldest gives way, so that a few strangers' requests cannot lock the owner out."""
        now = int(self._clock())
        with transaction(self._state):
            self._state.execute(
                """DELETE FROM connector_requests WHERE expires <= ? OR id IN (
                    SELECT id FROM connector_requests WHERE verdict != 'approved'
                    ORDER BY rowid DESC LIMIT -1 OFFSET ?
                )""",
                (now, WAITING_LIMIT - 1),
            )
            taken = {
                int(number) for (number,) in self._state.execute("SELECT number FROM connector_requests")
            }
            number = secrets.choice([each for each in range(1000, 10_000) if each not in taken])
            request = ConsentRequest(digest(browser), client, host, str(number))
            code = digest(authorization_code(browser))
            self._state.execute(
                "INSERT INTO connector_requests VALUES (?, ?, ?, ?, 'waiting', ?, ?, ?, ?, 0)",
                (request.id, client, host, request.number, client_id, params, now + LIFETIME, code),
            )
        self.announce()
        return request

    def waiting(self) -> ConsentRequests:
        return ConsentRequests(
            [consent.request for consent in self._select("verdict = ?", "waiting")],
            [_offered(each) for each in Projects(self._state).all()],
        )

    def with_id(self, id: str) -> Consent | None:
        return next(iter(self._select("id = ?", id)), None)

    def approved(self, code: str) -> Consent | None:
        return next(iter(self._select("verdict = 'approved' AND code = ?", digest(code))), None)

    def spend(self, id: str) -> bool:
        return bool(self._state.execute("DELETE FROM connector_requests WHERE id = ?", (id,)).rowcount)

    def answer(self, id: str, *, approve: bool) -> None:
        answered = self._state.execute(
            "UPDATE connector_requests SET verdict = ? WHERE id = ? AND verdict = 'waiting' AND expires > ?",
            ("approved" if approve else "denied", id, self._clock()),
        )
        self.announce()
        if not answered.rowcount:
            raise Refusal("request_gone", "That request has expired, or was already answered.")

    def invite(self, id: str) -> str:
        """A code that approves this request and no other."""
        code = new_code()
        self._state.execute(
            "INSERT INTO connector_codes SELECT id, ? FROM connector_requests WHERE id = ?",
            (code_digest(code), id),
        )
        return spaced(code)

    def redeem(self, id: str, typed: str) -> None:
        now = self._clock()
        self._misses.check(now)
        if self._state.execute(
            "SELECT 1 FROM connector_codes WHERE request = ? AND digest = ?", (id, code_digest(typed))
        ).fetchone():
            self.answer(id, approve=True)
            return
        self._misses.count(now)
        self._state.execute("UPDATE connector_requests SET misses = misses + 1 WHERE id = ?", (id,))
        if self._select(f"id = ? AND misses >= {MISSES_PER_REQUEST}", id):
            self.answer(id, approve=False)
        raise Refusal("bad_code", "That code is wrong. Use the one shown beside this page's number.")

    def announce(self) -> None:
        self._marker.unlink(missing_ok=True)
        self._marker.touch(mode=0o600)

    def _select(self, condition: str, value: str) -> list[Consent]:
        rows = self._state.execute(
            "SELECT id, client, host, number, verdict, client_id, params, expires FROM connector_requests "
            f"WHERE expires > ? AND {condition} ORDER BY rowid",
            (self._clock(), value),
        )
        return [Consent(ConsentRequest(*row[:4]), *row[4:]) for row in rows]


def _offered(project: Project) -> OfferedFolder:
    path, home = project.path, Path.home()
    shown = f"~/{path.relative_to(home)}" if path.is_relative_to(home) else str(path)
    return OfferedFolder(project.name, shown, project.network)
