"""A pane's terminal device knows two things that herdr does not tell: its width, and when it last printed."""

import os
import termios
import time
from collections.abc import Collection
from pathlib import Path

import anyio

_GRAIN = 8  # Linux stamps a terminal only on its first write in each run of this many seconds
_LINGER = 5  # herdr may change a pane's status a few seconds after its last output


async def devices(pids: Collection[int]) -> dict[int, Path]:
    """psutil lists the devices once in its life, so it would miss every pane that is opened later."""
    command = ["ps", "-o", "pid=", "-o", "tty=", "-p", ",".join(map(str, pids))]
    try:
        listed = await anyio.run_process(command, check=False)
    except OSError:
        return {}
    rows = map(str.split, listed.stdout.decode().splitlines())
    return {int(pid): Path("/dev", tty) for pid, tty in rows if not tty.startswith("?")}


def columns(device: Path) -> int:
    """0 when it cannot be known."""
    try:
        descriptor = os.open(device, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            return termios.tcgetwinsize(descriptor)[1]
        finally:
            os.close(descriptor)
    except (OSError, termios.error):
        return 0


def last_output(device: Path) -> int | None:
    """A stamp that later output will change. None while the pane may have printed lately."""
    try:
        stamp = int(device.stat().st_mtime)
    except OSError:
        return None
    return stamp if stamp // _GRAIN < (time.time() - _LINGER) // _GRAIN else None
