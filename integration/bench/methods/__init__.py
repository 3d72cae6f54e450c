"""Every RPC method on small and large inputs, each beside the longest wait that it causes another client."""

import json
from pathlib import Path

import psutil

from farpane.server import methods as _registered  # noqa: F401
from farpane.server.calls import METHODS
from integration.bench.methods import driving, reading, upkeep
from integration.bench.methods.stopwatch import STALL_GOAL, Stopwatch
from integration.bench.table import row
from integration.rig.claude import Claude
from integration.rig.desk import Desk
from integration.rig.push_service import PushService
from integration.rig.remote import Remote
from integration.rig.server import Server
from integration.starting.kit import configure, install

VOICE_MODEL = Path(__file__).parents[3] / ".tools/whisper-tiny"
GROUPS = (
    reading.transcripts,
    reading.history,
    reading.projects,
    upkeep.uploads,
    driving.messages,
    driving.dialogs,
    driving.codex,
    driving.lifecycle,
    upkeep.push,
    upkeep.devices,
)


def methods():
    with Desk() as desk, Claude(desk) as claude, PushService(desk) as service:
        install(desk, "claude")
        configure(desk, "claude", claude.env)
        config = desk.root / "farpane/config.toml"
        config.write_text(f"voice_model = {json.dumps(str(VOICE_MODEL))}\n{config.read_text()}")
        with (
            Server(desk, service.env | {"HF_HUB_OFFLINE": 1}) as server,
            Remote(server) as phone,
            Stopwatch(server, phone) as watch,
        ):
            for group in GROUPS:
                group(watch, claude=claude, service=service)
            worst, work = max(watch.stalls)
            row("Another client's longest wait in all of that", 1000 * worst, "ms", STALL_GOAL, work)
            row("Resident memory after all of that", psutil.Process(server.pid).memory_info().rss / 1e6, "MB")
    assert not (untimed := METHODS.keys() - watch.timed), f"These methods were not timed: {sorted(untimed)}"
