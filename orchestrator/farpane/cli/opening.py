"""Opening the state for the length of one command."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from farpane.locations import state_folder
from farpane.state import explained, open_state


@contextmanager
def opened_state() -> Iterator[sqlite3.Connection]:
    folder = state_folder()
    with closing(open_state(folder)) as state, explained(folder):
        yield state
