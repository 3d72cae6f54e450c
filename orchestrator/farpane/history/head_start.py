"""Reading the outlines on another core, while the server is still importing."""

import os
import pickle
import queue
import threading
from collections.abc import Callable, Iterable, Mapping

from farpane.agents.protocol import Agent
from farpane.history.catalog import Outlines, read_outlines
from farpane.history.homes import Home


def head_start(agents: Iterable[Agent], environ: Mapping[str, str]) -> Callable[[], Outlines]:
    """Forks, so call it before any thread starts, and before opening what a child must not hold.

    Call the result once. It blocks until the child has ended, and gives nothing if that failed.
    """
    homes = [home for agent in agents if (home := Home.of(agent, agent.home(environ)))]
    ours, theirs = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(ours)  # so that the write fails, should the server be killed
            with os.fdopen(theirs, "wb") as pipe:
                pickle.dump(read_outlines(homes), pipe)
            os._exit(0)
        finally:
            os._exit(1)
    os.close(theirs)
    sent = queue.SimpleQueue[bytes | None]()

    def receive() -> None:
        with os.fdopen(ours, "rb") as pipe:
            data = pipe.read()
        sent.put(None if os.waitpid(child, 0)[1] else data)

    threading.Thread(target=receive, daemon=True).start()
    return lambda: pickle.loads(data) if (data := sent.get()) else {}
