"""Opening the state for the length of one command."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from farpane.access.devices import COMMAND_LINE
from farpane.access.trail import Act, Trail, recorded
from farpane.locations import state_folder
from farpane.state import explained, open_state


@contextmanager
def opened_state() -> Iterator[sqlite3.Connection]:
    folder = state_folder()
    with closing(open_state(folder)) as state, explained(folder):
        yield state


def audited(state: sqlite3.Connection, action: str) -> AbstractContextManager[Act]:
    """For a command that changes the state itself, so that no server sees it."""
    return recorded(Act(COMMAND_LINE.name, action), lambda entry: Trail(state).extend([entry]))
