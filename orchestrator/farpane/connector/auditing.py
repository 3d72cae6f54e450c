"""Putting what happens at the connector in the audit trail."""

import time

from mcp.server.auth.middleware.auth_context import get_access_token

from farpane.access.devices import LOCAL_CONNECTOR
from farpane.access.scribe import Scribe
from farpane.wire.access import AuditEntry


class Auditor(Scribe):
    def note(self, device: str | None, action: str, subject: str | None, outcome: str) -> None:
        self.record(AuditEntry(time.time_ns() // 1_000_000, device, action, None, subject, outcome))

    def note_call(self, action: str, project: str | None, outcome: str) -> None:
        """Under the name of the grant whose call is being handled. Over stdio there is none."""
        token = get_access_token()
        self.note(
            token.claims["name"] if token and token.claims else LOCAL_CONNECTOR, action, project, outcome
        )
