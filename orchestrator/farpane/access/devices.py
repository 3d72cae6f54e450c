"""Devices: paired browsers and tokens. Each is known by a secret, of which only a digest is kept."""

import hashlib
import itertools
import re
import secrets
import sqlite3
import time
from typing import Literal, NamedTuple

from farpane.refusal import Refusal

DeviceKind = Literal["browser", "token", "local", "connector"]
NAME_LIMIT = 64
# Made anew in the state folder after each revocation, which wakes the server to look at its open sockets.
REVOCATION_FILE = "last-revocation"

# In the order to try: an iPhone says "like Mac OS X", Android says "Linux", and Chrome says "Safari".
_SYSTEMS = {
    "iPhone": "iphone",
    "iPad": "ipad",
    "Android": "android",
    "Macintosh": "mac",
    "Windows": "windows",
    "CrOS": "chromebook",
    "Linux": "linux",
}
_BROWSERS = {
    "Edg": "edge",
    "Firefox": "firefox",
    "FxiOS": "firefox",
    "Chrome": "chrome",
    "CriOS": "chrome",
    "Safari": "safari",
}


class Device(NamedTuple):
    id: str  # outlasts a rename, and is never used again
    name: str
    kind: DeviceKind
    created: int  # seconds since the epoch


# Whoever comes by the Unix socket. It has no row and no secret, so no request over TCP can be it.
COMMAND_LINE = Device("local", "command line", "local", 0)
FARPANE = "Farpane"  # in the audit trail, the name for what the server does by itself
LOCAL_CONNECTOR = "connector on stdio"  # and for a client of `farpane connector serve --stdio`


def digest(secret: str) -> str:
    """Secrets are random, so there is no dictionary for a slow hash to hold off."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Devices:
    def __init__(self, state: sqlite3.Connection) -> None:
        self._state = state

    def all(self) -> list[Device]:
        return self._select("ORDER BY created, name")

    def find(self, secret: str) -> Device | None:
        return next(iter(self._select("WHERE digest = ?", digest(secret))), None)

    def with_id(self, id: str) -> Device:
        if found := self._select("WHERE id = ?", id):
            return found[0]
        raise Refusal("unknown_device", "There is no such device. It may have been revoked.")

    def named(self, name: str) -> Device:
        if name.isprintable() and (found := self._select("WHERE name = ?", name)):
            return found[0]
        raise Refusal("unknown_device", f"No device is named {name!r}. `farpane devices` lists them.")

    def add_token(self, name: str) -> str:
        """Returns the token, which cannot be had again."""
        _check_name(name)
        if secret := self._add(name, "token"):
            return secret
        raise _taken(name)

    def add_browser(self, user_agent: str) -> tuple[str, str]:
        """Returns its name, such as "iphone-safari-2", and its secret."""
        words = (
            next((word for mark, word in table.items() if mark in user_agent), None)
            for table in (_SYSTEMS, _BROWSERS)
        )
        return self._add_numbered("-".join(filter(None, words)) or "browser", "browser")

    def add_connector(self, client: str) -> Device:
        """A place in the list for a grant. Its secret is dropped, so it opens nothing here."""
        words = re.findall(r"[a-z0-9]+", client.lower()[:40])
        name, _ = self._add_numbered("-".join(["connector", *words]), "connector")
        return self.named(name)

    def rename(self, device: Device, name: str) -> None:
        _check_name(name)
        try:
            self._state.execute("UPDATE devices SET name = ? WHERE id = ?", (name, device.id))
        except sqlite3.IntegrityError:
            raise _taken(name) from None

    def renew(self, device: Device) -> str:
        """Returns a new secret, in place of the one it had."""
        secret = _new_secret()
        self._state.execute("UPDATE devices SET digest = ? WHERE id = ?", (digest(secret), device.id))
        return secret

    def revoke(self, device: Device) -> None:
        self._state.execute("DELETE FROM devices WHERE id = ?", (device.id,))

    def _add_numbered(self, stem: str, kind: DeviceKind) -> tuple[str, str]:
        name, numbers = stem, itertools.count(2)
        while not (secret := self._add(name, kind)):
            name = f"{stem}-{next(numbers)}"
        return name, secret

    def _add(self, name: str, kind: DeviceKind) -> str | None:
        """The new device's secret, or None if the name is taken."""
        secret = _new_secret()
        added = self._state.execute(
            "INSERT OR IGNORE INTO devices (id, name, kind, created, digest) VALUES (?, ?, ?, ?, ?)",
            (secrets.token_hex(8), name, kind, int(time.time()), digest(secret)),
        )
        return secret if added.rowcount else None

    def _select(self, clause: str, *values: str) -> list[Device]:
        rows = self._state.execute(f"SELECT id, name, kind, created FROM devices {clause}", values)
        return [Device(*row) for row in rows]


def _new_secret() -> str:
    return "fp_" + secrets.token_urlsafe(32)


def _check_name(name: str) -> None:
    if not (0 < len(name) <= NAME_LIMIT and name.isprintable() and name == name.strip()):
        rule = f"1 to {NAME_LIMIT} printable characters, with no space at either end"
        raise Refusal("bad_name", f"A device's name must be {rule}.")
    if name.lower() in (COMMAND_LINE.name, FARPANE.lower(), LOCAL_CONNECTOR):
        raise Refusal(
            "bad_name", f"{name!r} has a meaning of its own in the audit trail. Choose another name."
        )


def _taken(name: str) -> Refusal:
    return Refusal("name_taken", f"A device is already named {name!r}. Revoke it, or choose another name.")
