import argparse
import contextlib
import io
import os

from integration.bench.app import app
from integration.bench.commands import commands
from integration.bench.connector import connector
from integration.bench.conversations import conversations
from integration.bench.dialogs import dialogs
from integration.bench.hosts import hosts
from integration.bench.listing import listing
from integration.bench.load import load
from integration.bench.methods import methods
from integration.bench.peers import peers
from integration.bench.push import push
from integration.bench.scale import scale
from integration.bench.soak import soak

PARTS = {
    "peers": peers,
    "dialogs": dialogs,
    "conversations": conversations,
    "listing": listing,
    "push": push,
    "methods": methods,
    "scale": scale,
    "app": app,
    "commands": commands,
    "connector": connector,
    "hosts": hosts,
    "load": load,
    "soak": soak,
}

parser = argparse.ArgumentParser(prog="scripts/bench")
parser.add_argument(
    "parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all but soak"
)
chosen = parser.parse_args().parts or [name for name in PARTS if name != "soak"]
if unknown := set(chosen) - PARTS.keys():
    parser.error(f"there is no part {unknown.pop()!r}")
print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
for name in chosen:
    with contextlib.redirect_stderr(io.StringIO()):  # the servers' start-up text
        PARTS[name]()
