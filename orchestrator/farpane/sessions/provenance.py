"""Whether Farpane started a session, which the agent's own environment remembers across our restarts."""

from typing import NamedTuple

import psutil

from farpane.sessions.session import LiveSession

PANE_PID = "FARPANE_STARTED"  # the pid of the pane's first process
START_ID = "FARPANE_START_ID"
PROFILE = "FARPANE_PROFILE"


class Provenance(NamedTuple):
    start: str  # tells a retry of `session.start` from a new one
    profile: str  # empty for none


def provenance(session: LiveSession) -> Provenance | None:
    try:
        environ = session.lookout.witness.process.environ()
    except psutil.Error:
        return None
    # A multiplexer that such an agent starts passes the variables on, to panes that are the user's.
    if environ.get(PANE_PID) != str(session.lookout.pane.pid):
        return None
    return Provenance(environ.get(START_ID, ""), environ.get(PROFILE, ""))
