"""The hosts that the user has added, and what was last known of each."""

import re
import sqlite3
from typing import NamedTuple

from farpane.refusal import Refusal

PROGRAM = "farpane"


class Address(NamedTuple):
    name: str
    destination: str  # as ssh takes it
    program: str  # Farpane, as the shell there finds it


class Addresses:
    def __init__(self, state: sqlite3.Connection) -> None:
        self._state = state

    def all(self) -> list[Address]:
        rows = self._state.execute("SELECT name, destination, program FROM hosts ORDER BY name")
        return [Address(*row) for row in rows]

    def add(self, name: str, destination: str, program: str) -> Address:
        address = Address(name.lower(), destination, program)
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,31}", address.name):
            raise Refusal("bad_name", "A host's name is up to 32 letters, digits, - and _, such as `desk`.")
        if not re.fullmatch(r"[\w\[][\w.@:/%+\[\]-]*", destination):
            raise Refusal(
                "bad_destination",
                f"{destination!r} is not a destination. Give user@host, ssh://user@host:port or a Host from "
                "~/.ssh/config, which is also the place for ssh's options.",
            )
        if not (program and program.isprintable()):
            raise Refusal("bad_program", f"{program!r} is not the path of a program.")
        try:
            self._state.execute("INSERT INTO hosts VALUES (?, ?, ?, '{}')", address)
        except sqlite3.IntegrityError:
            fix = f"To change it, first run `farpane host remove {address.name}`."
            raise Refusal("name_taken", f"There is already a host {address.name}. {fix}") from None
        return address

    def remove(self, name: str) -> None:
        if not self._state.execute("DELETE FROM hosts WHERE name = ?", (name.lower(),)).rowcount:
            raise unknown_host(name)

    def memory(self, address: Address) -> bytes | str:
        """JSON."""
        row = self._state.execute("SELECT memory FROM hosts WHERE name = ?", (address.name,)).fetchone()
        return row[0] if row else "{}"

    def remember(self, address: Address, memory: bytes) -> None:
        self._state.execute(
            "UPDATE hosts SET memory = ? WHERE (name, destination, program) = (?, ?, ?)", (memory, *address)
        )


def unknown_host(name: str) -> Refusal:
    return Refusal("unknown_host", f"There is no host {name[:80]!r}. `farpane host list` shows them.")
