"""Servers whose clock or disk can go wrong, with no effect on any other process."""

import contextlib
import errno
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from integration.rig.server import FARPANE, Server

DISK_BYTES = 16_000_000


class SteppedServer(Server):
    def __init__(self, desk, env=None):
        self._offset = desk.root / "clock"
        self._offset.write_text("0")
        command = sys.executable, Path(__file__).with_name("stepped.py"), "serve"
        super().__init__(desk, {"CLOCK_OFFSET": self._offset, **(env or {})}, command)

    def step(self, ahead, asleep=0):
        """Stop it for `asleep` seconds. It wakes with its clock `ahead` of the machine's."""
        self._offset.write_text(str(ahead))
        self.process.send_signal(signal.SIGSTOP)
        time.sleep(asleep)
        self.process.send_signal(signal.SIGCONT)
        self.call("ping")


class LimitedServer(Server):
    """While its disk is `full`, every write to a file fails. Its log goes through a pipe, to be spared."""

    def __init__(self, desk):
        if not hasattr(resource, "prlimit"):
            pytest.skip("this system cannot limit a running process")
        super().__init__(desk, command=("bash", "-c", 'exec "$@" > >(cat) 2>&1', "-", FARPANE, "serve"))

    @contextlib.contextmanager
    def full(self):
        soft, hard = resource.prlimit(self.pid, resource.RLIMIT_FSIZE)
        self._limit(0, hard)
        try:
            yield
        finally:
            self._limit(soft, hard)

    def _limit(self, *limits):
        resource.prlimit(self.pid, resource.RLIMIT_FSIZE, limits)
        for child in psutil.Process(self.pid).children() if limits[0] else ():  # they inherit it
            with contextlib.suppress(ProcessLookupError):
                resource.prlimit(child.pid, resource.RLIMIT_FSIZE, limits)


class CrampedServer(Server):
    """Its state and temporary files are on a small tmpfs, in a mount namespace of its own."""

    def __init__(self, desk):
        self._disk = desk.folder("disk")
        mount = f"mount -t tmpfs -o size={DISK_BYTES} small {self._disk}"
        if subprocess.run(f"unshare --mount {mount}", shell=True, capture_output=True).returncode:
            pytest.skip("no mount namespace is available here")
        move = f'cp -a "$FARPANE_HOME" {self._disk} && export FARPANE_HOME={self._disk}/farpane'
        script = f'{mount} && {move} && TMPDIR={self._disk} exec "$@"'
        super().__init__(desk, command=("unshare", "--mount", "sh", "-c", script, "-", FARPANE, "serve"))

    @contextlib.contextmanager
    def full(self):
        filler = Path(f"/proc/{self.pid}/root{self._disk}/filler")
        with filler.open("wb", buffering=0) as file, pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
            for _ in range(2 * DISK_BYTES // 4096):
                file.write(bytes(4096))
        try:
            yield
        finally:
            filler.unlink()
