"""Codes that a person reads in the terminal and types elsewhere, and the limit on guessing them."""

import math
import secrets
from collections import deque

from farpane.access.devices import digest
from farpane.refusal import Refusal

ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # nothing that reads as something else
CODE_LENGTH = 8
MISSES_PER_MINUTE = 10


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))


def spaced(code: str) -> str:
    return f"{code[:4]}-{code[4:]}"


def code_digest(typed: str) -> str:
    return digest("".join(filter(str.isalnum, typed)).upper())


class Quota:
    """So many a minute, for everybody together: behind a tunnel, every client has the same address."""

    def __init__(self, per_minute: int, what: str) -> None:
        self._times: deque[float] = deque(maxlen=per_minute)
        self._what = what

    def check(self, now: float) -> None:
        if len(self._times) == self._times.maxlen and 0 < (wait := self._times[0] + 60 - now) <= 60:
            raise Refusal("rate_limited", f"Too many {self._what}. Try again in {math.ceil(wait)} seconds.")

    def count(self, now: float) -> None:
        self._times.append(now)
