"""Pairing: a code from the terminal, scanned or typed, makes a browser a device."""

import sqlite3
import time
from collections.abc import Callable
from typing import NamedTuple

from farpane.access.codes import MISSES_PER_MINUTE, Quota, code_digest, new_code, spaced
from farpane.access.devices import Devices
from farpane.refusal import Refusal
from farpane.state import transaction

CODE_MINUTES = 10


class Invitation(NamedTuple):
    url: str
    code: str


class Pairing:
    def __init__(self, state: sqlite3.Connection, clock: Callable[[], float] = time.time) -> None:
        self._state = state
        self._clock = clock
        self._misses = Quota(MISSES_PER_MINUTE, "wrong codes")

    def invite(self, base_url: str) -> Invitation:
        code = new_code()
        now = self._clock()
        with transaction(self._state):
            self._state.execute("DELETE FROM pairing_codes WHERE expires <= ?", (now,))
            self._state.execute(
                "INSERT INTO pairing_codes VALUES (?, ?)", (code_digest(code), int(now) + CODE_MINUTES * 60)
            )
        # A fragment is sent to no proxy, and a link preview cannot spend it.
        return Invitation(f"{base_url}/#pair={code}", spaced(code))

    def redeem(self, typed: str, user_agent: str) -> tuple[str, str]:
        """Spend a code. Returns the new device's name and secret."""
        now = self._clock()
        self._misses.check(now)
        with transaction(self._state):
            spent = self._state.execute(
                "DELETE FROM pairing_codes WHERE digest = ? AND expires > ?", (code_digest(typed), now)
            )
            if spent.rowcount:
                return Devices(self._state).add_browser(user_agent)
        self._misses.count(now)
        raise Refusal(
            "bad_code", "That code is wrong, used or expired. Run `farpane pair` at your desk for a new one."
        )
