"""Grants and their tokens, of which only digests are kept.

Each grant hangs from a row among the devices, so that it is listed, renamed and revoked with them. That row's
own secret is never given out, and no token here is looked up there: neither side opens the other.
"""

import secrets
import sqlite3
import time
from collections.abc import Callable
from typing import NamedTuple

from farpane.access.devices import Device, Devices, digest
from farpane.state import transaction

ACCESS_SECONDS = 3600
IDLE_SECONDS = 90 * 86_400
# A client that refreshes twice at once shows a spent token innocently. Later than this, it is a copy.
RACE_SECONDS = 60


class Grant(NamedTuple):
    device: Device
    client_id: str
    scope: str


class Tokens(NamedTuple):
    access: str
    refresh: str  # "FAMILY.SECRET". The family lasts through rotation, and so gives a spent token away


class Grants:
    """Those given for `resource`. At another URL the same state honours none of them."""

    def __init__(
        self, state: sqlite3.Connection, resource: str, clock: Callable[[], float] = time.time
    ) -> None:
        self._state = state
        self._devices = Devices(state)
        self._resource = resource
        self._clock = clock

    def add(self, client_id: str, client: str, scope: str) -> tuple[Grant, Tokens]:
        family = secrets.token_urlsafe(16)
        with transaction(self._state):
            self._state.execute(
                "DELETE FROM devices WHERE id IN (SELECT device FROM connector_grants WHERE renewed <= ?)",
                (self._clock() - IDLE_SECONDS,),
            )
            grant = Grant(self._devices.add_connector(client), client_id, scope)
            self._state.execute(
                "INSERT INTO connector_grants VALUES (?, ?, ?, ?, ?, '', 0)",
                (grant.device.id, client_id, scope, self._resource, digest(family)),
            )
            return grant, self._issue(grant, family)

    def accessed_by(self, token: str) -> Grant | None:
        among = "device IN (SELECT device FROM connector_tokens WHERE digest = ? AND expires > ?)"
        return self._find(among, digest(token), self._clock())

    def refreshed_by(self, token: str) -> Grant | None:
        return self._find("refresh = ? AND renewed > ?", digest(token), self._clock() - IDLE_SECONDS)

    def copied_from(self, token: str) -> Grant | None:
        """The grant whose refresh token this once was, unless it has only just been replaced."""
        spent = "family = ? AND refresh != ? AND renewed <= ?"
        return self._find(spent, digest(_family(token)), digest(token), self._clock() - RACE_SECONDS)

    def rotate(self, token: str) -> Tokens | None:
        with transaction(self._state):
            grant = self.refreshed_by(token)
            return self._issue(grant, _family(token)) if grant else None

    def revoke(self, grant: Grant) -> None:
        self._devices.revoke(grant.device)

    def _issue(self, grant: Grant, family: str) -> Tokens:
        tokens = Tokens(f"fpc_{secrets.token_urlsafe(32)}", f"{family}.{secrets.token_urlsafe(32)}")
        now, device = int(self._clock()), grant.device.id
        self._state.execute(
            "UPDATE connector_grants SET refresh = ?, renewed = ? WHERE device = ?",
            (digest(tokens.refresh), now, device),
        )
        # The one before stays, for calls that are on their way while the client refreshes early.
        self._state.execute(
            "DELETE FROM connector_tokens WHERE device = :device "
            "AND rowid < (SELECT max(rowid) FROM connector_tokens WHERE device = :device)",
            {"device": device},
        )
        self._state.execute(
            "INSERT INTO connector_tokens VALUES (?, ?, ?)",
            (digest(tokens.access), device, now + ACCESS_SECONDS),
        )
        return tokens

    def _find(self, condition: str, *values: str | float) -> Grant | None:
        row = self._state.execute(
            "SELECT id, name, kind, created, client_id, scope FROM connector_grants "
            f"JOIN devices ON id = device WHERE resource = ? AND {condition}",
            (self._resource, *values),
        ).fetchone()
        return Grant(Device(*row[:4]), *row[4:]) if row else None


def _family(token: str) -> str:
    return token.partition(".")[0]
