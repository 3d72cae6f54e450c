"""Fuzz each target in turn. What fails or is slow is saved in .tools/fuzz, with its traceback beside it."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from tests.fuzz.targets import TARGETS


def holds(name, seconds):
    """In a process of its own, since libFuzzer ends the one that it runs in."""
    folder = Path(".tools/fuzz", name)
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in folder.glob("found-*"):
        earlier.unlink()
    with (folder / "log").open("wb") as log:
        command = [sys.executable, "-m", "tests.fuzz.engine", name, str(seconds), folder]
        status = subprocess.run(command, stdout=log, stderr=log).returncode
    runs = re.search(rb"number_of_executed_units: (\d+)", (folder / "log").read_bytes())
    found = sorted(path for path in folder.glob("found-*") if path.suffix != ".txt")
    outcome = f"it stopped short, see {folder / 'log'}" if status else f"{int(runs[1]):,} inputs"
    print(f"{name}: {outcome}, {len(found)} found", *found, sep="\n  ", flush=True)
    return not (status or found)


parser = argparse.ArgumentParser("scripts/fuzz", description=__doc__)
parser.add_argument("target", nargs="?", default="all", choices=["all", *TARGETS])
parser.add_argument("seconds", nargs="?", default=60, type=int, help="for each target (default: 60)")
given = parser.parse_args()
failed = [name for name in TARGETS if given.target in ("all", name) and not holds(name, given.seconds)]
sys.exit(bool(failed))
