"""A process with a time limit and clipped output, which leaves nothing running."""

import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from farpane.refusal import Refusal

KEPT = 15_000  # bytes from each end of the output
_GRACE = 10  # seconds for killed processes to go

stopping = threading.Event()  # once set, each command is killed, and no other starts


class Launch(NamedTuple):
    prefix: Sequence[str]  # the sandbox's words, before the command's
    scratch: str  # the command's HOME and TMPDIR
    descriptors: Sequence[int] = ()


class Finished(NamedTuple):
    status: int | None  # None if its time ran out
    output: str


def run(launch: Launch, command: str, cwd: Path, environment: Mapping[str, str], seconds: float) -> Finished:
    _refuse_if_stopping()
    deadline = time.monotonic() + seconds
    # The outer shell stays as the parent of everything, and in bwrap as process 1.
    words = [*launch.prefix, "/bin/sh", "-c", 'bash -c "$1"; exit $?', "sh", command]
    with subprocess.Popen(
        words,
        cwd=cwd,
        env={**environment, "HOME": launch.scratch, "TMPDIR": launch.scratch},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=launch.descriptors,
        start_new_session=True,
    ) as process:
        try:
            output = _output(process, deadline)
            while process.poll() is None and time.monotonic() < deadline:
                _refuse_if_stopping()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
            return Finished(process.returncode, output)
        finally:
            _end(process)


def _output(process: subprocess.Popen[bytes], deadline: float) -> str:
    assert process.stdout
    kept, dropped = bytearray(), 0
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while time.monotonic() < deadline:
            _refuse_if_stopping()
            if selector.select(0.1):
                if not (chunk := os.read(process.stdout.fileno(), 65536)):
                    break
                kept += chunk
                dropped += max(len(kept) - 2 * KEPT, 0)
                del kept[KEPT:-KEPT]
            elif process.poll() is not None:  # something that it left behind holds the pipe open
                break
    if dropped:
        kept[KEPT:KEPT] = f"\n[{dropped:,} bytes left out]\n".encode()
    return kept.decode(errors="replace")


def _refuse_if_stopping() -> None:
    if stopping.is_set():
        raise Refusal("stopped", "The connector was stopped before the command finished.")


def _end(process: subprocess.Popen[bytes]) -> None:
    """Children first: bwrap then exits only when its whole namespace is empty."""
    if process.poll() is None:
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
