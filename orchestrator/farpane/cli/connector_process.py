"""The one connector that serves HTTP for a state folder, and how other commands find and stop it."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from farpane.locations import state_folder
from farpane.refusal import Refusal
from farpane.server.lock import hold_lock, running_url


def connector_folder() -> Path:
    return state_folder() / "connector"


def connector_url() -> str | None:
    """None unless it is running."""
    return running_url(connector_folder())


@contextmanager
def being_the_connector() -> Iterator[Callable[[str], None]]:
    """Yields a function that publishes its URL."""
    folder = connector_folder()
    folder.mkdir(mode=0o700, exist_ok=True)
    with ExitStack() as stack:
        try:
            publish = stack.enter_context(hold_lock(folder))
        except Refusal as refusal:
            advice = "The connector is already running. `farpane connector stop` ends it."
            raise Refusal(refusal.reason, advice) from None
        (folder / "pid").write_text(str(os.getpid()))
        yield publish


def ask_to_stop() -> None:
    # The pid is written under the lock and before the URL, so with a URL it cannot be a stale one.
    if connector_url():
        with suppress(ProcessLookupError):
            os.kill(int((connector_folder() / "pid").read_text()), signal.SIGTERM)
