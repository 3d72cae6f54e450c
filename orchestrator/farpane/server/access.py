"""What the server knows of who may use it. The gate, the routes and the services share one."""

import sqlite3
from pathlib import Path

from farpane.access.devices import Device, Devices
from farpane.access.locks import Locks
from farpane.access.pairing import Pairing
from farpane.access.passkeys import Passkeys
from farpane.access.scribe import Scribe
from farpane.feed import Feed
from farpane.refusal import Refusal


class Access:
    def __init__(self, state: sqlite3.Connection, folder: Path) -> None:
        self.devices = Devices(state)
        self.pairing = Pairing(state)
        self.passkeys = Passkeys(state)
        self.locks = Locks(state)
        self.scribe = Scribe(folder)
        # News that some secret has stopped working, by a call or by a command in another process.
        self.revocations: Feed[None] = Feed()

    def admit(self, secret: str) -> Device:
        """The secret's device as it is now. Whatever has waited since the gate asks again."""
        if not (device := self.devices.find(secret)):
            raise Refusal("unpaired", "This device was revoked.")
        if self.locks.is_locked(device.id):
            raise Refusal("locked", "This device is locked. Unlock it with its passkey.")
        return device
