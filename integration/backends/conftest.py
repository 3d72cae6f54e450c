import sys
from pathlib import Path

import pytest

from farpane_backends.protocol import Guard
from farpane_backends.registry import multiplexers
from integration.rig.desk import Desk
from integration.rig.herdr_desk import HERDRS
from integration.rig.waiting import wait

RECORDER = Path(__file__).parents[1] / "rig/recorder.py"
DESKS = {"tmux": Desk, **HERDRS}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(params=list(DESKS))
def desk(request):
    """Every desk, unless a module names its own."""
    with DESKS[request.param]() as desk:
        yield desk


@pytest.fixture
def backend(desk):
    (multiplexer,) = (each for each in multiplexers(desk.sockets()) if each.name == desk.backend)
    return multiplexer.connect(multiplexer.addresses()[0])


class Recording:
    def __init__(self, backend, at_desk, pane, file):
        self.backend, self.at_desk, self.pane, self.file = backend, at_desk, pane, file

    async def guard(self):
        """A guard on the whole screen as it is now."""
        capture = await self.backend.capture(self.pane)
        lines = self.at_desk.screen().splitlines()
        return Guard(capture.foreground, lines, range(len(lines)))

    def received(self):
        """Everything sent so far. A key of the desk's own marks the end, so nothing is still on its way."""
        self.at_desk.type("~END")
        wait(lambda: self.file.read_bytes().endswith(b"~END"), "the end mark")
        return self.file.read_bytes().removesuffix(b"~END")


@pytest.fixture
def record(desk, backend):
    """Open a pane that shows some text and records its input."""

    async def start(text="ready", **size):
        folder = desk.folder(f"recorder-{len(list(desk.home.iterdir()))}")
        (folder / "shown").write_text(text + "\nlast line")
        at_desk = desk.open(sys.executable, RECORDER, folder / "shown", folder / "received", **size)
        at_desk.wait_text("last line")
        pane = next(pane for pane in await backend.panes() if pane.id == at_desk.id)
        return Recording(backend, at_desk, pane, folder / "received")

    return start
