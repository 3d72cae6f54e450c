"""Pairing: a code from the terminal, scanned or typed, makes a browser a device."""

import math
import secrets
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from farpane.access.devices import Devices, digest
from farpane.refusal import Refusal
from farpane.state import transaction

ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # nothing that reads as something else
CODE_LENGTH = 8
CODE_MINUTES = 10
MISSES_PER_MINUTE = 10


class Invitation(NamedTuple):
    url: str
    code: str


class Pairing:
    def __init__(self, state: sqlite3.Connection, clock: Callable[[], float] = time.time) -> None:
        self._state = state
        self._clock = clock
        # One count for everybody: behind a tunnel, every client has the same address.
        self._misses: deque[float] = deque(maxlen=MISSES_PER_MINUTE)

    def invite(self, base_url: str) -> Invitation:
        code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
        now = self._clock()
        with transaction(self._state):
            self._state.execute("DELETE FROM pairing_codes WHERE expires <= ?", (now,))
            self._state.execute(
                "INSERT INTO pairing_codes VALUES (?, ?)", (digest(code), int(now) + CODE_MINUTES * 60)
            )
        # A fragment is sent to no proxy, and a link preview cannot spend it.
        return Invitation(f"{base_url}/#pair={code}", f"{code[:4]}-{code[4:]}")

    def redeem(self, typed: str, user_agent: str) -> tuple[str, str]:
        """Spend a code. Returns the new device's name and secret."""
        now = self._clock()
        if len(self._misses) == MISSES_PER_MINUTE and 0 < (wait := self._misses[0] + 60 - now) <= 60:
            raise Refusal("rate_limited", f"Too many wrong codes. Try again in {math.ceil(wait)} seconds.")
        code = "".join(filter(str.isalnum, typed)).upper()
        with transaction(self._state):
            spent = self._state.execute(
                "DELETE FROM pairing_codes WHERE digest = ? AND expires > ?", (digest(code), now)
            )
            if spent.rowcount:
                return Devices(self._state).add_browser(user_agent)
        self._misses.append(now)
        raise Refusal(
            "bad_code", "That code is wrong, used or expired. Run `farpane pair` at your desk for a new one."
        )
