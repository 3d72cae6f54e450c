"""What the server knows of who may use it. The gate, the routes and the services share one."""

import sqlite3

from farpane.access.devices import Devices
from farpane.access.pairing import Pairing
from farpane.feed import Feed


class Access:
    def __init__(self, state: sqlite3.Connection) -> None:
        self.devices = Devices(state)
        self.pairing = Pairing(state)
        # News that some device was revoked, here or by a command. `devices.is_revoked` says which.
        self.revocations: Feed[None] = Feed()
